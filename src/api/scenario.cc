#include "covey/scenario.h"

#include <embedded/bundled_scenarios.h>
#include <fmt/format.h>

#include <algorithm>

#include "api/loaded_scenario.h"
#include "base/encoding.h"
#include "base/limits.h"
#include "base/text.h"
#include "compiler/diagram.h"
#include "compiler/functions.h"
#include "engine/run.h"

namespace covey {
namespace {

std::string_view stem_of(std::string_view file) { return file.substr(0, file.rfind('.')); }

/// Works out the settings once, so that one out of range is refused at load. With them it reads the maps, and notes the
/// sliders and choosers.
void try_settings(detail::LoadedScenario& loaded) {
  const detail::Plan& plan = loaded.compiled.plan;
  detail::Run run(plan, {}, {}, 1, detail::Simd::scalar);
  starting_counts(plan, run.world, run.executor);
  loaded.maps.load_edge_lists(loaded.document, loaded.spec, loaded.compiled.findings.warnings);
  for (const detail::WorldValues& defaults : plan.link_defaults) run.executor.evaluate(defaults, run.world);
  if (plan.schema.grid) {
    loaded.maps.load(loaded.document, loaded.spec, plan.schema, run.world.settings.terrain->lattice(),
                     loaded.compiled.findings.warnings);
  }
  loaded.source.maps = loaded.maps.files();
  const std::vector<Value> values = run.executor.evaluate(plan.slider_ranges, run.world);
  auto next = values.begin();
  auto next_info = loaded.compiled.description.parameters.begin();
  for (std::size_t index = 0; index < loaded.spec.parameters.size(); ++index) {
    if (plan.schema.parameters[index].type == Type::list) continue;
    const detail::ParameterSpec& written = loaded.spec.parameters[index];
    ParameterInfo& info = *next_info++;
    if (written.min) info.min = (next++)->number();
    if (written.max) info.max = (next++)->number();
    if (written.step) info.step = (next++)->number();
    if (info.min && info.max && *info.min > *info.max)
      refuse(written.max->expr, "a slider's max is below its min. Swap them.");
    info.choices.assign(next, next + std::ssize(written.choices));
    next += std::ssize(written.choices);
  }
}

std::string seed_in(const detail::Node& document) {
  const detail::Node* const run = document.find("run");
  const detail::Node* const seed = run != nullptr ? run->find("seed") : nullptr;
  return seed != nullptr ? detail::inline_text(*seed, true) : "";
}

std::shared_ptr<const detail::LoadedScenario> load_text(std::string_view text, const std::string& name,
                                                        const std::vector<Override>& overrides,
                                                        detail::ScenarioMaps maps) {
  if (text.size() > detail::limits::scenario_bytes) {
    throw InputError(Location{.file = name},
                     fmt::format("is larger than the limit of {} MiB", detail::limits::scenario_bytes >> 20U));
  }
  auto loaded = std::make_shared<detail::LoadedScenario>();
  loaded->maps = std::move(maps);
  detail::ScenarioSource& source = loaded->source = {name, detail::to_utf8(text), overrides};
  // Old Macs, and some exports, end lines with a carriage return alone.
  if (source.text.find('\n') == std::string::npos) std::ranges::replace(source.text, '\r', '\n');
  loaded->document = detail::parse_document(std::make_shared<const detail::Source>(detail::Source{name, source.text}));
  loaded->stated_seed = seed_in(loaded->document);
  for (const Override& change : overrides) detail::apply_override(loaded->document, change);
  loaded->spec = detail::read_spec(loaded->document);
  loaded->compiled = detail::compile(loaded->spec, name);
  try_settings(*loaded);
  for (const Warning& warning : loaded->compiled.findings.warnings) loaded->warning_texts.push_back(warning.text());
  return loaded;
}

}  // namespace

std::string Warning::text() const { return InputError(location, "warning: " + cause).what(); }

Scenario Scenario::from_text(std::string_view text, const std::string& name, const std::vector<Override>& overrides) {
  return from_text(text, name, overrides, {});
}

Scenario Scenario::from_text(std::string_view text, const std::string& name, const std::vector<Override>& overrides,
                             const MapSource& maps) {
  return Scenario(load_text(text, name, overrides, detail::ScenarioMaps(maps)));
}

std::vector<std::string> Scenario::bundled() {
  std::vector<std::string> names;
  for (const auto& [file, text] : detail::bundled_scenarios()) names.emplace_back(stem_of(file));
  std::ranges::sort(names);
  return names;
}

std::string_view Scenario::bundled_text(std::string_view name) {
  for (const auto& [file, text] : detail::bundled_scenarios()) {
    if (stem_of(file) == name) return text;
  }
  throw InputError(fmt::format("there is no bundled scenario '{}'.{}", name, detail::hint_among(name, bundled())));
}

std::string_view Scenario::steering_rules() { return detail::steering_text(); }

Scenario Scenario::with(const std::vector<Override>& overrides) const {
  if (overrides.empty()) return *this;
  std::vector<Override> all = loaded_->source.overrides;
  all.insert(all.end(), overrides.begin(), overrides.end());
  return Scenario(load_text(text(), name(), all, loaded_->maps.for_another(false)));
}

Scenario Scenario::with_text(std::string_view text, const std::vector<Override>& overrides) const {
  return Scenario(load_text(text, name(), overrides, loaded_->maps.for_another(true)));
}

std::optional<std::vector<NamedValue>> Scenario::as_parameters(const std::vector<Override>& overrides) const {
  std::vector<NamedValue> values;
  for (const Override& change : overrides) {
    const auto parameter = std::ranges::find(parameters(), change.key, &ParameterInfo::name);
    if (parameter == parameters().end() || parameter->type != Type::number || loaded_->sets_length(change.key))
      return {};
    const std::optional<double> number = detail::number_of(change);
    if (!number) return {};
    values.push_back({change.key, *number});
  }
  return values;
}

const std::string& Scenario::name() const { return loaded_->source.name; }
const std::string& Scenario::text() const { return loaded_->source.text; }
const std::vector<Override>& Scenario::overrides() const { return loaded_->source.overrides; }
std::string Scenario::text_with_overrides() const { return loaded_->maps.text_with_maps(loaded_->document); }
const std::vector<MapFile>& Scenario::maps() const { return loaded_->source.maps; }
const std::string& Scenario::title() const { return loaded_->spec.title; }
const std::string& Scenario::about() const { return loaded_->spec.about; }
const std::string& Scenario::subject() const { return loaded_->spec.subject; }
int Scenario::dimensions() const { return loaded_->spec.dimensions(); }
const std::string& Scenario::until() const { return loaded_->compiled.description.until; }
const std::string& Scenario::stated_seed() const { return loaded_->stated_seed; }
bool Scenario::can_lose_agents() const { return loaded_->compiled.description.can_lose_agents; }
const std::vector<ParameterInfo>& Scenario::parameters() const { return loaded_->compiled.description.parameters; }
const std::vector<SpeciesInfo>& Scenario::species() const { return loaded_->compiled.description.species; }
const std::vector<FieldInfo>& Scenario::measures() const { return loaded_->compiled.description.measures; }
const std::vector<ListInfo>& Scenario::list_parameters() const { return loaded_->compiled.description.list_parameters; }
const std::vector<ListInfo>& Scenario::list_measures() const { return loaded_->compiled.description.list_measures; }
const std::vector<LinkInfo>& Scenario::links() const { return loaded_->compiled.plan.schema.links; }
const std::vector<std::string>& Scenario::warnings() const { return loaded_->warning_texts; }
const std::vector<Warning>& Scenario::located_warnings() const { return loaded_->compiled.findings.warnings; }

void Scenario::require_used(std::string_view key) const {
  for (const auto& [unread, cause] : loaded_->compiled.findings.unread_overrides) {
    if (unread == key) throw InputError(fmt::format("{}: {}", key, cause));
  }
}

int Scenario::species_index(std::string_view name) const {
  std::vector<std::string> known;
  for (const SpeciesInfo& each : species()) {
    if (each.name == name) return static_cast<int>(known.size());
    known.push_back(each.name);
  }
  throw InputError(fmt::format("there is no species '{}'.{}", name, detail::hint_among(name, known)));
}

int Scenario::link_index(std::string_view name) const {
  std::vector<std::string> known;
  for (const LinkInfo& each : links()) {
    if (each.name == name) return static_cast<int>(known.size());
    known.push_back(each.name);
  }
  throw InputError(fmt::format("there is no kind of link '{}'.{}", name, detail::hint_among(name, known)));
}

std::string Scenario::diagram(int species) const {
  return detail::diagram(loaded_->spec, this->species(), loaded_->compiled.plan.schema.checked_species(species));
}
std::string Scenario::diagram() const { return detail::diagram(loaded_->spec, species()); }

std::string Scenario::explain() const {
  return to_text(loaded_->compiled.plan) + loaded_->maps.description(loaded_->compiled.plan.schema);
}

std::string Scenario::explain_pass(std::string_view pass) const {
  std::vector<std::string> known;
  std::optional<std::string> found;
  detail::compile(loaded_->spec, name(), [&](std::string_view each, const std::function<std::string()>& text) {
    if (known.emplace_back(each) == pass) found = text();
  });
  if (!found) throw InputError(fmt::format("the compiler has no pass '{}'.{}", pass, detail::hint_among(pass, known)));
  return *found;
}

}  // namespace covey
