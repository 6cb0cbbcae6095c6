#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "covey/value.h"
#include "scenario/keys.h"

// The built-in words of formulas with their explanations, gathered from the compiler's tables for an editor.
namespace covey::detail {

/// One way to call a function. A name such as `sum` has several.
struct ExplainedCall {
  std::string signature;
  std::string_view about;
  /// Its second argument is a formula about each member of its first.
  bool over_members = false;
};

struct ExplainedName {
  /// What stands before the dot. An agent's fields are also names by themselves.
  enum class PartOf : std::uint8_t { nothing, agent, event, vector };

  std::string_view name;
  std::string_view about;
  /// Absent where the scenario decides it.
  std::optional<Type> type;
  /// What a formula must be able to reach to use it.
  Reach needs = Reach::start;
  PartOf part_of = PartOf::nothing;
};

/// The functions, the generators and the steering rules.
std::vector<ExplainedCall> explained_calls();
std::vector<ExplainedName> explained_names();

}  // namespace covey::detail
