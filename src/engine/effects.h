#pragma once

#include "engine/event_log.h"
#include "engine/executor.h"

namespace covey::detail {

/// What agents have asked of the rest of the world during a turn. No agent sees any of it until it is applied.
struct Effects {
  explicit Effects(int threads)
      : mail(threads), multicasts(threads), writes(threads), deaths(threads), births(threads), birth_values(threads) {}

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

  PerWorker<Message> mail;
  /// Their hearers are given by handle.
  PerWorker<Multicast> multicasts;
  PerWorker<Write> writes;
  PerWorker<Handle> deaths;
  PerWorker<Birth> births;
  PerWorker<double> birth_values;
};

/// Turns the actions of one tile into effects and events. It must come before the tile's stores.
void record_actions(const Schema& schema, const Behaviour& behaviour, const Sources& sources, const Results& results,
                    const Kernels& kernels, Effects& effects, EventLog& log);

/// Posts the messages, makes the writes and removes the dead. Births wait for `give_birth`.
void apply_effects(const Schema& schema, const Perception& perception, Effects& effects, World& world);

}  // namespace covey::detail
