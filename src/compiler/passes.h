#pragma once

#include "compiler/compile.h"
#include "compiler/ir.h"
#include "compiler/symbols.h"

// The compiler's passes, in the order in which `compile` runs them. The first two throw `InputError`.
namespace covey::detail {

/// Declares every name, infers the types of parameters, variables and events, and gives them columns.
Symbols bind(const Spec& spec);
/// The part of `bind` that refuses names that clash or that no formula could write, and functions that call themselves.
void check_names(const Spec& spec);

/// Writes out `let`s and functions, checks types, and turns each formula into terms.
Ir lower(const Symbols& symbols);

/// Removes the stores that change nothing, and those to columns that no formula reads.
Ir drop_idle_stores(Ir ir);

/// Gives each job a check for every required term, guarded by that term's demand.
Ir check_requirements(Ir ir);

/// What the public API tells of a scenario.
Description describe(const Symbols& symbols, const Ir& ir);

/// Adds to lowering's warnings those about states, events, names and planned changes that can have no effect.
Findings lint(const Symbols& symbols, const Ir& ir);

/// Groups aggregates into searches, chooses their kernels, builds the programs and lists the stages of a step.
Plan make_plan(Ir ir);

}  // namespace covey::detail
