#pragma once

#include <limits>
#include <string>
#include <vector>

#include "covey/scenario.h"
#include "formula/program.h"
#include "scenario/spec.h"

// A compiled scenario: what every run of it shares. Its parts refer to one another by their places in `Model`'s lists.
namespace covey::detail {

/// Every species has the same columns, though it stores only those that vary. A vector takes three.
namespace column {
inline constexpr int id = 0, position = 1, heading = 4, speed = 7, size = 8;
/// A number that no other species' state has; 0 for none.
inline constexpr int state = 9;
/// These four are kept only if a formula reads them. `laps` is what wrapping has taken off the position. `moves`
/// and `state_moves` are `age` and `state_time` in steps of the present `dt`.
inline constexpr int home = 10, laps = 13, moves = 16, state_moves = 17;
inline constexpr int first_variable = 18;
}  // namespace column

/// The first slots of the globals. The others hold surveys, and the parameters that were set during the run.
namespace global {
inline constexpr std::size_t step = 0, time = 1;
/// Stands for the other's id in the draws of a starting position, so that one inside an obstacle can be drawn again.
inline constexpr std::size_t attempt = 2;
/// `dt` as a `Fraction`.
inline constexpr std::size_t dt_numerator = 3, dt_denominator = 4;
inline constexpr std::size_t first_free = 5;
}  // namespace global

/// What other agents see is copied to columns of all species together, in which an agent's place is its handle. Handle
/// 0 is nobody, and reads as zero. These are the first of those columns.
namespace published {
inline constexpr int id = 0, position = 1;
}

/// What programs ask of the engine, with their arguments and results.
enum class Service : std::uint8_t {
  scan,           // radius, k, the scan's own values -> its aggregates
  inner_scan,     // in a program over pairs: the same, and last the agent's handle -> the aggregates for each pair
  own_handle,     // -> handle
  fetch,          // handle -> the published column `Model::fetched[index]`
  lookup,         // id -> handle
  hear,           // -> heard, sender's id, value (3), of the event `index`
  claim,          // -> the prey's handle, the diet's number from 1
  in_sight,       // position (3), offset (3) -> truth
  surface_ahead,  // position (3), path (3) -> share of the path that is clear, normal (3)
  free_place,     // point (3), a draw -> that point or, if it is not free, another, or NaN (3)
};

/// A program, with the number under which each thread keeps its machine.
struct Routine {
  Program program;
  std::size_t id = 0;
};

/// A value among a job's outputs. A vector takes one for each axis.
struct Output {
  Type type = Type::number;
  int first = -1;

  explicit operator bool() const { return first >= 0; }
};

struct Range {
  double low = 0, high = 0;
  std::string_view wanted;
};
namespace range {
inline constexpr double most = std::numeric_limits<double>::max(), endless = std::numeric_limits<double>::infinity();
inline constexpr Range number{-endless, endless, "a number"};
inline constexpr Range finite{-most, most, "finite"};
/// Of the parts of a vector whose length must be finite too.
inline constexpr Range direction{-1e308, 1e308, "from -1e308 to 1e308"};
inline constexpr Range not_negative{0, endless, "zero or more"};
inline constexpr Range finite_not_negative{0, most, "finite, and zero or more"};
inline constexpr Range positive{std::numeric_limits<double>::min(), most, "finite, and more than zero"};
}  // namespace range

struct Check {
  int output = 0;
  Range range;
  FormulaPtr formula;
};

struct Store {
  int column = 0;
  int output = 0;
};

/// Formulas that are computed together for each agent of a species, or once for the world.
struct Job {
  /// -1 for the world.
  int species = -1;
  int stage = 0;
  Routine routine;
  std::vector<Check> checks;
  /// Written to the agent's own columns.
  std::vector<Store> stores;
};

/// One pass over neighbours.
struct Scan {
  /// `list` leaves the pairs whose term is true in a list, and counts them. `best` gives the handle with the highest.
  enum class Reduce : std::uint8_t { sum, lowest, highest, best, list };
  struct Aggregate {
    Reduce reduce = Reduce::sum;
    int list = 0;
  };
  /// A program over pairs. Each of its inputs is a leaf, a published column or an argument of the call.
  struct Pairs {
    Routine routine;
    /// For each input: the published column if `Op::other`, the argument if `Op::own`, the axis if `Op::offset`.
    /// `Op::sqrt` is the distance.
    std::vector<std::pair<Op, int>> sources;
    std::vector<Aggregate> aggregates;
  };
  /// Aggregates that need no program, as places among the results, or -1.
  struct Sums {
    int count = -1;
    std::array<int, 3> offset{-1, -1, -1};
    /// A result and its published column.
    std::vector<std::pair<int, int>> columns;
  };
  static constexpr std::size_t most_summed_columns = 4;

  std::vector<int> of;
  bool self = false;
  /// For `nearest = k`: the place in `Model::trees`.
  int tree = -1;
  /// What the k nearest must pass.
  std::optional<Pairs> filter;
  /// A second is over another radius, which takes the place of k. Then both radii are the same for all agents.
  std::vector<Sums> sums;
  /// Unless there are `sums`.
  Pairs terms;
};

/// What must be ready before a group of jobs can run.
struct Stage {
  struct Search {
    int species = 0;
    std::vector<int> of;
    /// Absent where no radius can guide the index.
    std::optional<Routine> radius;
    /// A tree serves it, and no grid.
    bool nearest = false;
  };
  struct Publication {
    int species = 0;
    Routine routine;
    std::vector<int> columns;
  };

