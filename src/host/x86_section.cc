#ifdef __x86_64__

#include "host/x86_section.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <list>

#include "base/buffer.h"
#include "base/lane_steps.h"

namespace covey::detail::host::x86 {
namespace {

using LaneOp = LaneCode::Op;
using Kind = LaneCode::Statement::Kind;
using Step = LaneStep;
using Xbyak::Ymm;

constexpr int vector_registers = 16;

/// Writes steps as instructions. When registers run out, the value whose next use is furthest goes to the stack.
class SectionWriter {
 public:
  SectionWriter(Frame& frame, std::vector<Step> steps)
      : frame_(frame),
        out_(frame.out),
        steps_(std::move(steps)),
        uses_(steps_.size()),
        places_(steps_.size()),
        held_(vector_registers - frame.variables_in_registers),
        next_slot_(frame.code.variables) {
    for (std::size_t index = steps_.size(); index-- > 0;) {
      for (const std::size_t arg : steps_[index].args) uses_[arg].push_back(index);
    }
  }

  void write() {
    for (now_ = 0; now_ < steps_.size(); ++now_) {
      const Step& step = steps_[now_];
      step.statement ? carry_out(step) : compute(step);
    }
    frame_.stack_slots = std::max(frame_.stack_slots, next_slot_);
  }

 private:
  struct Place {
    std::optional<int> in_register;
    std::optional<Xbyak::RegExp> in_memory;
  };
  /// An `if_any` that has not ended, and where values were when it began.
  struct Branch {
    Xbyak::Label end;
    std::vector<Place> places;
    std::vector<std::optional<std::size_t>> held;
  };

  static Xbyak::RegExp stack_slot(std::size_t slot) { return Xbyak::util::rsp + slot * vector_bytes; }

  Xbyak::RegExp constant(const Vector& lanes) {
    return reg::constants + frame_.constants.try_emplace(lanes, frame_.constants.size()).first->second * vector_bytes;
  }

  Place place_of_variable(std::size_t index) const {
    if (index < frame_.variables_in_registers) return {vector_registers - 1 - static_cast<int>(index)};
    return {{}, stack_slot(index)};
  }

  Ymm take_register(std::size_t for_step) {
    const auto next_use = [&](const std::optional<std::size_t>& step) { return step ? uses_[*step].back() : SIZE_MAX; };
    const auto chosen = std::ranges::max_element(held_, {}, next_use);
    const Ymm taken(static_cast<int>(chosen - held_.begin()));
    if (*chosen) {
      Place& evicted = places_[**chosen];
      evicted.in_register.reset();
      if (!evicted.in_memory) out_.vmovupd(out_.yword[*(evicted.in_memory = stack_slot(next_slot_++))], taken);
    }
    *chosen = for_step;
    places_[for_step].in_register = taken.getIdx();
    return taken;
  }

  Ymm in_register(std::size_t step) {
    const Place& place = places_[step];
    if (!place.in_register) out_.vmovupd(take_register(step), out_.yword[*place.in_memory]);
    return Ymm(*place.in_register);
  }

  void release_args(const Step& step) {
    for (const std::size_t arg : step.args) {
      uses_[arg].pop_back();
      if (uses_[arg].empty()) std::ranges::replace(held_, std::optional(arg), std::optional<std::size_t>());
    }
  }

  /// A value that only sets a variable, and at once, is computed straight into the variable's register.
  Ymm result_register() {
    const auto& next = steps_[now_ + 1].statement;
    if (uses_[now_].size() == 1 && uses_[now_][0] == now_ + 1 && next && next->kind == Kind::set) {
      if (const Place variable = place_of_variable(next->index); variable.in_register)
        return Ymm(*(places_[now_] = variable).in_register);
    }
    return take_register(now_);
  }

  static Xbyak::RegExp column_at(std::size_t index, std::size_t copy) {
    return reg::memory_at_row + index * sizeof(double) + copy * vector_bytes;
  }

