#pragma once

#include "model/compiler.h"

// The parts of `compile`, each in a file of its own.
namespace covey::detail {

/// Refuses names that clash or that no formula could write, and functions that call themselves.
void check_names(const Spec& spec);

/// `own` holds keys that stand before those of the species' `start` and `vars`.
Start compile_start(Compiler& compiler, int species, const AgentSpec& own);

/// Refuses a variable that none of these species has.
const Variable& variable_to_set(Compiler& compiler, std::span<const int> species, const Name& name);

/// The columns that `assignments` set in one of these species, and their values, checked where `guard` holds.
std::map<int, Scalar> assigned(Compiler& compiler, int job, std::span<const int> species,
                               const std::vector<Definition>& assignments, const Scope& scope, Scalar guard);

/// The columns that `keys` give an agent of `species`, and their values. A zero heading gives `kept_heading`.
std::map<int, Scalar> given_values(Compiler& compiler, int job, int species, const AgentSpec& keys, const Scope& scope,
                                   Scalar guard, const Vector& kept_heading);

/// Sense, decide and move.
void compile_acting(Compiler& compiler, int species, int stage);
void compile_eating(Compiler& compiler, int species, int stage);
/// Adds the move to the acting job. `moment` is the agent after its rules.
void compile_move(Compiler& compiler, Moment& moment, Scalar alive);

void compile_schedule(Compiler& compiler);
/// What `inspect` and `traits` show. This also checks the senses and `let`s that nothing uses.
void compile_inspection(Compiler& compiler, int species);

/// Turns the drafts into programs, and works out what each stage needs.
void plan(Compiler& compiler);

/// The model's public descriptions.
void describe(Compiler& compiler);
/// Warns of states, events, names and planned changes that can have no effect.
void warn_of_idle_parts(Compiler& compiler);
std::string diagram(const Model& model, int species);
std::string diagram(const Model& model);

}  // namespace covey::detail
