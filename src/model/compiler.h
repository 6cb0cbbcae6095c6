#pragma once

#include <bitset>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "base/limits.h"
#include "formula/algebra.h"
#include "model/foresight.h"
#include "model/model.h"

namespace covey::detail {

/// The species that an agent may be of. The last bit stands for all that any variable or message may hold, which are
/// known only at the end.
using SpeciesSet = std::bitset<limits::species + 1>;
inline constexpr std::size_t any_stored = limits::species;

/// The terms that compute a formula's value.
struct Typed {
  enum class Who : std::uint8_t { anyone, self, other };

  Type type = Type::number;
  /// A number, a truth value or an agent's id is the first part.
  Vector parts;
  /// Of an agent.
  Scalar handle;
  SpeciesSet may_be;
  Who who = Who::anyone;

  Scalar scalar() const { return parts.parts[0]; }
  int width() const { return type == Type::vector ? parts.dimensions : 1; }
};
inline Typed typed(Scalar value, Type type = Type::number) { return {type, {{value}, 1}}; }
inline Typed typed(const Vector& value) { return {Type::vector, value}; }
inline Typed truth(Scalar value) { return typed(value, Type::truth); }
std::string_view described(Type type);

/// An agent at one point of its turn or its birth: the columns that have changed so far.
struct Moment {
  int species = 0;
  std::map<int, Scalar> changed;
  /// Differs wherever `changed` may. 0 is the start of a turn.
  int serial = 0;
  bool newborn = false;
  /// Of a newborn: the first column that has no value yet, and the formulas of its variables.
  int unknown_from = std::numeric_limits<int>::max();
  std::map<std::string, FormulaPtr> first_values;
  /// Differs for the members that an aggregate over a species runs through; 0 for the agent outside.
  int survey = 0;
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
};

struct CallFrame;

/// Where a formula stands, which fixes what its names mean.
struct Scope {
  FormulaPtr formula;
  Site site = 0;
  /// Absent in a world formula.
  Moment* moment = nullptr;
  const Neighbour* other = nullptr;
  /// The event of the rule, and whether the agent has raised it itself.
  int event = -1;
  Scalar raised;
  const CallFrame* frame = nullptr;
  /// No agents exist yet.
  bool before_agents = false;
  /// Chance is drawn once for the run.
  bool draws_once = false;
  bool may_draw_again = false;
};

/// A call of a function that is defined by a formula. Its arguments are lowered where they are used.
struct CallFrame {
  const FunctionSpec* function = nullptr;
  const Expr* call = nullptr;
  Scope caller;
};

/// A sense, lowered once for all its aggregates.
struct Sense {
  std::vector<int> of;
  bool self = false;
  Scalar radius, view_degrees;
  /// The cone, the line of sight and `where`.
  Scalar passes;
  std::optional<Scalar> nearest;
  Neighbour neighbour;
};

/// Whom an `Op::aggregate` is over and how it reduces; its tag is a place in `Compiler::reductions`. Its arguments are
/// the term, the radius, k, and what the k nearest must pass.
struct Reduction {
  std::vector<int> of;
  bool self = false, nearest = false;
  Scan::Reduce reduce = Scan::Reduce::sum;
  int list = 0;

  friend auto operator<=>(const Reduction&, const Reduction&) = default;
};

/// A job until it is planned.
struct Draft {
  std::vector<Ref> outputs;
  std::map<int, Scalar> stores;
};

/// Turns formulas into terms, and collects them into jobs. Its parts are in the files that the headings name.
class Compiler {
 public:
  explicit Compiler(Model& compiled);

  Model& model;
  const Spec& spec;
  Graph graph;
  std::deque<Draft> drafts;
  std::vector<Reduction> reductions;
  /// What each `Service::fetch` reads, as a term of `Op::other` leaves, and of whom.
  std::vector<std::pair<Ref, SpeciesSet>> fetches;
  /// The species that variables and messages may hold.
  SpeciesSet stored;
  /// Terms that are checked wherever a job needs them.
  std::map<Ref, std::pair<Range, FormulaPtr>> conditions;
  std::map<std::size_t, int> survey_of_slot;
  Foresight foresight;
  /// The world's shape is being worked out, so `anywhere()` cannot yet keep out of its obstacles.
  bool shaping_world = false;
  /// Formulas are being lowered only to be shown, which neither warns of them nor counts as reading their names.
  bool only_showing = false;
  /// The senses, `let`s, variables and functions that some formula reads, each with its species or -1.
  std::set<std::pair<int, std::string>> read_names;
  /// Some formula reads `dt`; some agent draws in every step.
  bool reads_dt = false, draws_each_step = false;

