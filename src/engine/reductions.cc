#include "engine/reductions.h"

#include <atomic>

#include "base/order_statistics.h"
#include "base/sum.h"
#include "covey/measure.h"

namespace covey::detail {
namespace {

using ReductionKind = GlobalReduction::Kind;

std::vector<Vec> vectors_of(const Population& population, ColumnId first, Workers& workers) {
  std::vector<Vec> vectors(population.count());
  const std::array parts = {population.read(first), population.read(first + 1), population.read(first + 2)};
  workers.for_blocks(vectors.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t slot = begin; slot < end; ++slot) vectors[slot] = {parts[0][slot], parts[1][slot], parts[2][slot]};
  });
  return vectors;
}

/// It may reorder the values. `q` is that of a quantile.
double combined(ReductionKind kind, std::span<double> values, double q) {
  if (kind == ReductionKind::quantile) return quantile_of(values, q);
  if (kind == ReductionKind::gini) return gini_of(values);
  if (kind == ReductionKind::sum) return orderless_sum(values);
  if (kind == ReductionKind::mean)
    return values.empty() ? 0 : orderless_sum(values) / static_cast<double>(values.size());
  const double sign = kind == ReductionKind::lowest ? 1 : -1;
  double least = infinity;
  for (const double value : values) least = sign * value < least || std::isnan(value) ? sign * value : least;
  // Which of zero and minus zero came first depends on the order.
  return sign * least + 0.0;
}

/// The agents for which a job's output, a mask, holds.
double count_where(const Job& job, OutputId mask, const Sources& sources, const Population& population,
                   Executor& executor) {
  std::atomic<std::size_t> count = 0;
  executor.run(job, sources, population, [&](const Results& results) {
    std::array<TileRow, tile_size + chunk> rows;
    count += executor.kernels().rows_where(results[mask], true, results.tile.count, rows.data());
  });
  executor.raise_fault();
  return static_cast<double>(count);
}

/// A sum, a mean or an extreme of a job's output, with no copy of all its values. A sum runs the job twice.
double in_pieces(ReductionKind kind, const Job& job, OutputId value, const Sources& sources,
                 const Population& population, Executor& executor) {
  const auto for_pieces = [&](const auto& take) {
    executor.run(job, sources, population, [&](const Results& results) {
      std::array<double, tile_size> piece;
      copy_out(results[value], results.tile.count, piece.data());
      take(results.worker, std::span(piece).first(results.tile.count));
    });
    executor.raise_fault();
  };
  if (kind == ReductionKind::lowest || kind == ReductionKind::highest) {
    std::vector<double> extremes(executor.threads(), combined(kind, {}, 0));
    for_pieces([&](int worker, std::span<double> piece) {
      std::array both = {extremes[worker], combined(kind, piece, 0)};
      extremes[worker] = combined(kind, both, 0);
    });
    return combined(kind, extremes, 0);
  }
  OrderlessSum sum;
  std::vector<OrderlessSum> parts(executor.threads());
  for_pieces([&](int worker, std::span<double> piece) { parts[worker].weigh(piece); });
  for (const OrderlessSum& part : parts) sum.weigh(part);
  std::ranges::fill(parts, sum);
  for_pieces([&](int worker, std::span<double> piece) { parts[worker].add(piece); });
  for (const OrderlessSum& part : parts) sum.add(part);
  return sum.total() / (kind == ReductionKind::mean ? static_cast<double>(population.count()) : 1);
}

/// Reduces each item of the members' lists, and gives the address of the list of results.
double over_lists(const GlobalReduction& reduction, const Job& job, const Sources& sources, Executor& executor) {
  const Population& population = sources.world.species[reduction.species];
  const std::size_t count = population.count(), size = reduction.list_size;
  require_memory(count * size * sizeof(double));
  std::vector<double> values(count * size);
  double q = 0;
  executor.run(job, sources, population, [&](const Results& results) {
    if (reduction.argument->q && results.tile.first.number() == 0) q = results[*reduction.argument->q][0];
    for (std::size_t row = 0; row < results.tile.count; ++row) {
      const double* const list =
          results.interpreter.list_memory().find(results[reduction.argument->value.first][row], size);
      for (std::size_t item = 0; item < size; ++item)
        values[item * count + results.tile.slot(row).number()] = list != nullptr ? list[item] : std::nan("");
    }
  });
  executor.raise_fault();
  const ListHeap::Room room = sources.world.lists.allocate(size);
  for (std::size_t item = 0; item < size; ++item)
    room.numbers[item] = combined(reduction.kind, std::span(values).subspan(item * count, count), q);
  return room.address;
}

