#include "covey/run_tables.h"
#include "io/columns.h"

namespace covey {

std::vector<std::string> measures_columns(const Scenario& scenario) {
  detail::Columns columns({"step", "time"});
  for (const SpeciesInfo& species : scenario.species()) columns.add({species.name}, scenario.dimensions());
  for (const FieldInfo& measure : scenario.measures()) columns.add(measure, scenario.dimensions());
  return columns.names();
}

std::vector<double> measures_row(const Simulation& simulation) {
  const Scenario& scenario = simulation.scenario();
  std::vector<double> row = {static_cast<double>(simulation.steps_done()), simulation.time()};
  for (int species = 0; species < std::ssize(scenario.species()); ++species) {
    row.push_back(static_cast<double>(simulation.count(species)));
  }
  for (const NamedValue& measure : simulation.measures()) {
    const int width = measure.value.type == Type::vector ? scenario.dimensions() : 1;
    for (int axis = 0; axis < width; ++axis) row.push_back(measure.value.vector[axis]);
  }
  return row;
}

}  // namespace covey
