#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/choices.h"
#include "covey/scenario.h"
#include "plan/global_reduction.h"
#include "plan/job_outputs.h"
#include "plan/schema.h"

// What a scenario does, in terms of jobs and their outputs. Lowering makes it, and it passes unchanged from `Ir`, where
// a job is terms, to `Plan`, where a job is a program.
namespace covey::detail {

struct Range {
  double low = 0, high = 0;
  /// Completes "It must be".
  std::string_view wanted;
  /// A NaN passes too, unless it comes from a bad index.
  bool allows_nan = false;

  bool holds(double value) const { return value >= low && value <= high; }
};
namespace range {
inline constexpr double most = std::numeric_limits<double>::max(), endless = std::numeric_limits<double>::infinity();
inline constexpr Range number{-endless, endless, "a number"};
inline constexpr Range anything{-endless, endless, "a number", true};
inline constexpr Range finite{-most, most, "finite"};
/// Of the parts of a vector whose length must be finite too.
inline constexpr Range direction{-1e308, 1e308, "from -1e308 to 1e308"};
inline constexpr Range coordinate{-limits::coordinate, limits::coordinate, "from -1e150 to 1e150"};
inline constexpr Range share{0, 1, "from 0 to 1"};
inline constexpr Range not_negative{0, endless, "zero or more"};
inline constexpr Range finite_not_negative{0, most, "finite, and zero or more"};
inline constexpr Range positive{std::numeric_limits<double>::min(), most, "finite, and more than zero"};
}  // namespace range

/// The formula that an error at run time points to.
struct Origin {
  /// Such as `species.bug.move.speed`.
  std::string key;
  SourceSpan span;
  /// Its bytes within the string at `span`, unless it is the whole.
  std::uint32_t begin = 0, end = 0;

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(end > 0 ? span.locate_within(begin, end) : span.locate(), cause);
  }
};

/// How an aggregate combines its neighbours' terms. `best` gives the handle of the one with the highest. `list` leaves
/// the pairs whose term is true in a list, and counts them. `values` leaves those whose term is above minus infinity,
/// each with its term, and gives the highest.
enum class Combine : std::uint8_t { sum, lowest, highest, best, list, values };

constexpr bool leaves_list(Combine how) { return how == Combine::list || how == Combine::values; }

constexpr std::string_view name_of(Combine how) {
  return std::array{"sum", "lowest", "highest", "best", "list", "values"}[static_cast<std::size_t>(how)];
}

/// What a neighbour that does not pass gives, so that it changes nothing.
constexpr double neutral_of(Combine how) {
  if (how == Combine::lowest) return range::endless;
  return how == Combine::sum || how == Combine::list ? 0 : -range::endless;
}

/// Who hears a message.
namespace audience {
struct All {};
struct Species {
  int species = 0;
};
struct Sense {
  ListId hearers;
};
struct Agent {
  OutputId id;
};
}  // namespace audience
using Audience = std::variant<audience::All, audience::Species, audience::Sense, audience::Agent>;

/// What an agent does besides changing its own columns, which its job's stores do.
namespace action {
struct Raise {
  EventId event;
};
struct Send {
  EventId event;
  Output value;
  Audience to;
};
struct Say {
  /// Each value follows the text of the same index, in the format of the same index.
  std::vector<std::string> texts, formats;
  std::vector<Output> values;
  bool of_meal = false;
};
struct Spawn {
  int species = 0;
  std::vector<Store> values;
  SourceSpan span;
  /// Absent for one.
  std::optional<OutputId> count;
};
struct Add {
  std::vector<Store> amounts;
  /// The handle of the one that gets them, or the list of those that do.
  std::variant<OutputId, ListId> to;
  /// No other action of the scenario adds to the same variables.
  bool is_alone = false;
};
struct Link {
  /// In `Schema::links`.
  int kind = 0;
  bool removes = false;
  /// The handle of the other end, or the list of those.
  std::variant<OutputId, ListId> to;
  /// For each variable of a new link: the agent's value, or a list of `Combine::values`.
  std::vector<std::variant<OutputId, ListId>> values;
};
struct Die {};
struct SetOther {
  std::vector<Store> values;
};
struct GoToOther {
  /// For each species, the state that its prey enter; 0 where it has none of that name.
  std::vector<int> states;
};
}  // namespace action

struct Action {
  using What = std::variant<action::Raise, action::Send, action::Say, action::Spawn, action::Add, action::Link,
                            action::Die, action::SetOther, action::GoToOther>;

  /// The mask of the agents that do it.
  OutputId guard;
  What what;
  /// Its place among the job's actions and transitions, from 1, which orders one agent's events and messages.
  int rank = 0;
};

/// A transition.
struct GoTo {
  int state = 0, rank = 0;
};

/// A job, and the actions that its outputs ask for, in order.
struct Behaviour {
  JobId job;
  std::vector<Action> actions;
  std::vector<GoTo> transitions;
  /// Where there are any: the number from 1 of the one that each agent takes, or 0.
  OutputId taken;

  bool does_nothing() const { return actions.empty() && transitions.empty(); }
};

/// Gives newborn agents whatever they lack, which is NaN in their columns.
struct Start {
  int species = 0;
  /// The position comes first and alone, as it may have to be drawn again.
  JobId position_job, rest_job;
  Origin position;
  /// Those that lack a position take a free cell, and not the one that `position_job` gives.
  bool scatters = false;
};

struct Diet {
  ListId prey;
  Pick pick = Pick::nearest;
  /// Of the draws of `Pick::random`.
  std::uint64_t site = 0;
  bool kills = true, narrated = false;
  /// The columns that a meal sets in the eater, and in the prey.
  std::vector<ColumnId> sets, sets_other;
};

