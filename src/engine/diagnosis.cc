// How an interpreter finds the value to blame, once a row has failed a job's checks.

#include <algorithm>
#include <cmath>

#include "engine/interpreter.h"

namespace covey::detail {

const Machine& Interpreter::run_probing(const Job& job, const Sources& sources, const Tile& tile, IndexProbe& probe) {
  list_memory_->set_probe(&probe);
  const Machine& machine = run(job.diagnosis, sources, tile);
  list_memory_->set_probe(nullptr);
  return machine;
}

/// The output is a number once all suspects are forgiven. The first that cannot be left unforgiven is to blame.
std::optional<BadIndex> Interpreter::index_to_blame(const Job& job, const Sources& sources, const Tile& tile,
                                                    const std::set<BadIndex>& suspects, OutputId output,
                                                    std::size_t row) {
  const auto found = std::ranges::partition_point(suspects, [&](const BadIndex& last) {
    IndexProbe probe{.last_unforgiven = last};
    return !std::isnan(run_probing(job, sources, tile, probe).output(output.number())[row]);
  });
  return found != suspects.end() ? std::optional(*found) : std::nullopt;
}

bool Interpreter::passes(const Job& job, const Machine& machine, const Sources& sources, const Tile& tile) {
  if (is_sound(job, machine, tile)) return true;
  struct Failure {
    Fault fault;
    std::size_t row = 0;
  };
  std::vector<Failure> failures;
  const Machine& diagnosis = run(job.diagnosis, sources, tile);
  for (const Check& check : job.checks) {
    const Operand values = diagnosis.output(check.output.number());
    for (auto row = kernels_.first_outside(values, tile.count, check.range.low, check.range.high); row < tile.count;
         ++row) {
      if (!check.range.holds(values[row]))
        failures.push_back(
            {{job.domain.is_world() ? nobody : tile.id(row), tile.species, &check, values[row], found_no_point_}, row});
    }
  }
  IndexProbe forgiving;
  if (!plan_.indexings.empty()) run_probing(job, sources, tile, forgiving);
  const auto is_of_index = [&](const Failure& each) {
    return std::isnan(each.fault.value) && !std::isnan(diagnosis.output(each.fault.check->output.number())[each.row]);
  };
  const std::size_t excused = std::erase_if(
      failures, [&](const Failure& each) { return each.fault.check->range.allows_nan && !is_of_index(each); });
  if (failures.empty()) return excused > 0;
  Failure& first = *std::ranges::min_element(failures, {}, [](const Failure& each) { return each.fault.id; });
  if (is_of_index(first))
    first.fault.bad_index = index_to_blame(job, sources, tile, forgiving.met, first.fault.check->output, first.row);
  report(first.fault);
  return false;
}

}  // namespace covey::detail
