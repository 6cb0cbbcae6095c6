#pragma once

#include "compiler/context.h"

// Lowers the parts of a scenario into jobs.
namespace covey::detail {

// assignments.cc

/// Refuses a variable that none of these species has.
const Schema::Variable& variable_to_set(const Symbols& symbols, std::span<const int> species, const Name& name);
/// The columns that a `set` or `set_other` gives one of these species, checked where `guard` holds.
ColumnValues lower_set(Context& context, JobId job, std::span<const int> species, const std::vector<Definition>& set,
                       const Scope& scope, Scalar guard);
/// Likewise for the keys of a `start`, a `spawn` or an edit. A zero heading gives `kept_heading`.
ColumnValues lower_agent_keys(Context& context, JobId job, int species, const AgentSpec& keys, const Scope& scope,
                              Scalar guard, const Vector& kept_heading);

// starting.cc

/// `own` holds keys that stand before those of the species' `start` and `vars`.
Start lower_start(Context& context, int species, const AgentSpec& own);

// rules.cc

/// Sense, decide and move.
void lower_acting(Context& context, int species, PerceptionId perception);
Eating lower_eating(Context& context, int species, PerceptionId perception);

// moving.cc

struct Move {
  Vector path;
  /// No key of a move applies, so that an agent at rest stays there.
  bool coasts = false;
};
/// `agent` is as its rules have left it, and gets its new heading and speed.
Move lower_move(Context& context, JobId job, AgentValues& agent, Scalar alive);

// schedule.cc

ScheduleEntry lower_schedule_entry(Context& context, const AtSpec& at);

// inspection.cc

/// This also checks the senses and `let`s that nothing uses.
Inspecting lower_inspecting(Context& context, int species);

}  // namespace covey::detail
