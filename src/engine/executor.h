#pragma once

#include <memory>
#include <vector>

#include "base/host.h"
#include "engine/interpreter.h"

namespace covey::detail {

/// What a program gave for a tile. It lasts until the same thread runs the same program again.
struct Results {
  Tile tile;
  const Machine& machine;
  Interpreter& interpreter;
  /// The thread, from 0, for those who keep something for each.
  int worker = 0;

  Operand operator[](OutputId id) const { return machine.output(id.number()); }
  Value value(Output output, std::size_t row, int dimensions) const;
  /// Of a job for the world.
  std::vector<Value> values(const WorldValues& wanted, int dimensions) const;
  /// The numbers of a list, which are all NaN if there is none.
  std::vector<double> list(OutputId output, std::size_t row, std::size_t size) const;
  /// Writes the job's stores to the agents' own columns.
  void store(const Job& job, Population& population) const;
};

/// Runs a plan's programs on tiles, with one interpreter for each thread. It holds nothing of any world.
class Executor {
 public:
  Executor(const Plan& plan, int threads, Simd simd);

  Simd simd() const { return simd_; }
  const Kernels& kernels() const { return kernels_; }
  Workers& workers() { return workers_; }
  int threads() const { return workers_.threads(); }

  /// Runs a program on one tile, on this thread.
  Results compute(const Routine& routine, const Sources& sources, const Tile& tile, int worker = 0) {
    Interpreter& interpreter = *interpreters_[worker];
    return {tile, interpreter.run(routine, sources, tile), interpreter, worker};
  }

  /// Runs a program on the tiles that `wanted` accepts, and hands the results of each to `consume`, on any thread.
  template <class Consume, class Wanted>
  void compute_all(const Routine& routine, const Sources& sources, int species, const Population& population,
                   const Consume& consume, const Wanted& wanted) {
    const std::size_t count = population.count();
    const std::size_t tiles = (count + tile_size - 1) / tile_size;
    const bool timed = tiles > 1 && threads() > 1 && !workers_.shares(count);
    const bool share = !timed || worth_sharing_[routine.id.number()];
    const auto began = timed ? host::microseconds() : 0;
    workers_.for_each(tiles, share, [&](std::size_t index, int worker) {
      const Tile tile{&population, species, Slot(index * tile_size), std::min(tile_size, count - index * tile_size)};
      if (wanted(tile)) consume(compute(routine, sources, tile, worker));
    });
    // Waking a thread costs tens of microseconds. No result depends on this choice.
    if (timed) worth_sharing_[routine.id.number()] = host::microseconds() - began > (share ? 60 : 150);
  }

  template <class Consume>
  void compute_all(const Routine& routine, const Sources& sources, int species, const Population& population,
                   const Consume& consume) {
    compute_all(routine, sources, species, population, consume, [](const Tile&) { return true; });
  }

  /// As `compute_all`, but a tile that fails one of the job's checks is not consumed. `raise_fault` must follow.
  template <class Consume, class... Wanted>
  void run(const Job& job, const Sources& sources, const Population& population, const Consume& consume,
           const Wanted&... wanted) {
    const auto if_passed = [&](const Results& results) {
      if (results.interpreter.passes(job, results.machine, sources, results.tile)) consume(results);
    };
    compute_all(job.routine, sources, job.domain.species, population, if_passed, wanted...);
  }

  /// Runs a job for the world, with the global reductions as they stand. Throws `InputError` if a check fails.
  Results evaluate(JobId job, const World& world, const Perception* perception = nullptr);
  std::vector<Value> evaluate(const WorldValues& values, const World& world, const Perception* perception = nullptr);

  /// Throws, as `InputError`, the fault of the lowest id that any thread has found.
  void raise_fault();
  /// The same for the fault of an interpreter that is not the executor's own.
  void raise_fault(Interpreter& interpreter) const;
  /// Lets go of a program's registers.
  void forget(const Routine& routine);

 private:
  const Plan& plan_;
  Simd simd_;
  const Kernels& kernels_;
  Workers workers_;
  std::vector<std::unique_ptr<Interpreter>> interpreters_;
  /// For each routine, whether its last run was long enough to share among threads.
  std::vector<bool> worth_sharing_;
};

/// Gives each column that the job stores its own values, so that threads can then write them at once.
void prepare_stores(const Job& job, Population& population);

}  // namespace covey::detail