  std::vector<Search> searches;
  std::vector<Publication> publications;
  std::vector<int> trees;
  /// The species in which agents are looked up by id.
  std::vector<int> directory;
  std::vector<int> surveys;
};

/// A value over a whole species.
struct Survey {
  enum class Kind : std::uint8_t {
    count,
    sum,
    mean,
    lowest,
    highest,
    centroid,
    polarization,
    milling,
    nearest_distance,
    extent,
    groups,
    largest_group
  };

  Kind kind = Kind::count;
  int species = 0;
  /// Computes `value` for each agent, or the link distance once; -1 if there is neither.
  int job = -1;
  Output value;
  std::size_t slot = 0;
};

/// Something that an agent does, where the output `when` is true.
struct Action {
  enum class Kind : std::uint8_t { go_to, raise, send, say, spawn, die, set_other };
  enum class Audience : std::uint8_t { all, species, sense, agent };

  Kind kind = Kind::die;
  int when = 0;
  /// The state's number, the event, or the newborn's species.
  int subject = 0;
  Audience audience = Audience::all;
  /// The species, the list, or the output that holds the hearer's id.
  int to = 0;
  /// A message's value, or those of a `say`.
  std::vector<Output> values;
  const SaySpec* say = nullptr;
  /// The columns of a newborn, or of the prey.
  std::vector<Store> stores;
  /// Names a spawn in messages.
  SourceSpan span;
};

struct Task {
  int job = -1;
  std::vector<Action> actions;
};

/// Gives newborn agents whatever they lack, which is NaN in their columns.
struct Start {
  int species = 0;
  int place = 0, fill = 0;
  FormulaPtr position;
};

struct Variable {
  std::string name;
  Type type = Type::number;
  int column = 0;
};

struct SpeciesPlan {
  /// The number of its first state.
  int first_state = 0;
  /// Places in `Model::variables`.
  std::vector<int> variables;
  Start start;
  /// Sense, decide and move.
  Task act;
  Output path;
  /// No key of a move applies, so that an agent at rest stays there.
  bool coasts = false;

  /// The list that `claims` fills for each diet.
  std::vector<int> diet_lists;
  int claims = -1;
  /// A job, and its output that says whether each attempt succeeds; -1 if all do.
  int attempts = -1, succeeds = -1;
  Task meals;

  struct Inspected {
    Output radius, view_degrees;
    int list = 0;
  };
  int inspection = -1;
  std::vector<Inspected> senses;
  std::vector<std::pair<std::string, Output>> lets;
  int traits = -1;
  std::vector<std::pair<Setting, std::vector<Output>>> trait_values;
};

struct EventPlan {
  std::string name;
  Type type = Type::number;
  bool heard = false;
  /// Some rule reads `event.sender` or `event.value`.
  bool read = false;
};

struct AtPlan {
  struct Edit {
    int job = 0;
    int when = 0;
    std::vector<Store> stores;
    SourceSpan span;
  };
  struct Addition {
    int job = 0;
    Output count;
    Start start;
    SourceSpan span;
  };

  /// Among the outputs of the settings.
  Output first, every;
  bool by_time = false;
  int set_job = -1;
  std::vector<std::pair<int, Output>> set;
  /// Each key's edits, one for each species that it names.
  std::vector<std::vector<Edit>> remove, change, hold;
  std::vector<Addition> add;
};

/// What follows from the parameters, and is worked out again when they change.
struct SettingsPlan {
  struct Solid {
    std::vector<Output> points;
    Output radius;
  };

  int job = 0;
  Output size, dt, steps, max_agents;
  std::vector<Solid> obstacles;
  bool changes_with_time = false;
};

/// A job for the world, and the values that it gives.
struct Values {
  int job = -1;
  std::vector<Output> outputs;
};

struct Model {
  std::string name, text;
  std::vector<Override> overrides;
  Node document;
  Spec spec;
  int dimensions = 2;

  std::vector<ParameterInfo> parameter_info;
  std::vector<SpeciesInfo> species_info;
  std::vector<FieldInfo> measure_info;
  std::vector<std::string> warnings;
  /// For each override that made a name which nothing reads: its key, and the cause of its warning.
  std::vector<std::pair<std::string, std::string>> unread_overrides;
  std::string until_text;

  std::vector<Variable> variables;
  /// For each column, whether it is kept up to date.
  std::vector<bool> kept;
  std::size_t globals = global::first_free, routines = 0, lists = 0, published_columns = 0;
  /// Each parameter's global: NaN until it is set during a run.
  std::vector<std::size_t> parameter_slots;

  std::vector<Job> jobs;
  std::vector<Stage> stages;
  std::vector<Scan> scans;
  /// The species in each k-d tree.
  std::vector<std::vector<int>> trees;
  std::vector<int> fetched;
  std::vector<Survey> surveys;
  std::vector<EventPlan> events;

  SettingsPlan settings;
  Values parameters, slider_ranges, counts, seed, measures, until;
  std::vector<SpeciesPlan> species;
  struct Turn {
    std::vector<int> species;
    int act_stage = 0, eat_stage = -1;
  };
  std::vector<Turn> turns;
  std::vector<AtPlan> schedule;

  /// The columns that a value of this type takes.
  int width(Type type) const { return type == Type::vector ? dimensions : 1; }
  const Variable* find_variable(std::string_view variable) const;
  /// Throws `InputError` unless there is a species with this number.
  int checked_species(int number) const;
  bool has_column(int of_species, int column) const;
};

/// Type-checks and compiles `model.spec` into the rest of the model. Throws `InputError`.
void compile(Model& model);

}  // namespace covey::detail
