#include "covey/scenario.h"

#include <embedded/bundled_scenarios.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/encoding.h"
#include "base/limits.h"
#include "base/text.h"
#include "engine/engine.h"
#include "model/parts.h"

namespace covey {
namespace {

std::string_view stem_of(std::string_view file) { return file.substr(0, file.rfind('.')); }

/// Works out the settings once, so that one out of range is refused at load, and notes the sliders' ranges.
void try_settings(detail::Model& model) {
  detail::Engine engine(model, {}, 1, detail::Simd::scalar);
  starting_counts(engine);
  const std::vector<Value> ranges = evaluate(engine, model.slider_ranges);
  for (std::size_t index = 0; index < model.parameter_info.size(); ++index) {
    const detail::ParameterSpec& written = model.spec.parameters[index];
    ParameterInfo& info = model.parameter_info[index];
    if (written.min) info.min = ranges[2 * index].number();
    if (written.max) info.max = ranges[2 * index + 1].number();
    if (info.min && info.max && *info.min > *info.max)
      refuse(written.max->expr, "a slider's max is below its min. Swap them.");
  }
}

}  // namespace

Scenario Scenario::from_text(std::string_view text, const std::string& name, const std::vector<Override>& overrides) {
  if (text.size() > detail::limits::scenario_bytes) {
    throw InputError(Location{.file = name},
                     fmt::format("is larger than the limit of {} MiB", detail::limits::scenario_bytes >> 20U));
  }
  auto model = std::make_shared<detail::Model>();
  model->name = name;
  model->text = detail::to_utf8(text);
  // Old Macs, and some exports, end lines with a carriage return alone.
  if (model->text.find('\n') == std::string::npos) std::ranges::replace(model->text, '\r', '\n');
  model->overrides = overrides;
  model->document = detail::parse_document(std::make_shared<const detail::Source>(detail::Source{name, model->text}));
  for (const Override& change : overrides) detail::apply_override(model->document, change);
  model->spec = detail::read_spec(model->document);
  detail::compile(*model);
  try_settings(*model);
  return Scenario(std::move(model));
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
  std::vector<Override> all = model_->overrides;
  all.insert(all.end(), overrides.begin(), overrides.end());
  return from_text(model_->text, model_->name, all);
}

const std::string& Scenario::name() const { return model_->name; }
const std::string& Scenario::text() const { return model_->text; }
const std::vector<Override>& Scenario::overrides() const { return model_->overrides; }
std::string Scenario::text_with_overrides() const { return detail::document_text(model_->document); }
const std::string& Scenario::title() const { return model_->spec.title; }
const std::string& Scenario::about() const { return model_->spec.about; }
int Scenario::dimensions() const { return model_->dimensions; }
const std::string& Scenario::until() const { return model_->until_text; }
const std::vector<ParameterInfo>& Scenario::parameters() const { return model_->parameter_info; }
const std::vector<SpeciesInfo>& Scenario::species() const { return model_->species_info; }
const std::vector<FieldInfo>& Scenario::measures() const { return model_->measure_info; }
const std::vector<std::string>& Scenario::warnings() const { return model_->warnings; }

void Scenario::require_used(std::string_view key) const {
  for (const auto& [unread, cause] : model_->unread_overrides) {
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

std::string Scenario::diagram(int species) const { return detail::diagram(*model_, model_->checked_species(species)); }
std::string Scenario::diagram() const { return detail::diagram(*model_); }

}  // namespace covey
