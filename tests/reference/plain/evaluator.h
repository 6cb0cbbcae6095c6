#pragma once

#include <optional>
#include <tuple>

#include "world.h"

namespace covey::plain {

using detail::Expr;
using detail::FormulaPtr;

/// The world as it stood at one moment, which is what senses and other agents' fields show. Its agents must not change
/// while it is in use.
struct Moment {
  const World& world;
  const Agents& agents;
  const Network& links;
  mutable std::map<std::pair<Id, const detail::SenseSpec*>, std::vector<const Agent*>> sensed;
  /// The walls as each agent meets them.
  mutable std::map<Id, std::vector<Agent>> walls;
  /// The cells that are not free, once they have been asked for.
  mutable std::optional<std::vector<Id>> taken;

  /// Aggregates by call and agent. Without this, one inside another would be worked out again for each neighbour.
  mutable std::map<std::tuple<const Expr*, detail::Site, Id>, Value> aggregates;
  /// Counts the reads of a pair within an argument. An aggregate that makes one may differ from pair to pair.
  mutable long pairs_in_arguments = 0;

  explicit Moment(const World& of) : world(of), agents(of.agents), links(of.links) {}
  Moment(const World& of, const Agents& as_they_were) : world(of), agents(as_they_were), links(of.links) {}
  Moment(const World& of, const Agents& as_they_were, const Network& linked)
      : world(of), agents(as_they_were), links(linked) {}
  const Agent* find(Id id) const;
  const std::vector<const Agent*>& neighbours(Id id, const detail::SenseSpec& sense) const;
  const std::vector<Agent>& walls_around(const Agent& self) const;
  Vec offset(const Agent& from, const Agent& to) const;
};

/// A loop in one of its passes.
struct Pass {
  std::string_view variable;
  Value value;
  /// What tells its draws from those of the other passes.
  std::int64_t number = 0;
  bool over_sense = false;
  /// Its neighbour is the present `other`, which tells them apart already.
  bool gave_other = false;
};

/// The lists that `let`s, parameters and measures gave in the course of one formula, by the formula and who met whom.
/// Without this, a list would be worked out again for each item that is read.
using KnownLists = std::map<std::tuple<const detail::Formula*, const Agent*, const Agent*>, Value>;

/// Works out formulas from one point of view. A number is a vector along x, so a zero serves for either.
struct Evaluator {
  const Moment& moment;
  const Agent* self = nullptr;
  const Agent* other = nullptr;
  const Message* heard = nullptr;

  /// Inside a function: its definition, the call, and where the call stood.
  const detail::FunctionSpec* function = nullptr;
  const Expr* call = nullptr;
  const Evaluator* caller = nullptr;
  detail::Site site = 0;
  /// The `other`, or the sibling, that tells this formula's draws apart. A `let` has none, wherever it is used.
  Id drawn_for = nobody;
  bool in_argument = false;
  /// Its draws are the same in every step.
  bool draws_once = false;
  /// The link to `other`.
  const Values* link = nullptr;
  /// The outermost first.
  std::vector<Pass> loops;
  KnownLists* known_lists = nullptr;

  Value operator()(const FormulaPtr& formula) const;
  /// As a parameter is.
  Value once(const FormulaPtr& formula) const;
  double number(const FormulaPtr& formula, double absent) const { return formula ? (*this)(formula).number() : absent; }
  bool holds(const FormulaPtr& formula) const { return number(formula, 1) != 0; }
  Evaluator meeting(const Agent& neighbour, const detail::SenseSpec* sense = nullptr) const;
  const detail::SpeciesSpec& species() const { return world().spec->species[self->species]; }
  const detail::SenseSpec* sense_named(std::string_view name) const;
  int species_named(std::string_view name) const;
  const World& world() const { return moment.world; }
  int dimensions() const { return world().geometry.dimensions(); }
  /// A living agent, a cell or a wall.
  const Agent* find(Id id) const;
  /// The same, for what is worked out over a whole species.
  Evaluator at_outset() const;
  /// A point itself, or where an agent stands.
  std::optional<Vec> place_of(const Value& value) const;

  Value value(const Expr& expr) const;
  Value named(const std::string& name) const;
  /// What the formula of a name gives from the point of view `there`.
  Value defined(const FormulaPtr& formula, Evaluator there) const;
  Value field(const Agent* agent, const std::string& name) const;
  Value called(const Expr& expr) const;
  /// The name that an argument stands for, through any functions that passed it on. Empty if it is no name.
  const std::string& name_in(const Expr& argument) const;

  std::optional<Value> aggregate(const Expr& expr) const;
  /// `sense` is null for a species.
  Value reduced(const Expr& expr, const std::vector<const Agent*>& group, const detail::SenseSpec* sense) const;
  Value comprehension(const Expr& expr) const;
  std::optional<Value> generated(const Expr& expr) const;
  std::optional<Value> list_function(const std::string& name, const std::vector<Value>& args) const;
  std::optional<Value> link_function(const Expr& expr) const;
  std::optional<Value> group_measure(const Expr& expr) const;
  Value measured(const Expr& expr) const;
  double draw(detail::Site at) const;
  std::optional<Value> steering(const std::string& name, const std::vector<Value>& args) const;
  std::optional<Value> drawn(const Expr& expr, const std::vector<Value>& args) const;
  std::optional<Value> spatial(const std::string& name, const std::vector<Value>& args) const;
  std::optional<Value> cell_function(const Expr& expr) const;
  Value mathematical(const std::string& name, const std::vector<Value>& args) const;
};

/// The sum or the mean of numbers, of vectors, or of lists item by item.
Value summed(const World& world, const Items& terms, bool as_mean);

/// The unit vector a quarter turn anticlockwise about z, or about x for one along z.
Vec left_of(Vec ahead);

/// The unit vector that is `most` radians from `from` on the way to `to`, or `to`. Both have length 1.
Vec turned(const World& world, Vec from, Vec to, double most);

}  // namespace covey::plain
