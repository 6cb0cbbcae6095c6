#include "base/lane_steps.h"

#include <map>

namespace covey::detail {
namespace {

class StepList {
 public:
  StepList(const LaneCode& code, std::size_t copies) : code_(code), copies_(copies) {}

  std::vector<LaneStep> of(const LaneCode::Section& section) {
    std::vector<std::size_t> skipped_from;
    for (const LaneCode::Statement& statement : section) {
      if (statement.kind == Kind::end) {
        std::erase_if(known_, [&](const auto& value) { return value.second >= skipped_from.back(); });
        skipped_from.pop_back();
        add({statement});
        continue;
      }
      add({statement, {}, {step_of(statement.value)}});
      if (statement.kind == Kind::if_any) skipped_from.push_back(steps_.size());
    }
    return std::move(steps_);
  }

 private:
  using LaneOp = LaneCode::Op;
  using Kind = LaneCode::Statement::Kind;

  static bool is_same_for_all(const LaneCode::Value& value) {
    return value.op == LaneOp::constant || value.op == LaneOp::single;
  }

  /// Adds a step for each copy, and gives the first.
  std::size_t add(LaneStep step) {
    for (; step.copy < copies_; ++step.copy) {
      steps_.push_back(step);
      for (std::size_t& arg : step.args) arg += is_same_for_all(steps_[arg].value) ? 0 : 1;
    }
    return steps_.size() - copies_;
  }

  std::size_t step_of(LaneCode::Id wanted) {
    for (std::vector<LaneCode::Id> stack{wanted}; !stack.empty();) {
      const LaneCode::Id id = stack.back();
      LaneStep step{{}, code_.values[id]};
      for (std::size_t index = 0; index < LaneCode::arity(step.value.op); ++index) {
        const auto found = known_.find(step.value.args[index]);
        if (found == known_.end()) break;
        step.args.push_back(found->second);
      }
      if (step.args.size() < LaneCode::arity(step.value.op)) {
        stack.push_back(step.value.args[step.args.size()]);
        continue;
      }
      if (!known_.contains(id)) known_[id] = add(std::move(step));
      stack.pop_back();
    }
    return known_[wanted];
  }

  const LaneCode& code_;
  std::size_t copies_;
  std::map<LaneCode::Id, std::size_t> known_;
  std::vector<LaneStep> steps_;
};

}  // namespace

std::vector<LaneStep> steps_of(const LaneCode& code, const LaneCode::Section& section, std::size_t copies) {
  return StepList(code, copies).of(section);
}

}  // namespace covey::detail