  // compiler.cc: terms and jobs.
  Scalar number(double value) { return {&graph, graph.constant(value)}; }
  Scalar leaf(Op op, std::uint64_t tag) { return {&graph, graph.add(op, {}, tag)}; }
  Vector leaves(Op op, std::uint64_t first_tag);
  Vector zero_vector() {
    return each_axis(model.dimensions, [&](int) { return number(0); });
  }
  std::vector<Scalar> request(Service service, std::size_t index, std::uint32_t results,
                              const std::vector<Scalar>& args = {});
  int new_stage();
  int new_job(int species, int stage);
  Output output(int job, const Typed& value);
  int output(int job, Scalar value) { return output(job, typed(value)).first; }
  /// The run stops if the value is out of range where `guard` holds.
  void check(int job, const Typed& value, const Range& range, const FormulaPtr& formula, Scalar guard);
  /// As `check`, wherever a job uses the value. One that follows from the parameters alone is checked when they are
  /// set.
  Scalar required(Scalar value, const Range& range, const FormulaPtr& formula);
  /// Whether a value follows from parameters that no `[[at]]` entry sets, so that it can be checked before it is used.
  bool is_settled(Scalar value) { return foresight[value.ref].of_parameters && !foresight[value.ref].planned; }
  /// The slots of the globals on which any of these terms rests.
  std::set<std::size_t> globals_read_by(std::span<const Ref> roots) const;
  std::vector<Store> outputs(int job, const std::map<int, Scalar>& columns);
  static Moment moment_of(int species) { return {.species = species}; }
  int new_serial() { return ++serials_; }
  void change(Moment& moment, int column, const Typed& value);

  // warnings.cc: what is allowed, but probably a slip.
  /// The value that a term has at the start, if it follows from the parameters alone.
  std::optional<double> known(Scalar value) { return foresight[value.ref].value; }
  bool is_known_below(Scalar a, Scalar b) { return known(a) && known(b) && *known(a) < *known(b); }
  void warn(const Expr& at, const std::string& cause);
  void warn_unless_probability(Scalar value, const Expr& at);
  void note_read(int species, const std::string& name);

  // expressions.cc: operators and types.
  Typed lower(const Expr& expr, const Scope& scope);
  /// Lowers a formula under its own key.
  Typed lower(const FormulaPtr& formula, Scope scope);
  Scalar lower_number(const FormulaPtr& formula, const Scope& scope);
  Vector lower_vector(const FormulaPtr& formula, const Scope& scope);
  Scalar lower_condition(const FormulaPtr& formula, const Scope& scope);
  static Scalar as_number(const Typed& value, const Expr& expr);
  Vector as_vector(const Typed& value, const Expr& expr) const;
  static Scalar as_condition(const Typed& value, const Expr& expr);
  static Typed as_agent(const Typed& value, const Expr& expr);
  /// The value as that of something that has `type` for good. `what` names that in a message.
  Typed as_type(Typed value, Type type, const Expr& expr, const std::string& what);
  static Typed chosen(Scalar condition, const Typed& a, const Typed& b);

  // names.cc: what a name means.
  Typed name(const Expr& expr, const Scope& scope);
  Typed parameter(std::size_t index);
  Typed measure(std::size_t index);
  Scalar dt();
  Vector world_size();
  Vector center();
  Typed let(const Definition& definition, const Scope& scope);
  /// Follows a function's arguments back to what the outermost caller wrote.
  static std::pair<const Expr*, const Scope*> written(const Expr& expr, const Scope& scope);
  /// Whether it uses the names of a pair, or `event`, directly or through `let`s and functions.
  bool needs_pair(const Expr& expr, const Scope& scope) { return (needs(expr, scope) & 1U) != 0; }
  bool needs_event(const Expr& expr, const Scope& scope) { return (needs(expr, scope) & 2U) != 0; }
  int species_named(std::string_view name) const;
  int event_named(const std::string& name);
  Type event_type(int event);
  /// The body of a function of the scenario's own or of the steering rules.
  const FunctionSpec* function_named(const std::string& name, const Scope& scope) const;
  Typed call_defined(const FunctionSpec& function, const Expr& call, const Scope& scope);

