#include "formula/machine.h"

#include <algorithm>
#include <bit>

#include "base/random.h"
#include "formula/columns.h"
#include "formula/lane_writer.h"

namespace covey::detail {

Machine::Machine(const Program& program, Simd simd, std::uint64_t seed, ListMemory& lists)
    : program_(program),
      kernels_(kernels_for(simd)),
      seed_(seed),
      lists_(lists),
      generates_(generates_code(simd) && !program.blocks.empty()),
      counts_(program.region_parents.size()),
      changed_at_(program.registers.size()) {
  memory_.resize(program.places.back());
  for (std::size_t index = 0; index < program.registers.size(); ++index)
    registers_.push_back(
        {&memory_[program.places[index]], program.registers[index] == Program::Register::column ? chunk : 0});
  for (const auto& [to, value] : program.constants) std::fill_n(registers_[to].data, chunk, value);
  keys_ = program.site_tables;
  for (std::vector<std::uint64_t>& keys : keys_) {
    for (std::uint64_t& site : keys) site = draw_key(seed, site);
  }
  for (const Program::Call& call : program.calls) {
    args_.resize(std::max(args_.size(), call.args.size()));
    results_.resize(std::max(results_.size(), call.results.size()));
  }
  for (const Program::Loop& loop : program.loops)
    loops_.push_back({std::make_unique<Machine>(*loop.body, simd, seed, lists),
                      std::vector<double>(loop.globals.size() + 1), lists.take_segment()});
}

Machine::~Machine() {
  for (const LoopState& loop : loops_) lists_.give_back(loop.segment);
}

void Machine::read_globals(std::span<const double> globals, bool all_changed) {
  all_changed |= ++readings_ == 1;
  all_changed |= std::exchange(probe_version_, lists_.probe_version()) != lists_.probe_version();
  bool changed = all_changed;
  for (const auto& [to, slot] : program_.globals) {
    if (std::bit_cast<std::uint64_t>(registers_[to][0]) == std::bit_cast<std::uint64_t>(globals[slot])) continue;
    fill_chunks(registers_[to].data, chunk, globals[slot]);
    changed_at_[to] = readings_;
    changed = true;
  }
  if (!changed) return;
  const auto has_changed = [&](std::uint32_t arg) { return changed_at_[arg] == readings_; };
  for (const Instruction& instruction : program_.prologue) {
    const std::span<const std::uint32_t> args = instruction.op == Op::loop
                                                    ? std::span(program_.loops[instruction.tag].globals)
                                                    : std::span<const std::uint32_t>(instruction.args);
    if (all_changed || std::ranges::any_of(args, has_changed)) run_uniform(instruction);
  }
}

void Machine::run_uniform(const Instruction& instruction) {
  std::span<const std::uint32_t> results(&instruction.out, 1);
  if (instruction.op == Op::loop) {
    run_loop(instruction.tag, 1, nullptr);
    results = program_.loops[instruction.tag].results;
  } else {
    run_plain(instruction, 1);
  }
  for (const std::uint32_t result : results) {
    changed_at_[result] = readings_;
    fill_chunks(registers_[result].data, chunk, registers_[result][0]);
  }
}

void Machine::run_plain(const Instruction& instruction, std::size_t count) {
  const Operand a = registers_[instruction.args[0]], b = registers_[instruction.args[1]];
  double* const out = registers_[instruction.out].data;
  if (instruction.op == Op::element) return lists_.element(a, count, out);
  if (instruction.op == Op::whole) return lists_.whole(a, instruction.tag, count, out);
  if (instruction.op == Op::keep) return lists_.keep(a, b, instruction.tag, count, out);
  if (instruction.op == Op::place && lists_.is_probing()) return lists_.place(a, b, instruction.tag, count, out);
  kernels_.run(instruction, registers_.data(), count, seed_);
}

void Machine::look_for_code(std::size_t count) {
  // Generating an instruction takes as long as fusing it saves for this many rows. Each call is worth a few more.
  constexpr double rows_to_repay = 40'000, rows_like_a_call = 20;
  const host::MachineCode* const code = program_.generated.get(
      (static_cast<double>(count) + rows_like_a_call) / rows_to_repay, [&] { return loops_of_blocks(program_); });
  if (code == nullptr) return;
  blocks_ = code->functions;
  generates_ = false;
}

void Machine::run(std::size_t count, Services& services) {
  if (generates_) look_for_code(count);
  std::ranges::fill(counts_, 0);
  counts_[0] = count;
  std::size_t block = 0;
  for (std::size_t at = 0; at < program_.body.size(); ++at) {
    const Instruction& instruction = program_.body[at];
    if (block < program_.blocks.size() && program_.blocks[block].begin == at) {
      if (counts_[instruction.region] > 0) run_block(block);
      at = program_.blocks[block++].end - 1;
    } else if (instruction.op == Op::enter) {
      enter(instruction);
    } else if (const std::size_t rows = counts_[instruction.region]; rows > 0) {
      run_alone(instruction, rows, services);
    }
  }
}

void Machine::run_alone(const Instruction& instruction, std::size_t count, Services& services) {
  switch (instruction.op) {
    case Op::gather:
    case Op::scatter:
      return move_rows(instruction);
    case Op::call:
      return serve(program_.calls[instruction.tag], count, services);
    case Op::table:
      return kernels_.pick_rows(program_.tables[instruction.tag], registers_[instruction.args[0]], count,
                                registers_[instruction.out].data);
    case Op::draw_by_table:
      return draw_by_table(instruction);
    case Op::loop:
      return run_loop(instruction.tag, count, &services);
    default:
      return run_plain(instruction, count);
  }
}

void Machine::draw_by_table(const Instruction& instruction) {
  const std::vector<std::uint64_t>& keys = keys_[instruction.tag];
  const Operand ids = registers_[instruction.args[0]];
  const Operand cases = registers_[instruction.args[1]];
  const auto step = static_cast<std::int64_t>(registers_[instruction.args[2]][0]);
  for (std::size_t row = 0; row < counts_[instruction.region]; ++row) {
    const std::uint64_t key = keys[static_cast<std::size_t>(cases[row])];
    registers_[instruction.out].data[row] = draw(key, static_cast<std::int64_t>(ids[row]), -1, step);
  }
}

void Machine::run_block(std::size_t index) {
  const auto [begin, end] = program_.blocks[index];
  const LaneArguments arguments{registers_.data(), memory_.data(), counts_[program_.body[begin].region]};
  if (lists_.is_probing()) [[unlikely]] {
    for (std::size_t at = begin; at < end; ++at) run_plain(program_.body[at], arguments.count);
    return;
  }
  if (!blocks_.empty() && blocks_[index](&arguments)) return;
  for (std::size_t at = begin; at < end; ++at)
    kernels_.run(program_.body[at], registers_.data(), arguments.count, seed_);
}

void Machine::enter(const Instruction& instruction) {
  const std::size_t around = counts_[program_.region_parents[instruction.region]];
  auto* const rows = reinterpret_cast<TileRow*>(registers_[instruction.out].data);
  const std::size_t count = kernels_.rows_where(registers_[instruction.args[0]], instruction.tag != 0, around, rows);
  // Where nearly all rows take the branch, it is cheaper to compute it for the rest too than to pack them.
  counts_[instruction.region] = count * 8 > around * 7 ? around : count;
}

void Machine::move_rows(const Instruction& instruction) {
  const std::size_t count = counts_[instruction.region];
  const Operand from = registers_[instruction.args[0]];
  const auto* const rows = reinterpret_cast<const TileRow*>(registers_[instruction.args[1]].data);
  double* const to = registers_[instruction.out].data;
  if (from.is_uniform() || count == counts_[program_.region_parents[instruction.region]]) {
    copy_out(from, round_up(count, chunk), to);
  } else if (instruction.op == Op::gather) {
    gather(from.data, rows, count, to);
    // Left as it was, the rest of the last vectors could hold numbers that are slow to compute with.
    fill_chunks(to + count, chunk, to[0]);
  } else {
#pragma GCC unroll 4
    for (std::size_t row = 0; row < count; ++row) to[rows[row]] = from.data[row];
  }
}

void Machine::serve(const Program::Call& call, std::size_t count, Services& services) {
  for (std::size_t index = 0; index < call.args.size(); ++index) args_[index] = registers_[call.args[index]];
  for (std::size_t index = 0; index < call.results.size(); ++index)
    results_[index] = registers_[call.results[index]].data;
  services.serve(call, {args_.data(), call.args.size()}, {results_.data(), call.results.size()}, count);
}

}  // namespace covey::detail
