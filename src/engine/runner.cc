#include "engine/runner.h"

#include "engine/engine.h"

namespace covey::detail {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

}  // namespace

Runner::Runner(Engine& engine) : lists(engine.model.lists), engine_(engine), machines_(engine.model.routines) {}

Machine& Runner::machine_of(const Routine& routine, std::size_t capacity) {
  std::unique_ptr<Machine>& machine = machines_[routine.id];
  if (!machine) machine = std::make_unique<Machine>(routine.program, capacity, engine_.simd, engine_.world.seed);
  machine->read_globals(engine_.world.globals);
  return *machine;
}

const Machine& Runner::compute(const Routine& routine, const Tile& tile) {
  Machine& machine = machine_of(routine, tile_size);
  for (const Program::Input& input : routine.program.inputs)
    machine.bind(input, tile.population.columns[input.tag].from(tile.begin));
  tile_ = &tile;
  found_no_place_ = false;
  machine.run(tile.count, this);
  tile_ = nullptr;
  return machine;
}

bool Runner::passes(const Job& job, const Machine& machine, const Tile& tile) {
  bool passed = true;
  for (const Check& check : job.checks) {
    const Operand values = machine.output(check.output);
    for (auto at = engine_.kernels.first_outside(values, tile.count, check.range.low, check.range.high);
         at < tile.count; ++at) {
      if (values[at] >= check.range.low && values[at] <= check.range.high) continue;
      effects.report({job.species >= 0 ? tile.population.id(tile.begin + at) : nobody, job.species, &check, values[at],
                      found_no_place_});
      passed = false;
    }
  }
  return passed;
}

void Runner::serve_free_places(std::span<const Operand> args, std::span<double* const> results, std::size_t count) {
  const std::shared_ptr<const Space>& space = engine_.settings.space;
  const bool one_for_all = std::ranges::all_of(args, &Operand::is_uniform);
  std::optional<Vec> free;
  for (std::size_t at = 0; at < count; ++at) {
    const Vec point{args[0][at], args[1][at], args[2][at]};
    // There is no space yet while the first settings are worked out.
    if (at == 0 || !one_for_all) free = space ? free_places_.find(space, point, args[3][at]) : point;
    found_no_place_ |= !free;
    for (int axis = 0; axis < 3; ++axis) results[axis][at] = free ? (*free)[axis] : not_a_number;
  }
}

void Runner::serve_geometry(Service service, std::span<const Operand> args, std::span<double* const> results,
                            std::size_t count) const {
  const Space& space = engine_.space();
  for (std::size_t at = 0; at < count; ++at) {
    const Vec point{args[0][at], args[1][at], args[2][at]};
    const Vec path{args[3][at], args[4][at], args[5][at]};
    const bool usable = is_finite(point) && is_finite(path) && path != Vec{};
    if (service == Service::in_sight) {
      results[0][at] = !usable || space.is_in_sight(point, path) ? 1 : 0;
      continue;
    }
    const Hit hit = (usable ? space.first_surface(point, path) : std::nullopt).value_or(Hit{1});
    results[0][at] = hit.at;
    for (int axis = 0; axis < 3; ++axis) results[1 + axis][at] = hit.normal[axis];
  }
}

void Runner::serve(Request request, std::span<const Operand> args, std::span<double* const> results,
                   std::size_t count) {
  const Surroundings& around = engine_.surroundings;
  double* const first = results[0];
  switch (const auto service = static_cast<Service>(request.kind)) {
    case Service::scan:
      return scan(engine_.model.scans[request.index], args, results);
    case Service::inner_scan:
      return scan_for_pairs(engine_.model.scans[request.index], args, results, count);
    case Service::free_place:
      return serve_free_places(args, results, count);
    case Service::own_handle:
      for (std::size_t at = 0; at < count; ++at)
        first[at] = static_cast<double>(around.first_handle[tile_->species] + tile_->begin + at);
      return;
    case Service::fetch: {
      const Buffer<double>& column = around.published[engine_.model.fetched[request.index]];
      const auto end = static_cast<double>(column.size());
      const Operand handles = args[0];
      for (std::size_t at = 0; at < count; ++at) {
        const double handle = handles[at];
        first[at] = handle >= 0 && handle < end ? column[static_cast<Handle>(handle)] : handle == 0 ? 0 : not_a_number;
      }
      return;
    }
    case Service::lookup:
      for (std::size_t at = 0; at < count; ++at)
        first[at] = std::isnan(args[0][at]) ? not_a_number : around.directory.find(args[0][at]);
      return;
    case Service::hear:
      return engine_.inbox.hear(static_cast<int>(request.index), *tile_, results, room_.found);
    case Service::claim:
      for (std::size_t at = 0; at < count; ++at) {
        const Claim& claim = engine_.claims[around.first_handle[tile_->species] + tile_->begin + at];
        first[at] = claim.prey;
        results[1][at] = claim.diet;
      }
      return;
    default:
      return serve_geometry(service, args, results, count);
  }
}

}  // namespace covey::detail
