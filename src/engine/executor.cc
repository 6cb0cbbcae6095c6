#include "engine/executor.h"

#include <fmt/format.h>

#include "base/text.h"

namespace covey::detail {
namespace {

[[noreturn]] void refuse_fault(const Plan& plan, const Fault& fault) {
  const Schema& schema = plan.schema;
  const Schema::Species& species = schema.species[fault.species];
  const std::string whose = fault.id == nobody ? ""
                            : fault.id >= first_cell_id
                                ? fmt::format(" for the {} of index {}", species.name, fault.id - first_cell_id)
                                : fmt::format(" for {} {}", species.name, fault.id);
  if (fault.check == nullptr) {
    refuse(species.span,
           fmt::format("species.{}.move goes beyond the largest coordinate, 1e150,{}. Limit it with max_speed.",
                       species.name, whose));
  }
  if (fault.bad_index) {
    const auto [site, index, length] = *fault.bad_index;
    plan.indexings[site].refuse(fmt::format("{} has the index {}{}. It must be a whole number from {} to {}.",
                                            plan.indexings[site].key, number_text(index), whose, -length, length - 1));
  }
  const Origin& origin = fault.check->origin;
  if (fault.found_no_point && std::isnan(fault.value)) {
    origin.refuse(fmt::format(
        "anywhere() finds no place outside the obstacles{}. Make them smaller, or the world larger.", whose));
  }
  const std::string advice =
      std::isfinite(fault.value)
          ? fmt::format("It must be {}.", fault.check->range.wanted)
          : fmt::format(
                "Look for a division by zero, the root or logarithm of a negative number, {}or a "
                "distribution's parameter out of range.",
                plan.indexings.empty() ? "" : "an index out of range, an argmin or argmax of nothing, ");
  origin.refuse(fmt::format("{} is {}{}. {}", origin.key,
                            std::isnan(fault.value) ? "not a number (NaN)" : number_text(fault.value), whose, advice));
}

}  // namespace

Value Results::value(Output output, std::size_t row, int dimensions) const {
  Value value(output.type, {});
  for (int axis = 0; axis < (output.type == Type::vector ? dimensions : 1); ++axis) {
    const double part = (*this)[output.first + axis][row];
    // A NaN's other bits differ between processors.
    value.vector[axis] = std::isnan(part) ? std::numeric_limits<double>::quiet_NaN() : part;
  }
  return value;
}

std::vector<Value> Results::values(const WorldValues& wanted, int dimensions) const {
  std::vector<Value> found;
  found.reserve(wanted.outputs.size());
  for (const Output& output : wanted.outputs) found.push_back(value(output, 0, dimensions));
  return found;
}

std::vector<double> Results::list(OutputId output, std::size_t row, std::size_t size) const {
  const double* const numbers = interpreter.list_memory().find((*this)[output][row], size);
  return numbers != nullptr ? std::vector(numbers, numbers + size)
                            : std::vector(size, std::numeric_limits<double>::quiet_NaN());
}

void Results::store(const Job& job, Population& population) const {
  for (const auto& [column, output] : job.stores)
    copy_out((*this)[output], tile.count, population.write(column) + tile.first.number());
}

void prepare_stores(const Job& job, Population& population) {
  if (population.count() == 0) return;
  for (const Store& store : job.stores) population.write(store.column);
}

Executor::Executor(const Plan& plan, int threads, Simd simd)
    : plan_(plan), simd_(simd), kernels_(kernels_for(simd)), workers_(threads), worth_sharing_(plan.routine_count) {
  while (std::ssize(interpreters_) < threads) interpreters_.push_back(std::make_unique<Interpreter>(plan, simd));
}

Results Executor::evaluate(JobId job, const World& world, const Perception* perception) {
  const Sources sources{world, perception};
  const Results results = compute(plan_.jobs[job].routine, sources, {});
  if (!results.interpreter.passes(plan_.jobs[job], results.machine, sources, results.tile)) raise_fault();
  return results;
}

std::vector<Value> Executor::evaluate(const WorldValues& values, const World& world, const Perception* perception) {
  return evaluate(values.job, world, perception).values(values, plan_.schema.dimensions);
}

void Executor::raise_fault() {
  Interpreter& first = *interpreters_.front();
  for (const auto& interpreter : interpreters_) {
    if (const auto fault = interpreter->take_fault()) first.report(*fault);
  }
  raise_fault(first);
}

void Executor::raise_fault(Interpreter& interpreter) const {
  if (const auto fault = interpreter.take_fault()) refuse_fault(plan_, *fault);
}

void Executor::forget(const Routine& routine) {
  for (const auto& interpreter : interpreters_) interpreter->forget(routine);
}

}  // namespace covey::detail