  /// The steps of one value's copies follow each other, so the first finds the address for all.
  Xbyak::Address rows_of(std::size_t operand, std::size_t copy) {
    if (copy == 0) {
      // The row times the step is the row in half bytes, or zero.
      static_assert(chunk == 2 * sizeof(double));
      out_.mov(reg::spare, reg::row);
      out_.imul(reg::spare, out_.qword[reg::operands + operand * sizeof(Operand) + offsetof(Operand, step)]);
      out_.shr(reg::spare, 1);
      out_.add(reg::spare, out_.qword[reg::operands + operand * sizeof(Operand)]);
    }
    return out_.yword[reg::spare + copy * vector_bytes];
  }

  void spread_whole_number(const Ymm& to, const Xbyak::Operand& from) {
    const Xbyak::Xmm low(to.getIdx());
    out_.vxorpd(low, low, low);
    out_.vcvtsi2sd(low, low, from);
    out_.vbroadcastsd(to, low);
  }

  /// Each lane picks its own bit out of those of the range's lanes, and is true if that is not set.
  void read_range_gaps(const Ymm& to) {
    out_.vpbroadcastb(to, out_.byte[reg::range + offsetof(CandidateRange, lanes)]);
    out_.vpand(to, to, out_.yword[constant({1, 2, 4, 8})]);
    out_.vpcmpeqq(to, to, out_.yword[constant({})]);
  }

  void read(const Step& step, const Ymm& to) {
    const std::size_t index = step.value.index;
    switch (step.value.op) {
      case LaneOp::operand:
        return out_.vmovupd(to, rows_of(index, step.copy));
      case LaneOp::other:
        out_.mov(reg::spare, out_.qword[reg::operands + index * sizeof(Operand)]);
        return out_.vbroadcastsd(to, out_.qword[reg::spare + reg::candidate * sizeof(double)]);
      case LaneOp::row:
        spread_whole_number(to, reg::row);
        return out_.vaddpd(to, to, out_.yword[constant(std::bit_cast<Vector>(std::array{0.0, 1.0, 2.0, 3.0}))]);
      case LaneOp::range_begin:
        return spread_whole_number(to, reg::candidate);
      default:
        return read_range_gaps(to);
    }
  }

  /// `last` is the one argument that may be in memory.
  void operate(LaneOp op, const Ymm& to, const Ymm& first, const Xbyak::Operand& last, const Ymm& mask) {
    constexpr std::uint8_t down_quietly = 9, up_quietly = 10;
    switch (op) {
        // clang-format off
      case LaneOp::sqrt:       return out_.vsqrtpd(to, last);
      case LaneOp::floor:      return out_.vroundpd(to, last, down_quietly);
      case LaneOp::ceil:       return out_.vroundpd(to, last, up_quietly);
      case LaneOp::add:        return out_.vaddpd(to, first, last);
      case LaneOp::subtract:   return out_.vsubpd(to, first, last);
      case LaneOp::multiply:   return out_.vmulpd(to, first, last);
      case LaneOp::divide:     return out_.vdivpd(to, first, last);
      case LaneOp::minimum:    return out_.vminpd(to, first, last);
      case LaneOp::maximum:    return out_.vmaxpd(to, first, last);
      case LaneOp::bit_and:    return out_.vandpd(to, first, last);
      case LaneOp::bit_or:     return out_.vorpd(to, first, last);
      case LaneOp::bit_xor:    return out_.vxorpd(to, first, last);
      case LaneOp::bit_clear:  return out_.vandnpd(to, first, last);
      case LaneOp::less:       return out_.vcmpltpd(to, first, last);
      case LaneOp::less_equal: return out_.vcmplepd(to, first, last);
      case LaneOp::equal:      return out_.vcmpeqpd(to, first, last);
      case LaneOp::not_equal:  return out_.vcmpneqpd(to, first, last);
      case LaneOp::unordered:  return out_.vcmpunordpd(to, first, last);
      default:                 return out_.vblendvpd(to, first, last, mask);
        // clang-format on
    }
  }

