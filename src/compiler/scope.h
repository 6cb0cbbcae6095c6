#pragma once

#include "compiler/ir_builder.h"
#include "compiler/needs.h"

namespace covey::detail {

/// An agent at one point of its turn or its birth: the columns that have changed so far.
struct AgentValues {
  int species = 0;
  ColumnValues changed;
  /// Differs wherever `changed` may. 0 is the start of a turn.
  int serial = 0;
  bool newborn = false;
  /// Of a newborn: the first column that has no value yet, if any, and the formulas that replace its variables' own.
  std::optional<ColumnId> unknown_from;
  std::map<std::string, FormulaPtr> first_values;
  /// Differs for the members that an aggregate over a species runs through; 0 for the agent outside.
  int member_serial = 0;
  /// The formula serves several species, so that a variable or state which this one lacks is no slip.
  bool shares_formula = false;
};

/// Whom `other` means: each neighbour in turn, or one agent's prey.
struct Neighbour {
  Typed agent;
  Vector offset;
  Scalar squared_distance;
  int serial = 0;
  /// Whom `other` meant outside the aggregate.
  const Neighbour* enclosing = nullptr;
  /// How its sense finds it.
  Finding finding;
  /// It stands in for the neighbours of all senses, in a `let` that is only checked.
  bool is_of_any_sense = false;
};

/// A sense, lowered once for all its aggregates.
struct Sense {
  std::string name;
  std::vector<int> of;
  bool self = false;
  Scalar radius, view_degrees;
  /// The mask of the pairs that pass the cone, the line of sight and `where`.
  Scalar passes;
  std::optional<Scalar> nearest;
  Neighbour neighbour;
  /// Of a sense by cells, whose radius is a number of cells.
  std::optional<Pattern> pattern;
};

/// A comprehension or a generator, while the formula of its passes is lowered.
struct Loop {
  std::string_view variable;
  /// Of the formula in which it is written.
  const CallFrame* frame = nullptr;
  Typed value;
  /// Whom `other` means, and the `AgentValues::member_serial`, where it gives the variable that value.
  const Neighbour* other = nullptr;
  int member_serial = 0;
  /// Absent in a loop over a sense.
  std::optional<Scalar> counter;
  const Loop* outer = nullptr;
};

/// Where a formula stands, which fixes what its names mean.
struct Scope {
  /// Absent in a formula about the world.
  AgentValues* agent = nullptr;
  const Neighbour* other = nullptr;
  /// The event of the rule, and the mask of the agents that have raised it themselves.
  std::optional<EventId> event;
  Scalar raised;
  /// No agents exist yet, and chance is drawn once for the run.
  bool before_agents = false;
  /// The obstacles rest on it, so `anywhere()` cannot keep out of them.
  bool before_obstacles = false;
  /// A starting position, which is drawn again if it falls in an obstacle.
  bool may_draw_again = false;
  /// A value of a `spawn` with a `count`, which is drawn anew for each newborn.
  bool for_each_sibling = false;

  FormulaPtr formula;
  Site site = 0;
  /// Inside a function: the call, and the scope in which it stands.
  const CallFrame* frame = nullptr;
  const Scope* caller = nullptr;
  /// The innermost, here or around a call that leads here.
  const Loop* loop = nullptr;

  std::optional<int> species() const { return agent != nullptr ? std::optional(agent->species) : std::nullopt; }
  int member_serial() const { return agent != nullptr ? agent->member_serial : 0; }
  ExprScope for_analysis() const { return {species(), frame}; }
  NameScope names() const { return for_analysis().names(); }
};

}  // namespace covey::detail
