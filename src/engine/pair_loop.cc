#include "engine/pair_loop.h"

#include <algorithm>
#include <set>

#include "base/overloaded.h"
#include "formula/lane_writer.h"

namespace covey::detail {
namespace {

class PairLoopWriter {
 public:
  PairLoopWriter(const PairProgram& pairs, int dimensions, bool may_meet_itself)
      : pairs_(pairs), program_(pairs.routine.program), dimensions_(dimensions), may_meet_itself_(may_meet_itself) {}

  LaneCode write() {
    begin_rows();
    LaneCode::Candidates& sections = code_.candidates.emplace();
    sections.each_range = {{Kind::set, apply(Lane::bit_or, get(limit_), write_.read(Lane::range_gaps)), range_limit_}};
    if (may_meet_itself_ || reads_handle())
      sections.each_range.push_back({Kind::set, write_.read(Lane::range_begin), handle_});
    write_candidate(sections.plain, false, false);
    if (may_meet_itself_) write_candidate(sections.own, true, false);
    write_candidate(sections.across, may_meet_itself_, true);
    end_rows(sections.last);
    return std::move(code_);
  }

 private:
  using Id = LaneCode::Id;
  using Lane = LaneCode::Op;
  using Kind = LaneCode::Statement::Kind;
  using Value = LaneTranslator::Value;
  using Variable = std::uint32_t;

  /// An aggregate's term, less the choices between it and a value that changes nothing.
  struct Part {
    std::size_t aggregate = 0;
    /// The outermost first.
    std::vector<Value> conditions;
    Id term = 0;
  };
  /// The lanes that have a term to add, and those among them whose term is NaN as a condition is.
  struct Takers {
    Id present = 0, spoiled = 0;
  };

  Id apply(Lane op, Id a, Id b = 0, Id c = 0) { return write_.apply(op, a, b, c); }
  Id get(Variable index) { return write_.read(Lane::variable, index); }

  Variable variable(LaneCode::Section& section, Id value) {
    section.push_back({Kind::set, value, static_cast<Variable>(code_.variables)});
    return code_.variables++;
  }

  /// What changes with each candidate comes first, to get the registers.
  void begin_rows() {
    LaneCode::Section& section = code_.first;
    handle_ = code_.variables++;
    for (const PairProgram::Aggregate& aggregate : pairs_.aggregates) {
      records_.push_back(variable(section, write_.constant(neutral_of(aggregate.how))));
      if (aggregate.how != Combine::best) continue;
      // The id and the handle of the best so far.
      variable(section, write_.constant(-infinity));
      variable(section, write_.constant(0));
    }
    for (int axis = 0; axis < dimensions_; ++axis)
      position_[axis] = variable(section, write_.read(Lane::operand, pair_operand::position + axis));
    range_limit_ = code_.variables++;
    // An agent with a negative radius does not search.
    const Id radius = write_.read(Lane::operand, pair_operand::radius);
    limit_ = variable(section, apply(Lane::blend, apply(Lane::less_equal, write_.constant(0), radius),
                                     apply(Lane::multiply, radius, radius), write_.constant(-1)));
    if (may_meet_itself_)
      own_ = variable(section,
                      apply(Lane::add, write_.read(Lane::row), write_.read(Lane::single, pair_memory::first_handle)));
    for (std::size_t input = 0; input < pairs_.inputs.size(); ++input) {
      if (std::holds_alternative<pair_input::Argument>(pairs_.inputs[input]))
        arguments_[input] = variable(section, write_.read(Lane::operand, operand_of(input)));
    }
  }

  void end_rows(LaneCode::Section& section) {
    for (std::size_t index = 0; index < records_.size(); ++index) {
      Id result = get(records_[index]);
      if (pairs_.aggregates[index].how == Combine::best)
        result = apply(Lane::bit_or, get(records_[index] + 2), apply(Lane::unordered, result, result));
      const std::size_t operand = pair_operand::first_register + program_.registers.size() + index;
      section.push_back({Kind::hand_over, result, static_cast<std::uint32_t>(operand)});
    }
  }

  std::size_t operand_of(std::size_t input) const { return pair_operand::first_register + program_.inputs[input].to; }

  Id offset_along(int axis, bool across) {
    const Id offset =
        apply(Lane::subtract, write_.read(Lane::other, pair_operand::candidate_position + axis), get(position_[axis]));
    if (!across) return offset;
    const Id side = write_.read(Lane::single, pair_memory::period + axis * LaneCode::width);
    const Id is_far = apply(Lane::less, apply(Lane::multiply, side, write_.constant(0.5)), write_.absolute(offset));
    return apply(Lane::subtract, offset,
                 apply(Lane::bit_and, is_far, apply(Lane::bit_or, side, write_.sign_of(offset))));
  }

