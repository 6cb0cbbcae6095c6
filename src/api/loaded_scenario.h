#pragma once

#include <algorithm>

#include "api/scenario_maps.h"
#include "compiler/compile.h"
#include "engine/saved_run.h"

namespace covey::detail {

/// What a `Scenario` shares among its copies.
struct LoadedScenario {
  ScenarioSource source;
  /// With the overrides.
  Node document;
  Spec spec;
  Compiled compiled;
  std::vector<std::string> warning_texts;
  std::string stated_seed;
  ScenarioMaps maps{MapSource{}};

  /// Whether another value of a parameter needs another plan.
  bool sets_length(std::string_view parameter) const {
    return std::ranges::any_of(compiled.plan.length_parameters, [&](std::size_t index) {
      return compiled.plan.schema.parameters[index].name == parameter;
    });
  }
};

}  // namespace covey::detail
