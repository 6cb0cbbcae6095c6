#include "server/journal.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "base/value_text.h"
#include "io/list_values.h"
#include "io/quote.h"

namespace covey::server {
namespace {

constexpr const char* no_hash = "comes to a fault, so there is no state hash";

std::string outcome_at(const Simulation& end) {
  return fmt::format("ends at step {} with state hash {}", end.steps_done(), end.state_hash());
}

std::string outcome_of_a_step(Simulation copy) {
  try {
    copy.step();
  } catch (const RunError&) {
    return no_hash;
  }
  return outcome_at(copy);
}

}  // namespace

std::string toml_value(const Value& value, int dimensions) {
  return detail::value_text(value, dimensions, "[]", detail::number_text);
}

std::string toml_list(const NamedList& list, int dimensions) {
  return detail::list_text(list, dimensions, [&](const Value& item) { return toml_value(item, dimensions); });
}

void Journal::note(const Simulation& simulation, const std::string& action) {
  last_step_ = simulation.steps_done();
  if (is_full()) return;
  present_entries() += fmt::format("[[at]]\nstep = {}\n{}\n\n", last_step_, action);
}

void Journal::note_set(const Simulation& simulation, const std::string& parameter, const std::string& value) {
  note(simulation, fmt::format("set = {{ {} = {} }}", detail::json_text(parameter), value));
}

void Journal::note_add(const Simulation& simulation, int species, Vec position) {
  const Scenario& scenario = simulation.scenario();
  note(simulation,
       fmt::format("add = {{ species = {}, position = {} }}", detail::json_text(scenario.species()[species].name),
                   toml_value(position, scenario.dimensions())));
}

void Journal::note_remove(const Simulation& simulation, std::span<const Id> ids) {
  constexpr std::size_t ids_in_formula = 12;
  while (!ids.empty()) {
    const auto some = ids.first(std::min(ids.size(), ids_in_formula));
    note(simulation, fmt::format("remove = {{ where = \"id == {}\" }}", fmt::join(some, " or id == ")));
    ids = ids.subspan(some.size());
  }
}

void Journal::note_move(const Simulation& simulation, Id id, Vec position, std::optional<Vec> heading) {
  const int dimensions = simulation.scenario().dimensions();
  note(simulation,
       fmt::format("change = {{ where = \"id == {}\", position = {}{} }}", id, toml_value(position, dimensions),
                   heading ? ", heading = " + toml_value(*heading, dimensions) : ""));
}

void Journal::note_paint(const Simulation& simulation, const Dab& dab, const std::string& field, const Value& value) {
  const int dimensions = simulation.scenario().dimensions();
  const SpeciesInfo& cells = simulation.scenario().species()[simulation.grid().value().species];
  const std::string change =
      field == "state" ? "state = " + detail::json_text(cells.states[static_cast<std::size_t>(value.number())].name)
                       : fmt::format("vars = {{ {} = {} }}", detail::json_text(field), toml_value(value, dimensions));
  note(simulation, fmt::format("change = {{ species = {}, where = \"length(position - {}) < {}\", {} }}",
                               detail::json_text(cells.name), toml_value(dab.centre, dimensions),
                               detail::number_text(dab.radius), change));
}

void Journal::note_hold(Id id) {
  std::string& entries = present_entries();
  if (is_full()) return;
  entries.insert(entries.size() - 1, fmt::format("hold = {{ where = \"id == {}\" }}\n", id));
}

std::string Journal::scenario(const Simulation& simulation, const std::string& start_file, bool failed) const {
  if (is_full()) {
    throw RunError("more was done in this run than a scenario can hold. Reset it, and stir for a shorter time.");
  }
  // `[[at]]` entries act only when a step is tried, though they do even if `run.until` then refuses that step.
  const std::int64_t done = simulation.steps_done();
  const bool tries_another = failed || last_step_ == done || ended_at_ == done;
  std::vector<Override> ending{{"run.steps", std::to_string(tries_another ? done + 1 : done)}};
  std::string flags = start_file.empty() ? "" : " --start " + detail::printable(start_file);
  // TOML's integers are signed.
  if (std::in_range<std::int64_t>(simulation.seed())) {
    ending.push_back({"run.seed", std::to_string(simulation.seed())});
  } else {
    flags += fmt::format(" --seed {}", simulation.seed());
  }
  std::string text = simulation.scenario().with(ending).text_with_overrides() + "\n\n";
  const std::size_t own_entries = text.find("\n[[at]]\n");
  text.insert(own_entries == std::string::npos ? text.size() : own_entries + 1, before_);
  text += after_;

  const std::string outcome = failed ? no_hash : tries_another ? outcome_of_a_step(simulation) : outcome_at(simulation);
  return fmt::format("# Saved from covey view. Run{}, it {}.\n", flags.empty() ? "" : " with" + flags, outcome) +
         text.substr(0, text.find_last_not_of('\n') + 2);
}

}  // namespace covey::server
