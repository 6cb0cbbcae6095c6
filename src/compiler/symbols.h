#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plan/schema.h"
#include "scenario/spec.h"

namespace covey::detail {

/// The names that every scenario has, other than an agent's fields.
enum class BuiltInName : std::uint8_t {
  pi,
  inf,
  dt,
  step,
  time,
  center,
  self,
  nobody,
  other,
  offset,
  distance,
  toward,
  world_size,
  settled
};

struct BuiltInValue {
  BuiltInName which;
  std::string_view name;
  Type type;
  /// One sentence of plain text, which the editor shows.
  std::string_view about;
  /// It means something only in a formula about a pair.
  bool of_pair = false;
  /// A scenario cannot take the name. No new name is reserved: a scenario's own hides it.
  bool reserved = true;
};
std::span<const BuiltInValue> built_in_values();

struct BuiltInField {
  std::string_view name;
  Type type;
  std::string_view about;
};

/// The fields that formulas can read of every agent.
std::span<const BuiltInField> built_in_fields();
/// More such fields. They are not reserved: a scenario's own names hide them.
std::span<const BuiltInField> unreserved_fields();
std::vector<std::string> field_names();

/// What a name in a formula refers to.
struct Symbol {
  enum class Kind : std::uint8_t {
    unknown,
    argument,  // of the function in which it stands
    let,       // these three are of the species in which it stands
    variable,
    sense,
    parameter,
    measure,
    species,
    link,      // a kind of link
    built_in,  // one of `built_in_values`
    field,     // one of `built_in_fields`, or a variable that only other species have
  };

  Kind kind = Kind::unknown;
  /// In the list that holds its definition, unless it is a field.
  std::size_t index = 0;
};

/// Where a name stands, as far as that decides what it refers to.
struct NameScope {
  /// Absent in a formula about the world.
  std::optional<int> species;
  const FunctionSpec* function = nullptr;

  /// A scenario's own names do not reach into the steering rules.
  bool sees_scenario() const { return function == nullptr || !function->built_in; }
};

/// The result of `bind`: what each name means, the type of all that is stored, and where it is stored.
struct Symbols {
  using Names = std::map<std::string, Symbol, std::less<>>;

  const Spec& spec;
  Schema schema;
  Names world_names;
  std::vector<Names> species_names;
  std::map<std::string, VariableId, std::less<>> variables;
  std::map<std::string, EventId, std::less<>> events;
  /// For each parameter: the obstacles rest on it, so its `anywhere()` cannot keep out of them.
  std::vector<bool> shapes_obstacles;

  Symbol resolve(std::string_view name, const NameScope& scope) const;
  /// Whether the name is `event`, in the sense of `event.sender`.
  bool names_event(std::string_view name, const NameScope& scope) const;
  /// Whether the expression is `link`, in the sense of `link.weight`.
  bool names_link(const Expr& expr, const NameScope& scope) const;
  /// By the first kind of link that has the variable.
  Type link_variable_type(std::string_view name) const;
  /// A function of the scenario's own or of the steering rules.
  const FunctionSpec* function_named(std::string_view name, const NameScope& scope) const;
  std::optional<int> species_named(std::string_view name) const;
  /// The index of a species' `let`, variable or sense.
  std::optional<std::size_t> find(int species, Symbol::Kind kind, std::string_view name) const;
  bool has_variable(int species, std::string_view name) const {
    return find(species, Symbol::Kind::variable, name).has_value();
  }
  const Schema::Variable* variable(std::string_view name) const;
  /// The type of a built-in field or a variable.
  std::optional<Type> field_type(std::string_view name) const;
  /// The number of a state, or of the first in a group. Throws `InputError`.
  int state_number(int species, const Name& state) const;
  /// Those that a misspelt name might mean.
  std::vector<std::string> names_in(const NameScope& scope) const;
};

/// A species' states and groups.
std::vector<std::string> state_names(const SpeciesSpec& species);

/// The states that a diet's `goto_other` can give the species `prey`, whose number is `index`.
std::vector<Name> states_of_prey(const DietSpec& diet, const SpeciesSpec& prey, int index);

std::string to_text(const Symbols& symbols);

}  // namespace covey::detail
