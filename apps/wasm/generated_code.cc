// `host::generate` for WebAssembly. Each loop becomes a function of a new module that shares the engine's memory, and
// the browser turns that into machine code. src/host/machine_code.cc writes the same loops for x86-64.
#include <emscripten.h>

#include <bit>
#include <cstddef>
#include <set>

#include "base/buffer.h"
#include "base/host.h"
#include "base/lane_steps.h"
#include "wasm/assembler.h"

// clang-format off
EM_JS_DEPS(generated_code, "$addFunction,$removeFunction");

/// Leaves a pointer to each function in `pointers`. False if the browser refuses the module, as it does a function with
/// over 50,000 locals.
EM_JS(bool, link_module, (const char* bytes, std::size_t size, void* pointers), {
  let functions;
  try {
    const module = new WebAssembly.Module(HEAPU8.slice(bytes, bytes + size));
    functions = Object.values(new WebAssembly.Instance(module, { covey: { memory: wasmMemory } }).exports);
  } catch {
    return false;
  }
  HEAPU32.set(functions.map((each) => addFunction(each)), pointers / 4);
  return true;
});

EM_JS(void, unlink_function, (void* pointer), { removeFunction(pointer); });
// clang-format on

namespace covey::wasm {
namespace {

using detail::CandidateRange;
using detail::LaneArguments;
using detail::LaneCode;
using detail::LaneStep;
using detail::Operand;
using LaneOp = LaneCode::Op;
using Kind = LaneCode::Statement::Kind;
using Lanes = std::array<std::uint64_t, LaneCode::width>;

constexpr std::uint64_t true_lane = UINT64_MAX;
/// By the two bits of the lanes that a range is for.
constexpr std::array<Lanes, 4> gaps_of_lanes = {{{true_lane, true_lane}, {0, true_lane}, {true_lane, 0}, {0, 0}}};
constexpr std::array<double, LaneCode::width> lane_numbers = {0, 1};

/// What the generated functions need for as long as they live.
struct Linked {
  /// They are loaded from here, since a browser would take four instructions to make each in a register.
  std::set<Lanes> constants;
  std::vector<detail::host::MachineCode::Function> functions;

  ~Linked() {
    for (const auto function : functions) unlink_function(reinterpret_cast<void*>(function));
  }
};

/// The locals that hold integers. `candidate` and `end_candidate` count bytes of a column.
namespace local {
enum : std::uint32_t {
  arguments,
  operands,
  memory,
  memory_at_row,
  row,
  count,
  starts,
  range,
  end_range,
  candidate,
  end_candidate,
  /// The loop's variables follow, and then a vector for each step.
  first_vector,
};
}  // namespace local

class LoopWriter {
 public:
  LoopWriter(const LaneCode& code, std::set<Lanes>& constants) : code_(code), constants_(constants) {}

  std::string write() {
    // Roots and divisions are slow to answer. With two vectors side by side, the processor has work meanwhile.
    const std::size_t copies = code_.candidates ? 1 : 2;
    argument(offsetof(LaneArguments, operands)).set(local::operands);
    argument(offsetof(LaneArguments, memory)).set(local::memory);
    argument(offsetof(LaneArguments, count)).set(local::count);
    argument(offsetof(LaneArguments, starts)).set(local::starts);
    out_.open(Code::loop);
    in_bytes(out_.get(local::row)).get(local::memory).op(Code::i32_add).set(local::memory_at_row);
    write_section(code_.first, copies);
    if (code_.candidates) write_ranges(*code_.candidates);
    repeat(local::row, copies * LaneCode::width, local::count);
    out_.integer(1);
    return out_.function(local::first_vector - 1, code_.variables + most_steps_);
  }

 private:
  static Assembler& in_bytes(Assembler& rows) { return rows.integer(3).op(Code::i32_shl); }

  Assembler& argument(std::size_t offset) { return out_.get(local::arguments).access(Code::i32_load, offset); }
  Assembler& of_range(Code load, std::size_t offset) { return out_.get(local::range).access(load, offset); }
  Assembler& of_operand(std::size_t operand, std::size_t offset) {
    return out_.get(local::operands).access(Code::i32_load, operand * sizeof(Operand) + offset);
  }
  Assembler& load_from(const void* address) {
    return out_.integer(0).access(VectorCode::load, reinterpret_cast<std::uintptr_t>(address));
  }

