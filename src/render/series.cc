#include "render/series.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "covey/run_tables.h"
#include "io/quote.h"

namespace covey::detail {

Series::Series(std::vector<std::string> names) : names_(std::move(names)) { names_.insert(names_.begin(), "time"); }

Series::Series(const Scenario& scenario) : Series() {
  for (const SpeciesInfo& species : scenario.species()) names_.push_back(species.name);
  for (const FieldInfo& measure : scenario.measures()) {
    for (const std::string& column : columns_of(measure, scenario.dimensions())) names_.push_back(column);
  }
  lists_ = measure_groups(scenario, names_);
  std::erase_if(lists_, [](const ColumnGroup& group) { return !group.is_list; });
  constexpr std::size_t most_charts = 4, most_lines = 12;
  for (int species = 0; species < std::ssize(scenario.species()) && tallied_.size() < most_charts; ++species) {
    const std::size_t states = scenario.species()[species].states.size();
    if (states > 1 && states <= most_lines) tallied_.push_back(species);
  }
}

bool Series::wants(std::int64_t step) const { return rows_.empty() || step - rows_.back().step >= stride_; }

void Series::add(Row row) {
  const std::size_t half = std::clamp<std::size_t>(most_values / names_.size(), 100, most_rows) / 2;
  if (rows_.size() == 2 * half) {
    for (std::size_t kept = 1; kept < half; ++kept) rows_[kept] = std::move(rows_[2 * kept]);
    rows_.resize(half);
    stride_ = (rows_.back().step - rows_.front().step) / (std::ssize(rows_) - 1);
  }
  rows_.push_back(std::move(row));
}

void Series::add(const Simulation& simulation) {
  if (rows_.empty() || rows_.back().step != simulation.steps_done()) add(row_of(simulation));
}

Series::Row Series::row_of(const Simulation& simulation) const {
  const Scenario& scenario = simulation.scenario();
  Row row{simulation.steps_done(), measures_row(simulation)};
  row.values.erase(row.values.begin());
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

}  // namespace covey::detail
