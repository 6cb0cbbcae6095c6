#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/choices.h"
#include "base/random.h"
#include "formula/parser.h"
#include "scenario/document.h"

// A scenario as it was written, with every key known and of the right form. Its formulas are parsed but not yet typed.
namespace covey::detail {

struct Name {
  std::string text;
  SourceSpan span;
};

struct Formula {
  Expr expr;
  /// Such as `species.bug.move.speed`.
  std::string key;
  Site site = 0;
  std::string text;
};
/// Empty where the key is absent.
using FormulaPtr = std::shared_ptr<const Formula>;

struct Definition {
  Name name;
  FormulaPtr formula;
};

struct ParameterSpec {
  Name name;
  FormulaPtr formula, min, max, step;
  std::vector<FormulaPtr> choices;
  std::string about;
};

struct FunctionSpec {
  Name name;
  std::vector<std::string> arguments;
  FormulaPtr formula;
  bool built_in = false;
};

struct ObstacleSpec {
  Obstacle::Kind kind = Obstacle::Kind::ball;
  std::vector<FormulaPtr> points;
  FormulaPtr radius;
  bool opaque = false;
};

struct SenseSpec {
  Name name;
  /// Indices in `Spec::species`, ascending.
  std::vector<int> of;
  FormulaPtr radius, view_degrees, where, nearest;
  bool self = false;
  /// In place of `radius`.
  FormulaPtr cells;
  Pattern pattern = Pattern::square;
  Neighbours among = Neighbours::near;
  /// Of a sense by links: the index in `Spec::links`.
  int link = 0;
  /// Its `of` names the walls too.
  bool walls = false;
};

struct MoveSpec {
  FormulaPtr heading, speed, velocity, acceleration;
  FormulaPtr max_turn_degrees, max_speed_change, min_speed, max_speed, drift;
};

struct StateSpec {
  Name name;
  /// Innermost first.
  std::vector<std::string> groups;
  std::string color;
  /// With all that it inherits.
  MoveSpec move;

  bool is_called(const std::string& state_or_group) const;
};

/// The keys of `start`, and of whatever else gives an agent its values.
struct AgentSpec {
  FormulaPtr position, heading, speed, velocity, size;
  /// A state's name, or a choice among names with `if` and `else`.
  FormulaPtr state;
  std::vector<Definition> vars;
};

/// The text of a `say`. Its formula's `args` are the values to fill in, each after the text of the same index.
struct SaySpec {
  FormulaPtr formula;
  std::vector<std::string> texts, formats;
};

struct SendSpec {
  Name event;
  /// `all`, a species, a sense, or a formula for an agent.
  FormulaPtr to, value;
};

struct SpawnSpec {
  int species = 0;
  AgentSpec agent;
  bool inherit = false;
  SourceSpan span;
  FormulaPtr count;
};

struct AddSpec {
  /// A sense, or a formula for an agent or a cell.
  FormulaPtr to;
  std::vector<Definition> vars;
};

/// A `link` or an `unlink`.
struct LinkingSpec {
  /// The index in `Spec::links`.
  int by = 0;
  /// A sense, or a formula for an agent.
  FormulaPtr to;
  std::vector<Definition> vars;
  SourceSpan span;
};

struct RuleSpec {
  std::vector<Name> in;
  std::optional<Name> event;
  FormulaPtr condition;
  std::vector<Definition> set;
  /// As `AgentSpec::state`.
  FormulaPtr go_to;
  std::vector<Name> raise;
  std::vector<SendSpec> send;
  SaySpec say;
  std::vector<SpawnSpec> spawn;
  bool die = false;
  FormulaPtr jump;
  std::vector<AddSpec> add;
  /// The pass in which it runs; no text for the species' own turn.
  Name pass;
  std::vector<LinkingSpec> link, unlink;
};

struct DietSpec {
  std::vector<Name> in;
  FormulaPtr condition;
  SenseSpec prey;
  Pick pick = Pick::nearest;
  FormulaPtr chance;
  std::vector<Definition> set, set_other;
  FormulaPtr go_to, go_to_other;
  SaySpec say;
  bool kill = true;
};

/// An entry of `load`.
struct LoadSpec {
  Name variable;
  /// One for a number; one for each axis of a vector.
  std::vector<Name> files;
  /// `vars` has the variable too, and gives its value where a map has no data.
  bool has_fallback = false;
};

struct LookSpec {
  /// All but its `type`.
  LookInfo info;
  FormulaPtr condition, by, arrows;
  /// Both or neither.
  FormulaPtr range_start, range_end;
};

struct SpeciesSpec {
  Name name;
  FormulaPtr count;
  std::string color;
  /// With the defaults of `position` and `heading` filled in.
  AgentSpec start;
  std::vector<SenseSpec> senses;
  std::vector<Definition> lets;
  MoveSpec move;
  std::vector<StateSpec> states;
  std::vector<RuleSpec> rules;
  std::vector<DietSpec> diets;
  std::vector<LoadSpec> loads;
  /// The side of a cell, in the species of cells.
  FormulaPtr grid;
  bool random_order = false, one_per_cell = false;
  /// It has `one_per_cell` and no `start.position`, so its agents start in cells that are drawn from the free ones.
  bool scatters = false;
  std::vector<LookSpec> looks;
  bool has_own_color = false;
};

/// A species' own turn, or one of its passes.
struct PartSpec {
  int species = 0;
  /// Empty for the species' own turn.
  std::string pass;

