#pragma once

#include <functional>
#include <string>

#include "covey/simulation.h"
#include "render/scene.h"

// The bundled scenarios, as the page's gallery shows them.
namespace covey::server {

/// Names, titles, descriptions and subjects, as JSON in order of name. `place` gives the order by subject.
std::string gallery_report();

/// A bundled scenario, at its start. Throws `InputError`.
Simulation start_bundled(const std::string& name);
/// Steps on to the moment of the scenario's picture. Calls `show` then, and at each earlier step that its trails cover.
void play_for_picture(Simulation& simulation, const detail::Scene& scene, const std::function<void()>& show);

}  // namespace covey::server