  /// Ends a loop, which goes round again while the counter is below its end.
  void repeat(std::uint32_t counter, std::size_t step, std::uint32_t end) {
    out_.get(counter).integer(static_cast<std::int32_t>(step)).op(Code::i32_add).op(Code::local_tee, counter);
    out_.get(end).op(Code::i32_lt_u).op(Code::br_if, 0).op(Code::end);
  }

  void point_at_range(std::uint32_t to, std::size_t start) {
    out_.get(local::starts).access(Code::i32_load, start * sizeof(std::uint32_t));
    out_.integer(sizeof(CandidateRange)).op(Code::i32_mul);
    argument(offsetof(LaneArguments, ranges)).op(Code::i32_add).set(to);
  }

  void write_candidates(const LaneCode::Section& section) {
    out_.open(Code::loop);
    write_section(section);
    repeat(local::candidate, sizeof(double), local::end_candidate);
  }

  void write_ranges(const LaneCode::Candidates& sections) {
    point_at_range(local::range, 0);
    point_at_range(local::end_range, 1);
    argument(offsetof(LaneArguments, starts_step)).integer(sizeof(std::uint32_t)).op(Code::i32_mul);
    out_.get(local::starts).op(Code::i32_add).set(local::starts);
    out_.get(local::range).get(local::end_range).op(Code::i32_lt_u).open(Code::if_).open(Code::loop);
    in_bytes(of_range(Code::i32_load, offsetof(CandidateRange, begin))).set(local::candidate);
    in_bytes(of_range(Code::i32_load, offsetof(CandidateRange, end))).set(local::end_candidate);
    write_section(sections.each_range);
    of_range(Code::i32_load8_u, offsetof(CandidateRange, across)).open(Code::if_);
    write_candidates(sections.across);
    out_.op(Code::else_);
    if (!sections.own.empty()) {
      of_range(Code::i32_load8_u, offsetof(CandidateRange, own)).open(Code::if_);
      write_candidates(sections.own);
      out_.op(Code::else_);
    }
    write_candidates(sections.plain);
    if (!sections.own.empty()) out_.op(Code::end);
    out_.op(Code::end);
    repeat(local::range, sizeof(CandidateRange), local::end_range);
    out_.op(Code::end);
    write_section(sections.last);
  }

  std::uint32_t variable(std::size_t index) const { return local::first_vector + index; }
  std::uint32_t result_of(std::size_t step) const { return variable(code_.variables + step); }

  /// Leaves an address on the stack, and gives the offset from it.
  std::uintptr_t point_at_column(std::uint64_t index, const LaneStep& step) {
    out_.get(local::memory_at_row);
    return index * sizeof(double) + step.copy * sizeof(Lanes);
  }
  std::uintptr_t point_at_rows(std::uint64_t operand, const LaneStep& step) {
    // The row times the step is the row in half bytes, or zero.
    static_assert(detail::chunk == 2 * sizeof(double));
    of_operand(operand, offsetof(Operand, step)).get(local::row).op(Code::i32_mul).integer(1).op(Code::i32_shr_u);
    of_operand(operand, offsetof(Operand, data)).op(Code::i32_add);
    return step.copy * sizeof(Lanes);
  }

  Assembler& read(const LaneStep& step) {
    const std::uint64_t index = step.value.index;
    switch (step.value.op) {
      case LaneOp::constant:
        return load_from(&*constants_.insert({index, index}).first);
      case LaneOp::variable:
        return out_.get(variable(index));
      case LaneOp::column:
        return out_.access(VectorCode::load, point_at_column(index, step));
      case LaneOp::single:
        return out_.get(local::memory).access(VectorCode::load, index * sizeof(double));
      case LaneOp::operand:
        return out_.access(VectorCode::load, point_at_rows(index, step));
      case LaneOp::other:
        of_operand(index, offsetof(Operand, data)).get(local::candidate).op(Code::i32_add);
        return out_.access(VectorCode::load64_splat, 0);
      case LaneOp::row:
        out_.get(local::row).op(Code::f64_convert_i32_u).op(VectorCode::splat);
        return load_from(&lane_numbers).op(VectorCode::add);
      case LaneOp::range_begin:
        return of_range(Code::i32_load, offsetof(CandidateRange, begin))
            .op(Code::f64_convert_i32_u)
            .op(VectorCode::splat);
      default:
        of_range(Code::i32_load8_u, offsetof(CandidateRange, lanes)).integer(3).op(Code::i32_and);
        out_.integer(sizeof(Lanes)).op(Code::i32_mul);
        return out_.access(VectorCode::load, reinterpret_cast<std::uintptr_t>(&gaps_of_lanes));
    }
  }