Vec over_members(const Plan& plan, const GlobalReduction& reduction, World& world, Perception& perception,
                 Executor& executor) {
  const Output value = reduction.argument->value;
  const Job& job = prepare_job(plan, reduction.argument->job, world, perception, executor);
  if (reduction.list_size > 0) return {over_lists(reduction, job, {world, &perception}, executor)};
  const Population& population = world.species[reduction.species];
  const std::size_t count = population.count();
  const int width = plan.schema.width(value.type);
  const Program& program = job.routine.program;
  if (reduction.kind == ReductionKind::sum && width == 1 && program.gives_mask[value.first.number()] &&
      program.gives_number[value.first.number()])
    return {count_where(job, value.first, {world, &perception}, population, executor)};
  Vec result;
  // A copy of a large grid's values would take as much memory as one of its variables.
  if (constexpr std::size_t large = 1U << 16U; population.is_of_cells() && count > large &&
                                               reduction.kind != ReductionKind::quantile &&
                                               reduction.kind != ReductionKind::gini) {
    for (int axis = 0; axis < width; ++axis)
      result[axis] = in_pieces(reduction.kind, job, value.first + axis, {world, &perception}, population, executor);
    return result;
  }
  std::vector<double> values(count * width);
  double q = 0;
  executor.run(job, {world, &perception}, population, [&](const Results& results) {
    if (reduction.argument->q && results.tile.first.number() == 0) q = results[*reduction.argument->q][0];
    for (int axis = 0; axis < width; ++axis)
      copy_out(results[value.first + axis], results.tile.count, &values[axis * count + results.tile.first.number()]);
  });
  executor.raise_fault();
  for (int axis = 0; axis < width; ++axis)
    result[axis] = combined(reduction.kind, std::span(values).subspan(axis * count, count), q);
  return result;
}

Vec computed(const Plan& plan, const GlobalReduction& reduction, World& world, Perception& perception,
             Executor& executor) {
  const Population& population = world.species[reduction.kind == ReductionKind::links ? 0 : reduction.species];
  const Vec period = world.space().period();
  const auto positions = [&] { return vectors_of(population, column::position, executor.workers()); };
  const auto headings = [&] { return vectors_of(population, column::heading, executor.workers()); };
  const auto of_world = [&] {
    return evaluate_now(plan, {reduction.argument->job, {reduction.argument->value}}, world, perception, executor)[0];
  };
  const auto sizes = [&] { return group_sizes(positions(), of_world().number(), period); };
  switch (reduction.kind) {
    case ReductionKind::count:
      return {static_cast<double>(population.count())};
    case ReductionKind::sum:
    case ReductionKind::mean:
    case ReductionKind::lowest:
    case ReductionKind::highest:
    case ReductionKind::quantile:
    case ReductionKind::gini:
      return over_members(plan, reduction, world, perception, executor);
    case ReductionKind::centroid:
      return centroid(positions(), period);
    case ReductionKind::polarization:
      return {polarization(headings())};
    case ReductionKind::milling:
      return {milling(positions(), headings(), period)};
    case ReductionKind::nearest_distance:
      return {nearest_distance(positions(), period)};
    case ReductionKind::extent:
      return {extent(positions(), period)};
    case ReductionKind::groups:
      return {static_cast<double>(sizes().size())};
    case ReductionKind::largest_group: {
      const std::vector<std::size_t> all = sizes();
      return {all.empty() ? 0 : static_cast<double>(all.front())};
    }
    case ReductionKind::links:
      return {static_cast<double>(world.links[reduction.species].size())};
    case ReductionKind::held:
      if (reduction.list_size == 0) return of_world().vector;
      return {world.lists.add(results_now(plan, reduction.argument->job, world, perception, executor)
                                  .list(reduction.argument->value.first, 0, reduction.list_size))};
  }
  return {};
}

}  // namespace

void reduce(const Plan& plan, std::span<const ReductionId> reductions, World& world, Perception& perception,
            Executor& executor) {
  if (reductions.empty()) return;
  const std::uint64_t version = world.version();
  for (const ReductionId id : reductions) {
    if (perception.reduced_version[id] == version) continue;
    const GlobalReduction& reduction = plan.reductions[id];
    const Vec value = computed(plan, reduction, world, perception, executor);
    for (int axis = 0; axis < 3; ++axis) world.globals.set_derived(reduction.result + axis, value[axis]);
    perception.reduced_version[id] = version;
  }
}

const Job& prepare_job(const Plan& plan, JobId job, World& world, Perception& perception, Executor& executor) {
  const PerceptionPlan& wanted = plan.perception_of(job);
  reduce(plan, wanted.reductions, world, perception, executor);
  perceive(plan, wanted, world, perception, executor);
  return plan.jobs[job];
}

Results results_now(const Plan& plan, JobId job, World& world, Perception& perception, Executor& executor) {
  const PerceptionPlan& wanted = plan.perception_of(job);
  reduce(plan, wanted.reductions, world, perception, executor);
  // A world formula reaches agents only through a cell's variable that holds one.
  if (wanted.directory.empty() && plan.schema.grid == std::nullopt) return executor.evaluate(job, world);
  perceive(plan, wanted, world, perception, executor);
  return executor.evaluate(job, world, &perception);
}

std::vector<Value> evaluate_now(const Plan& plan, const WorldValues& values, World& world, Perception& perception,
                                Executor& executor) {
  return results_now(plan, values.job, world, perception, executor).values(values, plan.schema.dimensions);
}

}  // namespace covey::detail
