#include "render/event_history.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace covey::detail {

void EventHistory::add(Event event) {
  // A meal with a `say` is told by that.
  if (event.kind == Event::Kind::ate && event.narrated) return;
  auto& entries = kinds_[static_cast<std::size_t>(event.narrated ? Event::Kind::ate : event.kind)];
  if (event.narrated) event.kind = Event::Kind::ate;
  if (entries.size() == most_of_a_kind) entries.pop_front();
  ++tallies_[static_cast<std::size_t>(event.kind)].count;
  entries.push_back({added_++, std::move(event)});
}

void EventHistory::pass_over(const Event& event) {
  tallies_[static_cast<std::size_t>(event.narrated ? Event::Kind::ate : event.kind)].incomplete = true;
}

std::vector<Event> EventHistory::latest(EventKinds kinds, std::size_t most, Id agent) const {
  std::vector<const Entry*> found;
  for (const auto& entries : kinds_) {
    const std::size_t enough = found.size() + most;
    for (auto entry = entries.rbegin(); entry != entries.rend() && found.size() < enough; ++entry) {
      if (!kinds.has(entry->event.kind)) break;
      if (agent == nobody || entry->event.id == agent || entry->event.other == agent) found.push_back(&*entry);
    }
  }
  std::sort(found.begin(), found.end(), [](const Entry* a, const Entry* b) { return a->order < b->order; });
  std::vector<Event> events;
  for (const Entry* entry : std::span(found).last(std::min(most, found.size()))) events.push_back(entry->event);
  return events;
}

std::string narrate(const Event& event, const std::vector<SpeciesInfo>& species) {
  if (event.kind == Event::Kind::said || event.narrated) return event.text;
  const SpeciesInfo& own = species[event.species];
  const auto other = [&] { return fmt::format("{} {}", species[event.other_species].name, event.other); };
  const std::string who = fmt::format("{} {} ", own.name, event.id);
  switch (event.kind) {
    case Event::Kind::ate:
      return who + "eats " + other();
    case Event::Kind::missed:
      return who + "misses " + other();
    case Event::Kind::born:
      return who + "is born";
    case Event::Kind::died:
      return who + "dies";
    case Event::Kind::escaped:
      return who + "escapes";
    case Event::Kind::state:
      return who + "goes from " + own.states[event.from].name + " to " + own.states[event.to].name;
    default:
      return who + (event.kind == Event::Kind::raised ? "raises " : "sends ") + event.text;
  }
}

}  // namespace covey::detail
