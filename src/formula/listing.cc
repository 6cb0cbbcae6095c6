#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "formula/program.h"

namespace covey::detail {
namespace {

/// Constants, globals and inputs go by their own names. `u` is a value for all rows, and `r` a column.
std::vector<std::string> register_names(const Program& program, const ProgramNames& names) {
  std::vector<std::string> named(program.registers.size());
  for (const auto& [to, value] : program.constants) named[to] = number_text(value);
  for (const auto& [to, slot] : program.globals) named[to] = names.global(slot);
  for (std::size_t input = 0; input < program.inputs.size(); ++input)
    named[program.inputs[input].to] = names.input(input);
  int uniforms = 0;
  int columns = 0;
  for (std::size_t index = 0; index < named.size(); ++index) {
    if (!named[index].empty()) continue;
    const bool uniform = program.registers[index] == Program::Register::uniform;
    named[index] = fmt::format("{}{}", uniform ? 'u' : 'r', uniform ? uniforms++ : columns++);
  }
  return named;
}

std::string joined(std::span<const std::uint32_t> registers, const std::vector<std::string>& named) {
  std::vector<std::string_view> parts;
  for (const std::uint32_t each : registers) parts.emplace_back(named[each]);
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string expression_of(const Instruction& instruction, const std::vector<std::string>& named) {
  const Operation& outer = operation(instruction.op);
  const std::span<const std::uint32_t> args = instruction.args;
  if (instruction.op == Op::enter) return fmt::format("rows({}{})", instruction.tag != 0 ? "" : "not ", named[args[0]]);
  if (!instruction.fusion) return fmt::format("{}({})", outer.name, joined(args.first(outer.arity), named));
  const Fusion& fusion = fusions[*instruction.fusion];
  const std::string inner = fmt::format("{}({})", operation(fusion.inner).name, joined(args.first(2), named));
  const std::string& last = named[args[2]];
  return fmt::format("{}({}, {})", outer.name, fusion.reversed ? last : inner, fusion.reversed ? inner : last);
}

/// A bar for each region around the column that an instruction fills.
std::string indent_of(const Program& program, const Instruction& instruction) {
  const bool fills_outer = instruction.op == Op::enter || instruction.op == Op::scatter;
  std::string indent;
  for (std::uint32_t region = fills_outer ? program.region_parents[instruction.region] : instruction.region;
       region != 0; region = program.region_parents[region])
    indent += "| ";
  return indent;
}

/// Its body's registers are its own, and those around it are marked with `^`.
void list_loop(const Program::Loop& loop, const std::vector<std::string>& named, const ProgramNames& names,
               const std::string& indent, ProgramListing& listing) {
  const ProgramListing body = listing_of(
      *loop.body,
      {[&](std::size_t input) { return "^" + named[loop.inputs[input]]; },
       [&](std::size_t slot) { return slot == 0 ? "pass" : "^" + named[loop.globals[slot - 1]]; }, names.call});
  listing.lines.push_back(fmt::format("{}{} = {} over {} passes of", indent, joined(loop.results, named),
                                      name_of(loop.how.fold), loop.passes));
  for (const std::string& line : body.lines) listing.lines.push_back(fmt::format("{}  {}", indent, line));
  listing.lines.push_back(fmt::format("{}  give {}", indent, fmt::join(body.outputs, ", ")));
}

}  // namespace

ProgramListing listing_of(const Program& program, const ProgramNames& names) {
  const std::vector<std::string> named = register_names(program, names);
  ProgramListing listing;
  for (const auto* part : {&program.prologue, &program.body}) {
    for (const Instruction& instruction : *part) {
      if (instruction.op == Op::loop) {
        list_loop(program.loops[instruction.tag], named, names, indent_of(program, instruction), listing);
        continue;
      }
      std::string& line = listing.lines.emplace_back(indent_of(program, instruction));
      if (instruction.op != Op::call) {
        line += named[instruction.out] + " = " + expression_of(instruction, named);
        continue;
      }
      const Program::Call& call = program.calls[instruction.tag];
      line += fmt::format("{} = {}({})", joined(call.results, named), names.call(call.tag), joined(call.args, named));
    }
  }
  for (const std::uint32_t output : program.outputs) listing.outputs.push_back(named[output]);
  return listing;
}

}  // namespace covey::detail
