#pragma once

#include <atomic>

#include "engine/event_log.h"
#include "engine/executor.h"
#include "engine/link_changes.h"

namespace covey::detail {

/// What agents have asked of the rest of the world during a turn. No agent sees any of it until it is applied.
struct Effects {
  explicit Effects(int threads)
      : mail(threads),
        multicasts(threads),
        writes(threads),
        deaths(threads),
        births(threads),
        birth_values(threads),
        gifts(threads),
        heaps(threads),
        heaped_cells(threads),
        entries(threads),
        links(threads) {}

  /// No two in one stage have the same target and column.
  struct Write {
    Handle target;
    ColumnId column;
    double value = 0;
  };
  struct Birth {
    Id parent = 0;
    const action::Spawn* spawn = nullptr;
    /// Where the spawn's values start in `birth_values`.
    int worker = 0;
    std::size_t first_value = 0;
  };

  struct Gift {
    Id giver = 0, recipient = 0;
    double amount = 0;
    Handle handle;
    ColumnId column;
    int rank = 0;
  };
  /// One amount for each of some cells. All that a column gets in the turn are the same, so their order is no matter.
  struct Heap {
    ColumnId column;
    double amount = 0;
    /// Where its cells end in its thread's `heaped_cells`. They begin where those of the heap before end.
    std::size_t end = 0;
  };
  /// An agent with `one_per_cell` would go to another cell, which is free.
  struct Entry {
    Handle agent;
    Space::Arrival arrival;
  };

  /// In order of the parent's id, and then as each parent asked for them.
  std::vector<Birth>& sorted_births(Workers& workers);

  PerWorker<Message> mail;
  /// Their hearers are given by handle.
  PerWorker<Multicast> multicasts;
  PerWorker<Write> writes;
  PerWorker<Handle> deaths;
  PerWorker<Birth> births;
  PerWorker<double> birth_values;
  /// All that the spawns with a `count` have asked for, and one of those. No more are kept than `run.max_agents`.
  std::atomic<double> counted_births = 0;
  std::atomic<const action::Spawn*> counting_spawn = nullptr;
  PerWorker<Gift> gifts;
  PerWorker<Heap> heaps;
  PerWorker<std::uint32_t> heaped_cells;
  PerWorker<Entry> entries;
  /// By thread, and then by kind.
  std::vector<std::vector<LinkRequests>> links;
  /// The new values of the cells' own columns, while others may still read the old.
  std::vector<Buffer<double>> cell_values;
  /// The column of each that is waiting. The rest are spare.
  std::vector<ColumnId> cell_columns;
};

/// The rows of a tile from `begin` up to but not including `end`: all of them, or one.
struct TileRows {
  std::size_t begin = 0, end = 0;
};

/// Turns the actions of some agents of a tile into effects and events. It must come before their stores.
void record_actions(const Plan& plan, const Behaviour& behaviour, const Sources& sources, const Results& results,
                    TileRows rows, const Kernels& kernels, Effects& effects, EventLog& log);

/// Hands the messages to the world, while the handles of their hearers still hold.
void post_mail(const Perception& perception, Effects& effects, World& world);
/// Nothing happens to a species that lacks the column.
void make_write(const Schema& schema, const Perception& perception, const Effects::Write& write, World& world);

/// Posts the messages, makes the writes and removes the dead. Births and gifts wait for the end of the turn.
void apply_effects(const Schema& schema, const Perception& perception, Effects& effects, World& world);

}  // namespace covey::detail
