#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/index.h"
#include "base/limits.h"
#include "base/source.h"
#include "covey/scenario.h"
#include "covey/value.h"
#include "formula/operations.h"

// What a world of one scenario holds: its columns, globals and events. Species are numbered as in the public API.
namespace covey::detail {

using ColumnId = Index<struct ColumnTag>;
using VariableId = Index<struct VariableTag>;
using EventId = Index<struct EventTag>;
using GlobalId = Index<struct GlobalTag>;

/// Every species has the same columns, though it stores only those that vary. A built-in vector takes three.
namespace column {
inline constexpr ColumnId id{0}, position{1}, heading{4}, speed{7}, size{8};
/// A number that no other species' state has; 0 for none.
inline constexpr ColumnId state{9};
/// `laps` is what wrapping has taken off the position. `moves` and `state_moves` are `age` and `state_time` in steps of
/// the present `dt`.
inline constexpr ColumnId home{10}, laps{13}, moves{16}, state_moves{17};
/// The agent's number among all that its species has had, and whether its last move was refused.
inline constexpr ColumnId index{18}, blocked{19};
inline constexpr ColumnId first_variable{20};
}  // namespace column

struct BuiltInColumn {
  enum class Role : std::uint8_t {
    identity,      // given by the engine, for life
    set_at_start,  // given by a host or a spawn, or else by the species' `start`
    bookkeeping,   // kept only if a formula reads it, and no part of the state hash
  };

  /// As in saved runs and, unless it is bookkeeping, as hosts call it.
  std::string_view name;
  ColumnId first;
  Type type;
  ValueKind kind;
  Role role;
};

inline constexpr auto built_in_columns = std::to_array<BuiltInColumn>({
    {"id", column::id, Type::number, ValueKind::index, BuiltInColumn::Role::identity},
    {"position", column::position, Type::vector, ValueKind::real, BuiltInColumn::Role::set_at_start},
    {"heading", column::heading, Type::vector, ValueKind::real, BuiltInColumn::Role::set_at_start},
    {"speed", column::speed, Type::number, ValueKind::real, BuiltInColumn::Role::set_at_start},
    {"size", column::size, Type::number, ValueKind::real, BuiltInColumn::Role::set_at_start},
    {"state", column::state, Type::number, ValueKind::index, BuiltInColumn::Role::set_at_start},
    {"home", column::home, Type::vector, ValueKind::real, BuiltInColumn::Role::bookkeeping},
    {"laps", column::laps, Type::vector, ValueKind::real, BuiltInColumn::Role::bookkeeping},
    {"moves", column::moves, Type::number, ValueKind::real, BuiltInColumn::Role::bookkeeping},
    {"state_moves", column::state_moves, Type::number, ValueKind::real, BuiltInColumn::Role::bookkeeping},
    {"index", column::index, Type::number, ValueKind::index, BuiltInColumn::Role::bookkeeping},
    {"blocked", column::blocked, Type::truth, ValueKind::mask, BuiltInColumn::Role::bookkeeping},
});

/// Whether a cell's value follows from its index, so that it is not stored.
constexpr bool follows_from_cell(ColumnId id) {
  return id < column::heading || (id >= column::home && id < column::laps) || id == column::index;
}
/// Whether nothing can change a cell's value.
constexpr bool is_fixed_in_cells(ColumnId id) {
  return id < column::size || (id >= column::home && id < column::moves) || id == column::index ||
         id == column::blocked;
}

/// The cells of a grid have the ids and the handles from these on, in order of index. See engine/perception.h for
/// handles.
inline constexpr std::int64_t first_cell_id = limits::id;
inline constexpr std::uint32_t first_cell_handle = 1U << 31U;
/// Likewise for the walls that a sense finds, in the order of `Walls`. No agent has such a handle.
inline constexpr std::int64_t first_wall_id = 12'000'000'000'000;
inline constexpr std::uint32_t first_wall_handle = first_cell_handle - (1U << 26U);

/// The globals are the numbers that are the same for all agents: these, then three for each parameter, and then three
/// for each global reduction.
namespace global {
inline constexpr GlobalId step{0}, time{1};
/// Stands for the other's id in the draws of a starting position, so that one inside an obstacle can be drawn again.
inline constexpr GlobalId attempt{2};
/// `dt` as a `Fraction`.
inline constexpr GlobalId dt_numerator{3}, dt_denominator{4};
/// During `run.setup`: what stands for the step in the draws of a pass, and whether the last pass changed nothing.
inline constexpr GlobalId setup_step{5}, settled{6};
inline constexpr GlobalId first_parameter{7};
/// NaN until the parameter is set for a run.
constexpr GlobalId of_parameter(std::size_t index) { return first_parameter + 3 * index; }
}  // namespace global

constexpr ValueKind kind_of(Type type) {
  return type == Type::truth ? ValueKind::mask : type == Type::agent ? ValueKind::index : ValueKind::real;
}

struct Schema {
  struct Column {
    /// As in saved runs: `position.x`, `vars.energy`.
    std::string name;
    ValueKind kind = ValueKind::real;
    /// It is kept up to date.
    bool kept = false;
    /// Its value in a species that lacks it.
    double absent = 0;
    /// The numbers in each list, where it holds lists.
    std::size_t list_size = 0;
  };
  /// Species that have a variable of one name share its columns.
  struct Variable {
    std::string name;
    Type type = Type::number;
    /// That of a list holds its address. See formula/list_heap.h.
    ColumnId column;
    /// Of a list, once it has been lowered.
    ListInfo list;
  };
  struct Species {
    std::string name;
    SourceSpan span;
    /// Its states have the numbers from `first_state` on.
    int first_state = 0, states = 0;
    std::vector<std::string> state_names;
    std::vector<VariableId> variables;
    std::vector<ColumnId> variable_columns;
    bool one_per_cell = false;
  };
  struct Event {
    std::string name;
    Type type = Type::number;
    /// Some rule waits for it.
    bool heard = false;
    /// Some rule reads `event.sender` or `event.value`.
    bool read = false;
  };
  struct Parameter {
    std::string name;
    Type type = Type::number;
    /// Of a list, once it has been lowered.
    ListInfo list;
  };