  /// These take no instruction until something needs them in a register.
  Place place_of_leaf(const Step& step) {
    const std::uint64_t index = step.value.index;
    switch (step.value.op) {
      case LaneOp::constant:
        return {{}, constant({index, index, index, index})};
      case LaneOp::variable:
        return place_of_variable(index);
      case LaneOp::column:
        return {{}, column_at(index, step.copy)};
      default:
        return {{}, reg::memory + index * sizeof(double)};
    }
  }

  void compute(const Step& step) {
    const LaneOp op = step.value.op;
    if (op <= LaneOp::single) {
      places_[now_] = place_of_leaf(step);
      return;
    }
    if (step.args.empty()) return read(step, result_register());

    const std::size_t last = step.args[std::min<std::size_t>(1, step.args.size() - 1)];
    const Ymm first = step.args.size() > 1 ? in_register(step.args[op == LaneOp::blend ? 2 : 0]) : Ymm();
    const Ymm mask = op == LaneOp::blend ? in_register(step.args[0]) : Ymm();
    const Place from = places_[last];
    release_args(step);
    const Ymm to = result_register();
    if (from.in_register) return operate(op, to, first, Ymm(*from.in_register), mask);
    operate(op, to, first, out_.yword[*from.in_memory], mask);
  }

  /// Both ways to the end of a branch must leave values in the same places.
  void end_branch() {
    Branch& branch = branches_.back();
    for (std::size_t index = 0; index < held_.size(); ++index) {
      std::optional<std::size_t>& step = branch.held[index];
      if (step && uses_[*step].empty()) step.reset();
      if (step && held_[index] != step)
        out_.vmovupd(Ymm(static_cast<int>(index)), out_.yword[*places_[*step].in_memory]);
    }
    places_ = std::move(branch.places);
    held_ = std::move(branch.held);
    out_.L(branch.end);
    branches_.pop_back();
  }

  void carry_out(const Step& step) {
    const LaneCode::Statement& statement = *step.statement;
    if (statement.kind == Kind::end) return end_branch();
    const Ymm value = in_register(step.args[0]);
    release_args(step);
    if (statement.kind == Kind::store) return out_.vmovupd(out_.yword[column_at(statement.index, step.copy)], value);
    if (statement.kind == Kind::hand_over) return out_.vmovupd(rows_of(statement.index, step.copy), value);
    if (statement.kind == Kind::set) {
      const Place variable = place_of_variable(statement.index);
      if (!variable.in_register) return out_.vmovupd(out_.yword[*variable.in_memory], value);
      if (*variable.in_register != value.getIdx()) out_.vmovapd(Ymm(*variable.in_register), value);
      return;
    }
    out_.vtestpd(value, value);
    if (statement.kind == Kind::give_up_if) return out_.jnz(frame_.give_up, Xbyak::CodeGenerator::T_NEAR);
    Branch& branch = branches_.emplace_back();
    branch.places = places_;
    branch.held = held_;
    out_.jz(branch.end, Xbyak::CodeGenerator::T_NEAR);
  }

  Frame& frame_;
  Xbyak::CodeGenerator& out_;
  std::vector<Step> steps_;
  /// For each step, those still to come that read it, the next one last.
  std::vector<std::vector<std::size_t>> uses_;
  std::vector<Place> places_;
  /// The step whose value each register holds.
  std::vector<std::optional<std::size_t>> held_;
  std::list<Branch> branches_;
  std::size_t now_ = 0, next_slot_;
};

}  // namespace

void write_section(Frame& frame, const LaneCode::Section& section, std::size_t copies) {
  SectionWriter(frame, steps_of(frame.code, section, copies)).write();
}

}  // namespace covey::detail::host::x86

#endif
