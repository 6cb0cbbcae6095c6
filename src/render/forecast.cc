#include "render/forecast.h"

#include <algorithm>
#include <memory>

#include "scenario/document.h"
#include "scenario/spec.h"

namespace covey::detail {

bool can_lose_agents(const Scenario& scenario) {
  const Node document = parse_document(std::make_shared<const Source>(Source{"", scenario.text_with_overrides()}));
  const Spec spec = read_spec(document);
  const auto kills = [](const SpeciesSpec& species) {
    return std::ranges::any_of(species.rules, &RuleSpec::die) || std::ranges::any_of(species.diets, &DietSpec::kill);
  };
  const auto removes = [](const AtSpec& entry) { return !entry.remove.empty(); };
  return spec.edges == Edges::escape || std::ranges::any_of(spec.species, kills) ||
         std::ranges::any_of(spec.schedule, removes);
}

}  // namespace covey::detail