  int dimensions = 2;
  IndexedVector<ColumnId, Column> columns;
  IndexedVector<VariableId, Variable> variables;
  std::vector<Species> species;
  /// The species of cells.
  std::optional<int> grid;
  IndexedVector<EventId, Event> events;
  std::vector<Parameter> parameters;
  std::vector<LinkInfo> links;

  /// The columns that a value of this type takes.
  int width(Type type) const { return type == Type::vector ? dimensions : 1; }
  /// The numbers in a list. In memory, one that stands for an agent is 1 more than its id, so that zero is nobody.
  std::size_t size_of(const ListInfo& list) const { return list.size() * width(list.type); }
  int species_count() const { return static_cast<int>(species.size()); }
  GlobalId end_of_parameters() const { return global::of_parameter(parameters.size()); }
  const Variable* find_variable(std::string_view name) const;
  /// Which item of a list a name such as `w_0_2` means, if any.
  static std::optional<std::size_t> item_named(const ListInfo& list, std::string_view name);
  std::optional<EventId> find_event(std::string_view name) const;
  /// Throws `InputError` unless there is a species with this number.
  int checked_species(int number) const;
  /// Likewise for a kind of link.
  int checked_link(int number) const;
  bool has_column(int of_species, ColumnId column) const;
  /// The built-in columns that are kept, and then the species' variables.
  std::vector<ColumnId> kept_columns(int of_species) const;
  /// Such as `time`, `vision` or `reduction2.x`.
  std::string global_name(GlobalId id) const;
};

}  // namespace covey::detail
