#include "server/gallery.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/catalogue.h"
#include "covey/stepping.h"
#include "render/page_data.h"

namespace covey::server {

std::string gallery_report() {
  const std::vector<detail::CatalogueEntry> by_subject = detail::catalogue();
  detail::Json entries = detail::Json::array();
  for (const std::string& name : Scenario::bundled()) {
    const auto entry = std::ranges::find(by_subject, name, &detail::CatalogueEntry::name);
    entries.push_back({{"name", name},
                       {"title", entry->title},
                       {"about", entry->about},
                       {"subject", entry->subject},
                       {"place", entry - by_subject.begin()}});
  }
  return detail::json_for_page(entries);
}

Simulation start_bundled(const std::string& name) {
  return Simulation(Scenario::from_text(Scenario::bundled_text(name), name), {.threads = 1});
}

void play_for_picture(Simulation& simulation, const detail::Scene& scene, const std::function<void()>& show) {
  constexpr std::int64_t most_agent_steps = 600'000;
  // Ten seconds into the run, by when a pattern has usually formed.
  const auto steps = std::min(static_cast<std::int64_t>(10 * scene.tempo.pace),
                              most_agent_steps / static_cast<std::int64_t>(detail::weight_of(simulation) + 1));
  simulation.step(std::max<std::int64_t>(0, steps - static_cast<std::int64_t>(scene.tempo.trail)));
  show();
  step_to(simulation, steps, {.after_step = show});
}

}  // namespace covey::server
