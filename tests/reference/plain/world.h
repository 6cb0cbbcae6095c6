#pragma once

#include <cmath>
#include <exception>
#include <limits>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "covey/simulation.h"
#include "scenario/spec.h"
#include "value.h"

// The contract, written as plainly as it reads: one agent at a time, every pair tried, formulas walked as trees. It
// shares with the engine only the reading of the file and the source of random bits.
namespace covey::plain {

using Values = std::map<std::string, Value, std::less<>>;

/// Time in millionths, in which every `dt` of these tests is whole.
using Ticks = std::int64_t;
inline Ticks ticks_of(double time) { return std::llround(time * 1e6); }
inline double time_of(Ticks ticks) { return static_cast<double>(ticks) / 1e6; }

/// The length of a vector of any size. A subnormal one counts as zero.
inline double size_of(Vec v) {
  const double size = std::hypot(v.x, v.y, v.z);
  return std::isnormal(size) || size > 1 ? size : 0;
}

struct Agent {
  Id id = nobody;
  int species = 0;
  /// How many of its species came before it.
  std::int64_t index = 0;
  int state = -1;
  bool blocked = false;
  Vec position, heading, home, displacement;
  double speed = 0, size = 0;
  Ticks age = 0, state_time = 0;
  Values vars;
};
/// The cells of a grid are among them, and come last.
using Agents = std::map<Id, Agent>;

inline constexpr Id first_cell = 10'000'000'000'000, first_wall = 12'000'000'000'000;
inline bool is_wall(Id id) { return id >= first_wall; }
inline bool is_cell(Id id) { return id >= first_cell && !is_wall(id); }

/// A link's two agents, in the order in which `Simulation::links` gives them.
using Ends = std::pair<Id, Id>;
/// For each kind of link, the values of each link.
using Network = std::vector<std::map<Ends, Values>>;

/// How often each of the rarer things has happened, by a few words for it.
using Tally = std::map<std::string, long, std::less<>>;

struct Moment;

struct Message {
  std::string event;
  Id sender = nobody;
  Vec from;
  Value value;
  std::vector<Id> hearers;
};

struct World {
  std::shared_ptr<const detail::Spec> spec;
  std::map<std::string, Type, std::less<>> variable_types;
  /// The variables and measures that are lists.
  std::map<std::string, ListInfo, std::less<>> lists;
  Geometry geometry;
  /// The side of a cell, or 0 where there are none.
  double side = 0;
  double dt = 1;
  std::uint64_t seed = 1;

  std::int64_t step = 0;
  Ticks time = 0, time_before = -1;
  bool dt_has_changed = false;
  Id next_id = 0;
  std::map<int, std::int64_t> ever_born;
  Agents agents;
  Network links;
  /// Those that an `[[at]]` entry has set; the others follow their formulas.
  Values parameters;
  std::set<Id> held;
  std::vector<Message> arrived, under_way;
  /// Of the last step.
  std::vector<Event> events;
  mutable Tally reached;

  /// During the turns of a step or a pass of the setup: the world as they began, which is what world formulas show.
  const Moment* outset = nullptr;
  /// During a turn in random order: those that have acted in it.
  std::set<Id> have_acted;
  /// During the setup: the number of the pass, from 1, and whether it changed nothing.
  std::int64_t pass = 0;
  bool settled = false;

  /// Where this is not 0, every result that another correct program might round differently is disturbed by about so
  /// much. What then changes is too close to call.
  double blur = 0;
  mutable std::mt19937 blur_source;
  /// Each part of a formula that is evaluated takes one, and `TooCostly` is thrown when none is left.
  mutable long budget = std::numeric_limits<long>::max();

  /// A number from 0 to below 1. The passes of the setup draw as steps that no run reaches.
  double draw(detail::Site site, Id id, Id other = nobody) const;

  double blurred(double value, double scale) const;
  double blurred(double value) const { return blurred(value, value); }
  Vec blurred(Vec value, double scale) const;
  Vec blurred(Vec value) const { return blurred(value, length(value)); }
};

/// Brute force takes the number of agents to the power of the depth to which aggregates are nested.
struct TooCostly : std::exception {};

/// The start of a run, before its setup. Agents are placed where the engine put them, unless they draw free cells.
/// What maps give to cells, and the links of edge lists, come from the engine too.
World world_like(const Simulation& run);

/// Takes the passes of `run.setup`.
void set_up(World& world);

/// Takes one step, unless `until` holds. Throws `RunError` where the contract stops a run.
bool advance(World& world);

Values measures_of(const World& world);

}  // namespace covey::plain
