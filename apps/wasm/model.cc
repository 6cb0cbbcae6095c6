#include "wasm/model.h"

#include <embedded/bundled_maps.h>

#include <algorithm>
#include <map>
#include <memory>

#include "base/limits.h"

namespace covey::wasm {

MapSource maps_of(const Js& model, std::string advice) {
  const auto files = std::make_shared<std::map<std::string, std::string>>();
  for (const Js& pair : items_of(model["maps"])) (*files)[text_from(pair[0])] = text_from(pair[1]);
  return {[files, advice = std::move(advice)](const std::string& name) -> std::optional<std::string> {
    for (const std::string& key : {name, name.substr(name.rfind('/') + 1)}) {
      if (files->contains(key)) return files->at(key);
    }
    if (std::ranges::any_of(detail::bundled_maps(), [&](const auto& map) { return map.first == name; })) return {};
    throw InputError("is missing. " + advice);
  }};
}

Scenario scenario_of(const Js& model, const MapSource& maps) {
  return Scenario::from_text(text_from(model["text"]), text_from(model["name"]), overrides_from(model["overrides"]),
                             maps);
}

StartOptions start_options_of(const Js& start) {
  StartOptions options{.frame = whole_from(start["frame"], "the start's frame", detail::limits::id)};
  options.recording.id_column = text_from(start["id"]);
  if (!start["fps"].isUndefined()) options.recording.frame_rate = start["fps"].as<double>();
  return options;
}

Js js_maps(const Scenario& scenario) {
  Js pairs = Js::array();
  for (const MapFile& map : scenario.maps()) {
    const std::pair<std::string_view, std::string_view> file(map.name, map.bytes);
    if (std::ranges::count(detail::bundled_maps(), file) == 0)
      pairs.call<void>("push", Js::array(std::vector{js_text(map.name), js_bytes(map.bytes)}));
  }
  return pairs;
}

}  // namespace covey::wasm
