#include "engine/event_log.h"

#include <tuple>

namespace covey::detail {

Event event_of(Event::Kind kind, const World& world, int species, const Population& population, Slot slot) {
  return {kind,
          world.step + 1,
          world.clock.time_after(world.step + 1),
          population.id(slot),
          species,
          population.vector(column::position, slot)};
}

void EventLog::commit(Workers& workers) {
  std::vector<Pending*> all;
  for (int worker = 0; worker < workers.threads(); ++worker) {
    for (Pending& each : pending_[worker]) all.push_back(&each);
  }
  if (all.empty()) return;
  workers.sort(all.begin(), all.end(), [](const Pending* a, const Pending* b) {
    // Escapes belong to the move, which comes after all rules.
    const auto key = [](const Pending* each) {
      return std::tuple(each->event.kind == Event::Kind::escaped, each->event.id, each->rank);
    };
    return key(a) < key(b);
  });
  for (Pending* each : all) events_.push_back(std::move(each->event));
  pending_.clear();
}

}  // namespace covey::detail