  void write_candidate(LaneCode::Section& section, bool may_be_own, bool across) {
    std::array<Id, 3> offset{};
    Id squared = 0;
    for (int axis = 0; axis < dimensions_; ++axis) {
      offset[axis] = offset_along(axis, across);
      const Id square = apply(Lane::multiply, offset[axis], offset[axis]);
      squared = axis == 0 ? square : apply(Lane::add, squared, square);
    }
    Id in_range = apply(Lane::less_equal, squared, get(range_limit_));
    if (may_be_own) in_range = apply(Lane::bit_clear, apply(Lane::equal, get(own_), get(handle_)), in_range);

    LaneTranslator translator(program_, write_);
    for (std::size_t input = 0; input < pairs_.inputs.size(); ++input) {
      translator.set(program_.inputs[input].to,
                     match(
                         pairs_.inputs[input], [&](pair_input::Offset along) { return offset[along.axis]; },
                         [&](pair_input::SquaredDistance) { return squared; },
                         [&](pair_input::Distance) { return apply(Lane::sqrt, squared); },
                         [&](pair_input::OtherHandle) { return get(handle_); },
                         [&](pair_input::Published) { return write_.read(Lane::other, operand_of(input)); },
                         [&](pair_input::Argument) { return get(arguments_[input]); }));
    }
    for (const Instruction& instruction : program_.body) translator.translate(instruction, section);
    std::vector<Part> parts;
    for (std::size_t index = 0; index < records_.size(); ++index)
      parts.push_back(part_of(index, translator.get(program_.outputs[index], program_.gives_number[index]), offset));
    write_parts(section, parts, 0, {in_range, LaneWriter::never()});
    if (may_be_own || reads_handle())
      section.push_back({Kind::set, apply(Lane::add, get(handle_), write_.constant(1)), handle_});
  }

  bool reads_handle() const {
    return std::ranges::count(pairs_.aggregates, Combine::best, &PairProgram::Aggregate::how) > 0 ||
           std::ranges::any_of(pairs_.inputs, [](const PairInput& input) {
             return std::holds_alternative<pair_input::OtherHandle>(input);
           });
  }

  Part part_of(std::size_t aggregate, Value term, const std::array<Id, 3>& offset) {
    Part part{aggregate};
    const Id neutral = write_.constant(neutral_of(pairs_.aggregates[aggregate].how));
    const auto is_neutral = [&](Id value) {
      // `0 * offset` is how a formula says "no vector" in two dimensions and in three.
      const auto is_zero_times = [&](Id part) { return value == apply(Lane::multiply, part, write_.constant(0)); };
      return value == neutral || (neutral == write_.constant(0) &&
                                  std::any_of(offset.begin(), offset.begin() + dimensions_, is_zero_times));
    };
    while (term.choice && is_neutral((*term.choice)[2].number)) {
      part.conditions.push_back((*term.choice)[0]);
      term = Value((*term.choice)[1]);
    }
    part.term = term.number;
    if (term.is_truth && neutral == write_.constant(0)) {
      part.conditions.push_back(term);
      part.term = write_.constant(1);
    }
    return part;
  }

  /// In instructions, with a root or a division as several.
  std::size_t cost_of(std::span<const Part> parts) const {
    std::set<Id> seen;
    std::vector<Id> left;
    std::size_t cost = 0;
    for (const Part& part : parts) {
      left.push_back(part.term);
      cost += pairs_.aggregates[part.aggregate].how == Combine::best ? 10 : 2;
    }
    while (!left.empty()) {
      const Id id = left.back();
      left.pop_back();
      const LaneCode::Value& value = code_.values[id];
      if (!seen.insert(id).second || LaneCode::arity(value.op) == 0) continue;
      cost += value.op == Lane::sqrt || value.op == Lane::divide ? 16 : 1;
      left.insert(left.end(), value.args.begin(), value.args.begin() + static_cast<int>(LaneCode::arity(value.op)));
    }
    return cost;
  }

  /// A mask that holds wherever this one does, and that compares squares where this one waits for a root.
  Id at_least(Id mask, int levels = 6) {
    const LaneCode::Value test = code_.values[mask];
    if (levels > 0 && (test.op == Lane::bit_and || test.op == Lane::bit_or))
      return apply(test.op, at_least(test.args[0], levels - 1), at_least(test.args[1], levels - 1));
    const LaneCode::Value root = code_.values[test.args[0]];
    if ((test.op != Lane::less && test.op != Lane::less_equal) || root.op != Lane::sqrt) return mask;
    // The margin covers the rounding of the root and of the square.
    const Id bound = apply(Lane::maximum, test.args[1], write_.constant(1e-150));
    return apply(Lane::less_equal, apply(Lane::multiply, root.args[0], write_.constant(1 - 0x1p-48)),
                 apply(Lane::multiply, bound, bound));
  }