  Assembler& operate(const LaneStep& step) {
    const auto apply = [&](VectorCode code, std::initializer_list<std::size_t> order) -> Assembler& {
      for (const std::size_t arg : order) out_.get(result_of(step.args[arg]));
      return out_.op(code);
    };
    switch (step.value.op) {
        // clang-format off
      case LaneOp::sqrt:       return apply(VectorCode::sqrt, {0});
      case LaneOp::floor:      return apply(VectorCode::floor, {0});
      case LaneOp::ceil:       return apply(VectorCode::ceil, {0});
      case LaneOp::add:        return apply(VectorCode::add, {0, 1});
      case LaneOp::subtract:   return apply(VectorCode::sub, {0, 1});
      case LaneOp::multiply:   return apply(VectorCode::mul, {0, 1});
      case LaneOp::divide:     return apply(VectorCode::div, {0, 1});
      case LaneOp::minimum:    return apply(VectorCode::pmin, {1, 0});
      case LaneOp::maximum:    return apply(VectorCode::pmax, {1, 0});
      case LaneOp::bit_and:    return apply(VectorCode::and_, {0, 1});
      case LaneOp::bit_or:     return apply(VectorCode::or_, {0, 1});
      case LaneOp::bit_xor:    return apply(VectorCode::xor_, {0, 1});
      case LaneOp::bit_clear:  return apply(VectorCode::andnot, {1, 0});
      case LaneOp::less:       return apply(VectorCode::lt, {0, 1});
      case LaneOp::less_equal: return apply(VectorCode::le, {0, 1});
      case LaneOp::equal:      return apply(VectorCode::eq, {0, 1});
      case LaneOp::not_equal:  return apply(VectorCode::ne, {0, 1});
      case LaneOp::blend:      return apply(VectorCode::bitselect, {1, 2, 0});
      // clang-format on
      default:  // unordered
        apply(VectorCode::ne, {0, 0});
        return step.args[0] == step.args[1] ? out_ : apply(VectorCode::ne, {1, 1}).op(VectorCode::or_);
    }
  }

  Assembler& carry_out(const LaneStep& step) {
    const LaneCode::Statement& statement = *step.statement;
    if (statement.kind == Kind::end) return out_.op(Code::end);
    const std::uint32_t value = result_of(step.args[0]);
    if (statement.kind == Kind::set) return out_.get(value).set(variable(statement.index));
    if (statement.kind == Kind::store || statement.kind == Kind::hand_over) {
      const std::uintptr_t offset =
          statement.kind == Kind::store ? point_at_column(statement.index, step) : point_at_rows(statement.index, step);
      return out_.get(value).access(VectorCode::store, offset);
    }
    out_.get(value).op(VectorCode::any_true).open(Code::if_);
    return statement.kind == Kind::if_any ? out_ : out_.integer(0).op(Code::return_).op(Code::end);
  }

  void write_section(const LaneCode::Section& section, std::size_t copies = 1) {
    const std::vector<LaneStep> steps = steps_of(code_, section, copies);
    most_steps_ = std::max(most_steps_, steps.size());
    for (std::size_t index = 0; index < steps.size(); ++index) {
      const LaneStep& step = steps[index];
      if (step.statement) {
        carry_out(step);
      } else {
        (step.args.empty() ? read(step) : operate(step)).set(result_of(index));
      }
    }
  }

  const LaneCode& code_;
  std::set<Lanes>& constants_;
  Assembler out_;
  std::size_t most_steps_ = 0;
};

}  // namespace
}  // namespace covey::wasm

covey::detail::host::MachineCode covey::detail::host::generate(std::span<const LaneCode> loops) {
  if (loops.empty()) return {};
  const auto linked = std::make_shared<wasm::Linked>();
  std::vector<std::string> functions;
  for (const LaneCode& loop : loops) functions.push_back(wasm::LoopWriter(loop, linked->constants).write());
  const std::string module = wasm::module_of(functions);
  std::vector<MachineCode::Function> pointers(loops.size());
  if (!link_module(module.data(), module.size(), pointers.data())) return {};
  linked->functions = pointers;
  return {std::move(pointers), linked};
}
