#pragma once

#include <functional>

#include "plan/plan.h"
#include "scenario/spec.h"

namespace covey::detail {

/// What the public API tells of a scenario.
struct Description {
  std::vector<ParameterInfo> parameters;
  std::vector<SpeciesInfo> species;
  std::vector<FieldInfo> measures;
  std::string until;
  bool can_lose_agents = false;
  std::vector<ListInfo> list_parameters, list_measures;
};

struct Findings {
  std::vector<Warning> warnings;
  /// For each override that made a name which nothing reads: its key, and the cause of its warning.
  std::vector<std::pair<std::string, std::string>> unread_overrides;
};

struct Compiled {
  Description description;
  Findings findings;
  Plan plan;
};

/// Takes a pass's name, and a function that gives its result as text.
using PassPrinter = std::function<void(std::string_view pass, const std::function<std::string()>& text)>;

/// `name` stands for the scenario in messages. Throws `InputError`.
Compiled compile(const Spec& spec, const std::string& name, const PassPrinter& print = {});

}  // namespace covey::detail