  friend auto operator<=>(const PartSpec&, const PartSpec&) = default;
};
/// Those that act together, in the order of their species.
using TurnSpec = std::vector<PartSpec>;

/// An entry of `run.setup`.
struct SetupSpec {
  TurnSpec turn;
  FormulaPtr until, at_most;
  SourceSpan span;
};

/// The `add`, `remove` or `change` of an `[[at]]` entry.
struct EditSpec {
  std::vector<int> species;
  FormulaPtr count, where;
  AgentSpec agent;
  SourceSpan span;
};

struct AtSpec {
  FormulaPtr step, time, every;
  std::vector<Definition> set;
  std::vector<EditSpec> remove, change, add, hold;
};

/// A kind of link.
struct LinkSpec {
  Name name;
  /// The species at its two ends, which may be the same.
  int from = 0, to = 0;
  bool directed = false;
  std::vector<Definition> vars;
  /// The name of an edge list.
  std::optional<Name> load;
  /// `#rrggbb`, or empty.
  std::string color;
  bool shown = true;
};

struct Spec {
  std::string title, about, subject;
  std::vector<ParameterSpec> parameters;
  Shape shape = Shape::rectangle;
  /// Along each axis. In 2D the third is the same as the first.
  std::array<Edges, 3> edges{};
  FormulaPtr size;
  std::vector<ObstacleSpec> obstacles;
  FormulaPtr steps, dt, seed, until, max_agents;
  /// A seed written as an integer, with all its bits.
  std::optional<std::uint64_t> exact_seed;
  std::vector<TurnSpec> turns;
  std::vector<SetupSpec> setup;
  std::vector<Definition> measures;
  std::vector<FunctionSpec> functions;
  std::vector<SpeciesSpec> species;
  /// The species of cells.
  std::optional<int> grid;
  std::vector<AtSpec> schedule;
  std::vector<LinkSpec> links;

  bool wraps(int axis) const { return edges[axis] == Edges::wrap; }
  bool has_edges(Edges kind) const { return edges[0] == kind || edges[1] == kind || edges[2] == kind; }
  int dimensions() const { return Geometry{.shape = shape}.dimensions(); }
};

/// The names in a choice among states, such as `a if c else b`.
std::vector<Name> states_in(const FormulaPtr& choice);

/// Throws `InputError`.
Spec read_spec(const Node& document);

/// The `[functions]` table of a document.
std::vector<FunctionSpec> read_functions(const Node& document);

}  // namespace covey::detail