  // agents.cc: agents and their fields.
  Scalar own(const Scope& scope, int column, const Expr& at);
  Vector own_vector(const Scope& scope, int column, const Expr& at);
  Typed self(const Scope& scope);
  Typed nobody_value();
  Typed agent_with_id(Scalar id);
  Typed agent_with_handle(Scalar handle, const SpeciesSet& may_be);
  /// A built-in field or a variable; nothing if there is none of that name.
  std::optional<Typed> field(const Typed& agent, const std::string& name, const Scope& scope, const Expr& at);
  Scalar in_state(const Typed& agent, const Name& state, const Scope& scope, const Expr& at);
  int state_number(int species, const Name& state) const;
  Scalar state_choice(int species, const FormulaPtr& formula, const Scope& scope);
  const Variable* variable(const std::string& name);
  bool has_variable(int species, const std::string& name) const;
  /// Of a newborn: the value that it was given, or else its formula's.
  Typed first_value(const std::string& name, Moment& moment);
  Vector offset_between(const Vector& from, const Vector& to);
  Vector toward(const Scope& scope, const Expr& at);

  // aggregates.cc: senses and surveys.
  Neighbour neighbour_of(const std::vector<int>& species);
  const Sense& sense(int species, const SenseSpec& written);
  Scalar reduce(const Sense& over, Scan::Reduce how, Scalar term);
  /// Lists the neighbours of the agents for which `wanted` holds. Gives the list's number.
  int list(int job, const Sense& over, Scalar wanted, const FormulaPtr& where);
  Typed survey(Survey::Kind kind, int species, const std::optional<Typed>& value, const FormulaPtr& formula);

  /// Refuses a formula that rests on itself, and one that is nested too deep or grows too large.
  class Descent {
   public:
    Descent(Compiler& compiler, const Expr& at);
    Descent(Compiler& compiler, const Formula& formula, const Name& name);
    Descent(const Descent&) = delete;
    Descent& operator=(const Descent&) = delete;
    ~Descent();

   private:
    Compiler& compiler_;
    bool named_ = false;
  };

 private:
  Typed arithmetic(const Expr& expr, const Scope& scope);
  Typed comparison(const Expr& expr, const Scope& scope);
  Typed member(const Expr& expr, const Scope& scope);
  Typed argument(const Expr& expr, const Scope& scope, std::size_t index);
  Typed from_enclosing_pair(Typed value, const Expr& written, const Scope& caller, const Scope& scope);
  Typed event_part(const Expr& expr, const Scope& scope);
  std::optional<Typed> scenario_name(const Expr& expr, const Scope& scope);
  std::optional<Typed> built_in_name(const Expr& expr, const Scope& scope);
  std::vector<std::string> names_in(const Scope& scope) const;
  unsigned needs(const Expr& expr, const Scope& scope);
  Typed once(const FormulaPtr& formula, const Name& name, const Scope& scope);
  Scalar read(const Typed& agent, Scalar term_of_other);
  Scalar time_of(Scalar moves);
  template <class Has>
  void warn_if_none_has(const Typed& agent, const Has& has, const std::string& what, const Scope& scope,
                        const Expr& at);

  int depth_ = 0, serials_ = 0;
  std::size_t terms_ = 0;
  std::vector<std::pair<const Formula*, std::string>> under_way_;
  std::map<std::tuple<const Formula*, int, int, int, Ref, bool>, Typed> lowered_;
  std::map<std::pair<const Formula*, int>, unsigned> needs_;
  std::map<const SenseSpec*, Sense> senses_;
  std::map<std::vector<std::uint64_t>, Typed> surveys_;
  std::map<std::string, Variable> variables_;
  std::set<int> typed_events_;
  std::set<std::tuple<const Source*, int, int, std::uint32_t, std::string>> warned_;
};

/// Calls one of the functions that are written in C++; nothing if there is none of that name.
std::optional<Typed> call_built_in(Compiler& compiler, const Expr& call, const Scope& scope);
std::vector<std::string> built_in_function_names();
const std::vector<FunctionSpec>& steering_functions();
std::string_view steering_text();

/// The fields that every agent has.
std::span<const std::string> field_names();

}  // namespace covey::detail