struct Eating {
  struct Chance {
    JobId job;
    OutputId succeeds;
  };

  std::vector<Diet> diets;
  /// Lists the prey of each diet.
  JobId prey_job;
  /// Absent if every attempt succeeds.
  std::optional<Chance> chance;
  Behaviour meal;
  bool eats_cells = false;
};

/// What `inspect` and `traits` show.
struct Inspecting {
  struct Sense {
    std::string name;
    Output radius, view_degrees;
    ListId neighbours;
    Finding finding;
  };

  JobId job;
  std::vector<Sense> senses;
  std::vector<std::pair<std::string, Output>> lets;
  std::vector<std::pair<ListInfo, OutputId>> list_lets;
  JobId traits_job;
  std::vector<std::pair<Setting, std::vector<OutputId>>> traits;
};

/// What `appearance` shows. An output is absent where no entry of the `look` has the key for it.
struct Looking {
  JobId job;
  std::optional<OutputId> entry, value, shape;
  std::optional<Output> arrow;
  /// For each entry, the type of its `by`, and the start and the end of its `range` if it has one.
  std::vector<Type> types;
  std::vector<std::optional<WorldValues>> ranges;
};

struct SpeciesModel {
  /// Of its `count`, if it has one.
  std::optional<SourceSpan> count;
  Start start;
  std::optional<Eating> eating;
  Inspecting inspecting;
  std::optional<Looking> looking;
};

/// What an agent does with the `path` of its part.
enum class Going : std::uint8_t { along, to_point, to_agent };

/// What one species does in a turn: it senses, decides and moves or, in a pass, only senses and decides.
struct Part {
  int species = 0;
  bool is_pass = false;
  Behaviour act;
  /// Absent where no agent can move.
  std::optional<Output> path;
  /// A `Going` for each agent, where a rule jumps. The path of one that does is the place that it jumps to.
  std::optional<OutputId> going;
  /// No key of a move applies, so that an agent at rest stays there unless it jumps.
  bool coasts = false;
};

/// Species that act at once, or one agent after another in a shared shuffle.
struct Turn {
  std::vector<PartId> parts;
  PerceptionId acting;
  /// In random order, it is the same as `acting`.
  std::optional<PerceptionId> eating;
  bool random_order = false;
  /// Of the draws of its shuffle, and of those that settle its claims to cells.
  std::uint64_t site = 0;
};

/// An entry of `run.setup`.
struct Setup {
  Turn turn;
  /// Its `until`, and its `at_most`.
  WorldValues ends;
  SourceSpan span;
};

/// An `[[at]]` entry.
struct ScheduleEntry {
  /// Picks agents of one species, and may give them values.
  struct Edit {
    JobId job;
    OutputId picked;
    std::vector<Store> values;
    SourceSpan span;
  };
  struct Addition {
    WorldValues count;
    Start start;
    SourceSpan span;
  };
  struct Assignment {
    std::vector<std::size_t> parameters;
    WorldValues values;
  };

  /// A constant, or one of the outputs of the settings.
  using Moment = std::variant<double, OutputId>;

  Moment first, every;
  bool by_time = false;
  std::optional<Assignment> set;
  /// Each key's edits, one for each species that it names.
  std::vector<std::vector<Edit>> remove, change, hold;
  std::vector<Addition> add;
};

/// What follows from the parameters, and is worked out again when they change.
struct SettingsModel {
  struct Solid {
    Obstacle::Kind kind = Obstacle::Kind::ball;
    bool opaque = false;
    std::vector<Output> points;
    Output radius;
    Origin last_point;
  };

  JobId job;
  Shape shape = Shape::rectangle;
  std::array<Edges, 3> edges{};
  Output size, dt, steps, max_agents;
  Origin size_origin;
  std::vector<Solid> obstacles;
  /// Where there is a grid.
  std::optional<Output> cell_side;
  Origin cell_side_origin;
};

struct Model {
  /// The scenario's, for messages.
  std::string name;
  Schema schema;
  SettingsModel settings;
  WorldValues parameters, slider_ranges, counts, seed, measures;
  /// A seed written as an integer, with all its bits.
  std::optional<std::uint64_t> exact_seed;
  std::optional<WorldValues> until;
  IndexedVector<ReductionId, GlobalReduction> reductions;
  std::vector<SpeciesModel> species;
  IndexedVector<PartId, Part> parts;
  std::vector<Turn> turns;
  std::vector<Setup> setup;
  std::vector<ScheduleEntry> schedule;
  /// For each measure, its form if it is a list.
  std::vector<ListInfo> measure_lists;
  /// For each kind of link, the values that its variables have unless they are given others.
  std::vector<WorldValues> link_defaults;
  /// What the tags of `Op::place` number.
  std::vector<Origin> indexings;
  /// The parameters on which the length of a loop rests, so that another value needs another plan.
  std::vector<std::size_t> length_parameters;

  /// Those of a part's meals, or null.
  const Eating* eating_of(const Part& part) const {
    const std::optional<Eating>& eating = species[part.species].eating;
    return eating && !part.is_pass ? &*eating : nullptr;
  }
  /// The turn in which a species moves and eats.
  const Turn& own_turn(int of_species) const {
    const auto is_own = [&](PartId id) { return parts[id].species == of_species && !parts[id].is_pass; };
    return *std::ranges::find_if(turns, [&](const Turn& turn) { return std::ranges::any_of(turn.parts, is_own); });
  }
  std::size_t global_count() const { return schema.end_of_parameters().number() + 3 * reductions.size(); }
  std::optional<ReductionId> reduction_of(GlobalId id) const {
    if (id < schema.end_of_parameters()) return {};
    return ReductionId((id - schema.end_of_parameters()) / 3);
  }
};

}  // namespace covey::detail
