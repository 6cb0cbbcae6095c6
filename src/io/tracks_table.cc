#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "base/text.h"
#include "covey/run_tables.h"
#include "io/columns.h"
#include "io/list_values.h"
#include "io/quote.h"

namespace covey {
namespace {

/// With its comma: `-2.2250738585072014e-308,`.
constexpr std::size_t longest_number = 25;

/// What `--vars` can name, and the fields that it stands for: a list's items, or else just itself.
struct TrackChoice {
  std::string name;
  std::vector<FieldInfo> fields;
};

std::vector<TrackChoice> variables_of(const Scenario& scenario, bool agents, bool cells) {
  std::vector<TrackChoice> choices;
  const auto is_new = [&](const std::string& name) {
    return std::ranges::count(choices, name, &TrackChoice::name) == 0;
  };
  for (const SpeciesInfo& species : scenario.species()) {
    if (!(species.is_grid ? cells : agents)) continue;
    for (const FieldInfo& variable : species.variables) {
      if (is_new(variable.name)) choices.push_back({variable.name, {variable}});
    }
    for (const ListInfo& list : species.lists) {
      if (is_new(list.name)) choices.push_back({list.name, detail::items_of(list)});
    }
  }
  return choices;
}

/// A name is that of a choice, or of one item of a list.
std::optional<std::span<const FieldInfo>> fields_named(const std::string& name, std::span<const TrackChoice> choices) {
  for (const TrackChoice& choice : choices) {
    if (choice.name == name) return choice.fields;
    const auto item = std::ranges::find(choice.fields, name, &FieldInfo::name);
    if (item != choice.fields.end()) return std::span(item, 1);
  }
  return std::nullopt;
}

std::vector<FieldInfo> chosen_fields(const Scenario& scenario, const std::vector<std::string>& names, bool cells) {
  const std::vector<TrackChoice> variables = variables_of(scenario, true, cells);
  std::vector<TrackChoice> known = {
      {"size", {{"size"}}}, {"speed", {{"speed"}}}, {"heading", {{"heading", Type::vector}}}};
  known.insert(known.end(), variables.begin(), variables.end());
  std::vector<FieldInfo> chosen;
  std::unordered_set<std::string> taken;
  const auto add_once = [&](std::span<const FieldInfo> fields) {
    for (const FieldInfo& field : fields) {
      if (taken.insert(field.name).second) chosen.push_back(field);
    }
  };
  for (const std::string& name : names) {
    if (const auto fields = fields_named(name, known)) {
      add_once(*fields);
    } else if (name == "all") {
      for (const TrackChoice& variable : variables) add_once(variable.fields);
    } else if (fields_named(name, variables_of(scenario, false, true))) {
      throw InputError("'" + name +
                       "' is a variable of the cells, which are in the tracks only on request. Add --cells, or in "
                       "Python cells=True.");
    } else {
      std::vector<std::string> choices = {"all"};
      for (const TrackChoice& each : known) choices.push_back(each.name);
      throw InputError("there is no variable '" + name + "' to add to the tracks." + detail::hint_among(name, choices));
    }
  }
  return chosen;
}

/// Given runs of rising ids, one for each species, the rank of each id among them all.
std::vector<std::size_t> ranks_of(const std::vector<Id>& ids, const std::vector<std::size_t>& run_ends) {
  std::vector<std::size_t> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  if (std::ranges::is_sorted(ids)) return order;
  const auto at = [&](std::size_t index) { return order.begin() + static_cast<std::ptrdiff_t>(index); };
  for (std::size_t run = 1; run < run_ends.size(); ++run) {
    std::inplace_merge(at(0), at(run_ends[run - 1]), at(run_ends[run]),
                       [&](std::size_t a, std::size_t b) { return ids[a] < ids[b]; });
  }
  std::vector<std::size_t> ranks(ids.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  return ranks;
}

char* put(char* out, std::string_view text) { return std::copy(text.begin(), text.end(), out); }

/// As `number_text`, without its allocation.
char* put(char* out, double value) {
  return std::isnan(value) ? put(out, "nan") : fmt::format_to(out, FMT_COMPILE("{}"), value);
}

}  // namespace

TracksTable::TracksTable(const Scenario& scenario, const std::vector<std::string>& variables, bool cells)
    : dimensions_(scenario.dimensions()),
      columns_{"step", "time", "id", "species"},
      fields_{{"position", dimensions_}, {"velocity", dimensions_}} {
  const auto grid = std::ranges::find_if(scenario.species(), &SpeciesInfo::is_grid);
  if (grid == scenario.species().end() && cells)
    throw InputError("this scenario has no grid, so its tracks can have no cells");
  if (grid != scenario.species().end() && !cells) left_out_ = static_cast<int>(grid - scenario.species().begin());
  for (const std::string prefix : {"", "v"}) {
    for (std::size_t axis = 0; axis < dimensions_; ++axis) columns_.push_back(prefix + "xyz"[axis]);
  }
  columns_.emplace_back("state");
  detail::Columns columns(columns_);
  for (const FieldInfo& field : chosen_fields(scenario, variables, cells)) {
    columns.add(field, scenario.dimensions());
    fields_.push_back({field.name, field.type == Type::vector ? dimensions_ : 1});
  }
  columns_ = columns.names();
  for (const FieldColumns& field : fields_) width_ += field.width;

  std::size_t longest_names = 0;
  for (const SpeciesInfo& species : scenario.species()) {
    NameCells& names = cells_.emplace_back(NameCells{',' + detail::csv_text(species.name), {","}});
    for (const StateInfo& state : species.states) names.states.push_back(',' + detail::csv_text(state.name));
    const std::size_t longest_state = std::ranges::max(names.states, {}, &std::string::size).size();
    longest_names = std::max(longest_names, names.species.size() + longest_state);
  }
  longest_row_ = (3 + width_) * longest_number + longest_names + 1;
}

void TracksTable::append(const Simulation& simulation, TrackRows& rows) const {
  const int species_count = static_cast<int>(cells_.size());
  std::vector<Id> ids;
  std::vector<std::size_t> ends;
  for (int species = 0; species < species_count; ++species) {
    const std::vector<Id> own = species == left_out_ ? std::vector<Id>() : simulation.ids(species);
    ids.insert(ids.end(), own.begin(), own.end());
    ends.push_back(ids.size());
  }
  const std::vector<std::size_t> ranks = ranks_of(ids, ends);

  const std::size_t before = rows.ids.size();
  const std::size_t total = before + ids.size();
  rows.steps.push_back({simulation.steps_done(), simulation.time(), total});
  rows.ids.resize(total);
  rows.species.resize(total);
  rows.states.resize(total, -1);
  rows.numbers.resize(total * width_);

  std::vector<double> values;
  for (int species = 0; species < species_count; ++species) {
    if (species == left_out_) continue;
    const std::size_t first = species == 0 ? 0 : ends[species - 1];
    const std::size_t count = ends[species] - first;
    const auto row_of = [&](std::size_t agent) { return before + ranks[first + agent]; };
    const auto read = [&](std::string_view name, std::size_t width) {
      values.resize(count * width);
      simulation.read(species, name, values);
    };
    for (std::size_t agent = 0; agent < count; ++agent) {
      rows.ids[row_of(agent)] = ids[first + agent];
      rows.species[row_of(agent)] = species;
    }
    if (cells_[species].states.size() > 1) {
      read("state", 1);
      for (std::size_t agent = 0; agent < count; ++agent) rows.states[row_of(agent)] = static_cast<int>(values[agent]);
    }
    std::size_t column = 0;
    for (const FieldColumns& field : fields_) {
      read(field.name, field.width);
      for (std::size_t part = 0; part < field.width; ++part, ++column) {
        for (std::size_t agent = 0; agent < count; ++agent) {
          rows.numbers[row_of(agent) * width_ + column] = values[agent * field.width + part];
        }
      }
    }
  }
}

std::string TracksTable::csv_header() const { return detail::csv_header(columns_); }

std::string_view TracksTable::format(const TrackRows& rows, std::size_t first, std::size_t end,
                                     std::string& scratch) const {
  scratch.resize(std::max(scratch.size(), (end - first) * longest_row_));
  char* out = scratch.data();
  auto step = std::ranges::upper_bound(rows.steps, first, {}, &TrackRows::Step::end);
  for (std::size_t row = first; row < end; ++step) {
    const std::string start = std::to_string(step->number) + ',' + detail::number_text(step->time) + ',';
    for (; row < std::min(end, step->end); ++row) {
      const NameCells& cells = cells_[rows.species[row]];
      const double* numbers = &rows.numbers[row * width_];
      const auto put_numbers = [&](std::size_t from, std::size_t to) {
        for (std::size_t column = from; column < to; ++column) {
          *out++ = ',';
          out = put(out, numbers[column]);
        }
      };
      out = put(out, start);
      out = fmt::format_to(out, FMT_COMPILE("{}"), rows.ids[row]);
      out = put(out, cells.species);
      put_numbers(0, 2 * dimensions_);
      out = put(out, cells.states[rows.states[row] + 1]);
      put_numbers(2 * dimensions_, width_);
      *out++ = '\n';
    }
  }
  return {scratch.data(), out};
}

}  // namespace covey
