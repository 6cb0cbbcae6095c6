#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "covey/event.h"
#include "engine/free_place.h"
#include "engine/pairs.h"

namespace covey::detail {

class Engine;
class Runner;

/// Consecutive agents of one species, in the hands of one thread.
struct Tile {
  Runner& runner;
  int species;
  Population& population;
  std::size_t begin, count;
};

/// A value out of range.
struct Fault {
  Id id = nobody;
  int species = 0;
  /// Absent where a move went out of all bounds.
  const Check* check = nullptr;
  double value = 0;
  /// `anywhere()` found no place for this agent or one beside it, and gave NaN.
  bool found_no_place = false;
};

/// What the agents that one thread ran have done to the rest of the world. Merged in order of id, then of `rank`.
struct Effects {
  struct Happening {
    int rank = 0;
    Event event;
  };
  struct Birth {
    Id parent = 0;
    const Action* action = nullptr;
    /// Where the values of the action's stores start in `values`.
    std::size_t first = 0;
    const Effects* effects = nullptr;
  };
  struct Write {
    Handle handle = 0;
    int column = 0;
    double value = 0;
  };

  std::vector<Happening> events;
  std::vector<Message> mail;
  std::vector<Birth> births;
  std::vector<double> values;
  std::vector<Handle> deaths;
  std::vector<Write> writes;
  std::optional<Fault> fault;

  void report(const Fault& found) {
    if (!fault || found.id < fault->id) fault = found;
  }
};

/// One thread's means of running programs.
class alignas(64) Runner final : public Host {
 public:
  explicit Runner(Engine& engine);

  /// Runs a program on a tile. The outputs last until this runner runs the same program again.
  const Machine& compute(const Routine& routine, const Tile& tile);
  /// Reports to `effects` any value that a check refuses, and says whether there was none.
  bool passes(const Job& job, const Machine& machine, const Tile& tile);
  /// Lets go of a program's registers.
  void forget(const Routine& routine) { machines_[routine.id].reset(); }

  Effects effects;
  /// What the `list` aggregates of the last tile found.
  std::vector<std::vector<Pair>> lists;

 private:
  struct ScanRoom {
    Route route;
    PairRows rows;
    std::vector<Target> targets;
    PairInputs inputs;
    Buffer<double> records;
    std::vector<Tree::Found> found;
    std::array<Tree::Indexes, Tree::most_together> nearest;
    std::vector<Tree::Indexes> chosen;
  };

  void serve(Request request, std::span<const Operand> args, std::span<double* const> results,
             std::size_t count) override;
  Machine& machine_of(const Routine& routine, std::size_t capacity);
  void serve_free_places(std::span<const Operand> args, std::span<double* const> results, std::size_t count);
  void serve_geometry(Service service, std::span<const Operand> args, std::span<double* const> results,
                      std::size_t count) const;

  // scan.cc
  void scan(const Scan& scan, std::span<const Operand> args, std::span<double* const> results);
  void scan_for_pairs(const Scan& scan, std::span<const Operand> args, std::span<double* const> results,
                      std::size_t count);
  void scan_sums(const Scan& scan, Searchers searchers, Operand second_radius, std::span<double* const> results);
  Machine& bind_pairs(const Searchers& searchers, const Scan::Pairs& plan, std::span<const Operand> args);
  Searchers searchers_of(Operand radius) const;
  PairWork begin_pairs(const Searchers& searchers, const Scan::Pairs& plan, std::span<const Operand> args,
                       std::span<double* const> results);
  void flush(const PairWork& work);
  template <class Neighbours>
  void reduce_lists(const PairWork& work, const Neighbours& neighbours);
  void scan_nearest(const Scan& scan, const Searchers& searchers, std::span<const Operand> args,
                    std::span<double* const> results);
  template <class Most>
  std::span<const Tree::Indexes> find_nearest(const Scan& scan, const Searchers& searchers, std::size_t first,
                                              std::size_t count, const Most& most);

  Engine& engine_;
  const Tile* tile_ = nullptr;
  std::vector<std::unique_ptr<Machine>> machines_;
  ScanRoom room_;
  /// Runs the scans that this one's programs over pairs ask for.
  std::unique_ptr<Runner> inner_;
  FreePlaceFinder free_places_;
  bool found_no_place_ = false;
};

}  // namespace covey::detail
