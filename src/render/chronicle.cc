#include "render/chronicle.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "io/quote.h"

namespace covey::detail {

Series::Series(std::vector<std::string> names) : names_(std::move(names)) { names_.insert(names_.begin(), "time"); }

Series::Series(const Scenario& scenario) : Series() {
  for (const SpeciesInfo& species : scenario.species()) names_.push_back(species.name);
  for (const auto& [name, type] : scenario.measures()) {
    if (type != Type::vector) names_.push_back(name);
    for (int axis = 0; type == Type::vector && axis < scenario.dimensions(); ++axis) {
      names_.push_back(name + '_' + "xyz"[axis]);
    }
  }
  constexpr std::size_t most_charts = 4, most_lines = 12;
  for (int species = 0; species < std::ssize(scenario.species()) && tallied_.size() < most_charts; ++species) {
    const std::size_t states = scenario.species()[species].states.size();
    if (states > 1 && states <= most_lines) tallied_.push_back(species);
  }
}

bool Series::wants(std::int64_t step) const { return rows_.empty() || step - rows_.back().step >= stride_; }

void Series::add(Row row) {
  if (rows_.size() == most_rows) {
    for (std::size_t kept = 1; kept < most_rows / 2; ++kept) rows_[kept] = std::move(rows_[2 * kept]);
    rows_.resize(most_rows / 2);
    stride_ = (rows_.back().step - rows_.front().step) / (std::ssize(rows_) - 1);
  }
  rows_.push_back(std::move(row));
}

void Series::add(const Simulation& simulation) {
  if (rows_.empty() || rows_.back().step != simulation.steps_done()) add(row_of(simulation));
}

Series::Row Series::row_of(const Simulation& simulation) const {
  const Scenario& scenario = simulation.scenario();
  Row row{simulation.steps_done(), {simulation.time()}};
  for (int species = 0; species < std::ssize(scenario.species()); ++species) {
    row.values.push_back(static_cast<double>(simulation.count(species)));
  }
  for (const auto& [name, value] : simulation.measures()) {
    const int parts = value.type == Type::vector ? scenario.dimensions() : 1;
    for (int axis = 0; axis < parts; ++axis) row.values.push_back(value.vector[axis]);
  }
  for (const int species : tallied_) {
    const std::size_t first = row.values.size();
    row.values.resize(first + scenario.species()[species].states.size());
    for (const double state : simulation.read(species, "state", Order::any))
      ++row.values[first + static_cast<int>(state)];
  }
  return row;
}

std::string Series::csv() const {
  std::string text = "step";
  for (const std::string& name : names_) text += ',' + csv_text(name);
  for (const Row& row : rows_) {
    text += '\n' + std::to_string(row.step);
    for (const double value : std::span(row.values).first(names_.size()))
      text += std::isnan(value) ? "," : ',' + number_text(value);
  }
  return text + '\n';
}

void EventLog::add(Event event) {
  // A meal with a `say` is told by that.
  if (event.kind == Event::Kind::ate && event.narrated) return;
  auto& entries = kinds_[static_cast<std::size_t>(event.narrated ? Event::Kind::ate : event.kind)];
  if (event.narrated) event.kind = Event::Kind::ate;
  if (entries.size() == most_of_a_kind) entries.pop_front();
  ++tallies_[static_cast<std::size_t>(event.kind)].count;
  entries.push_back({added_++, std::move(event)});
}

void EventLog::pass_over(const Event& event) {
  tallies_[static_cast<std::size_t>(event.narrated ? Event::Kind::ate : event.kind)].incomplete = true;
}

std::vector<Event> EventLog::latest(EventKinds kinds, std::size_t most, Id agent) const {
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