  /// The parts have their first `depth` conditions in common.
  void write_parts(LaneCode::Section& section, std::span<Part> parts, std::size_t depth, Takers takers) {
    constexpr std::size_t worth_a_test = 6;
    while (!parts.empty()) {
      if (parts[0].conditions.size() == depth) {
        reduce(section, parts[0], takers);
        parts = parts.subspan(1);
        continue;
      }
      const Value condition = parts[0].conditions[depth];
      const auto others = std::stable_partition(parts.begin(), parts.end(), [&](const Part& part) {
        return part.conditions.size() > depth && part.conditions[depth].number == condition.number;
      });
      const std::span<Part> under = parts.first(others - parts.begin());
      parts = parts.subspan(under.size());
      Takers inner;
      inner.spoiled = apply(Lane::bit_or, takers.spoiled, apply(Lane::bit_and, takers.present, condition.is_nan));
      inner.present = apply(Lane::bit_or, inner.spoiled, apply(Lane::bit_and, takers.present, condition.holds));
      // The test leaves out who is in range. A condition alone is often the same for many candidates in a row, so the
      // processor guesses it.
      const std::size_t cost = cost_of(under);
      const Id may_hold = apply(Lane::bit_or, apply(Lane::bit_or, condition.holds, condition.is_nan), takers.spoiled);
      if (cost >= worth_a_test) section.push_back({Kind::if_any, at_least(may_hold)});
      write_parts(section, under, depth + 1, inner);
      if (cost >= worth_a_test) section.push_back({Kind::end});
    }
  }

  /// As in engine/pairs.cc: a NaN, once met, stays, and of equal terms the lowest id is best.
  void reduce(LaneCode::Section& section, const Part& part, Takers takers) {
    const Combine how = pairs_.aggregates[part.aggregate].how;
    const Variable record = records_[part.aggregate];
    const Id term = apply(Lane::bit_or, part.term, takers.spoiled);
    if (how == Combine::sum)
      return section.push_back(
          {Kind::set, apply(Lane::add, get(record), apply(Lane::bit_and, takers.present, term)), record});

    Id ahead = how == Combine::lowest ? apply(Lane::less, term, get(record)) : apply(Lane::less, get(record), term);
    if (!program_.gives_number[part.aggregate]) ahead = apply(Lane::bit_or, ahead, apply(Lane::unordered, term, term));
    const Id id = write_.read(Lane::other, pair_operand::candidate_id);
    if (how == Combine::best) {
      ahead =
          apply(Lane::bit_or, ahead,
                apply(Lane::bit_and, apply(Lane::equal, term, get(record)), apply(Lane::less, id, get(record + 1))));
    }
    const Id better = apply(Lane::bit_and, takers.present, ahead);
    const auto keep = [&](Variable to, Id value) {
      section.push_back({Kind::set, apply(Lane::blend, better, value, get(to)), to});
    };
    keep(record, term);
    if (how != Combine::best) return;
    keep(record + 1, id);
    keep(record + 2, get(handle_));
  }

  const PairProgram& pairs_;
  const Program& program_;
  int dimensions_;
  bool may_meet_itself_;
  LaneCode code_;
  LaneWriter write_{code_};
  /// For each aggregate, its value so far.
  std::vector<Variable> records_;
  std::array<Variable, 3> position_{};
  /// The square of the radius; the same, but NaN in lanes that the range is not for; the agent's and the candidate's
  /// handles.
  Variable limit_ = 0, range_limit_ = 0, own_ = 0, handle_ = 0;
  std::map<std::size_t, Variable> arguments_;
};

}  // namespace

std::vector<LaneCode> loop_over_pairs(const PairProgram& pairs, int dimensions, bool may_meet_itself) {
  // Each of these may take room on the stack.
  constexpr std::size_t most_values = 2000;
  if (pairs.routine.program.body.size() + pairs.inputs.size() + pairs.aggregates.size() > most_values) return {};
  const auto is_lanes = [](const Instruction& each) { return operation(each.op).kernel == Operation::Kernel::lanes; };
  if (!std::ranges::all_of(pairs.routine.program.body, is_lanes) ||
      std::ranges::any_of(pairs.aggregates, leaves_list, &PairProgram::Aggregate::how))
    return {};
  return {PairLoopWriter(pairs, dimensions, may_meet_itself).write()};
}

}  // namespace covey::detail
