#include "render/series.h"

#include <cmath>

#include "base/text.h"
#include "covey/run_tables.h"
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
