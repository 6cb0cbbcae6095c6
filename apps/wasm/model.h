#pragma once

#include "covey/recorded_start.h"
#include "wasm/bridge.h"

// A `Model` of viewer/src/engine/module.ts: a scenario's text with all that it needs, and no file.
namespace covey::wasm {

/// Its maps, by name. A browser gives a file without its folder, so `ground/soil.csv` is also found as `soil.csv`.
/// `advice` ends the message about one that is missing.
MapSource maps_of(const Js& model, std::string advice);
/// With its overrides, but not its settings. Throws `InputError`.
Scenario scenario_of(const Js& model, const MapSource& maps);
/// How its `start` is read, which stands in a file of that `name`. Throws `InputError`.
StartOptions start_options_of(const Js& start);
/// The maps that a scenario has loaded, as pairs of a name and bytes, without those that come with covey.
Js js_maps(const Scenario& scenario);

}  // namespace covey::wasm
