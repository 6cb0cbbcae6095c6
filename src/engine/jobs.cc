#include <fmt/format.h>

#include "base/text.h"
#include "engine/engine.h"

namespace covey::detail {

Value value_of(const Machine& machine, Output output, std::size_t at, int dimensions) {
  Value value(output.type, {});
  for (int axis = 0; axis < (output.type == Type::vector ? dimensions : 1); ++axis) {
    const double part = machine.output(output.first + axis)[at];
    // A NaN's other bits differ between processors.
    value.vector[axis] = std::isnan(part) ? std::numeric_limits<double>::quiet_NaN() : part;
  }
  return value;
}

void raise_fault(Engine& engine) {
  Effects all;
  for (const auto& runner : engine.runners) {
    if (const auto fault = std::exchange(runner->effects.fault, std::nullopt)) all.report(*fault);
  }
  if (!all.fault) return;
  const auto [id, species, check, value, found_no_place] = *all.fault;
  const std::string whose = species >= 0 ? fmt::format(" for {} {}", engine.model.species_info[species].name, id) : "";
  if (check == nullptr) {
    const Name& name = engine.model.spec.species[species].name;
    refuse(name.span,
           fmt::format("species.{}.move goes beyond the largest coordinate, 1e150,{}. Limit it with max_speed.",
                       name.text, whose));
  }
  if (found_no_place && std::isnan(value)) {
    refuse(check->formula->expr,
           fmt::format("anywhere() finds no place outside the obstacles{}. Make them smaller, or the world larger.",
                       whose));
  }
  const std::string advice = std::isfinite(value)
                                 ? fmt::format("It must be {}.", check->range.wanted)
                                 : "Look for a division by zero, or the root or logarithm of a negative number.";
  refuse(check->formula->expr,
         fmt::format("{} is {}{}. {}", check->formula->key,
                     std::isnan(value) ? "not a number (NaN)" : number_text(value), whose, advice));
}

void store(const Job& job, const Machine& machine, const Tile& tile) {
  for (const auto& [column, output] : job.stores)
    copy_out(machine.output(output), tile.count, tile.population.values(column) + tile.begin);
}

const Machine& evaluate(Engine& engine, int job_number) {
  const Job& job = engine.model.jobs[job_number];
  survey(engine, engine.model.stages[job.stage]);
  Population none;
  const Tile tile{*engine.runners[0], -1, none, 0, 1};
  const Machine& machine = tile.runner.compute(job.routine, tile);
  if (!tile.runner.passes(job, machine, tile)) raise_fault(engine);
  return machine;
}

std::vector<Value> evaluate(Engine& engine, const Values& values) {
  const Machine& machine = evaluate(engine, values.job);
  std::vector<Value> found;
  found.reserve(values.outputs.size());
  for (const Output& output : values.outputs) found.push_back(value_of(machine, output, 0, engine.model.dimensions));
  return found;
}

}  // namespace covey::detail
