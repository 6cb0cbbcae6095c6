#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "covey/simulation.h"
#include "engine/executor.h"

// Agents' fields as hosts read and write them.
namespace covey::detail {

struct Field {
  std::string_view name;
  Type type = Type::number;
  ColumnId column;
  /// It is the heading times the speed, and `column` is the heading's.
  bool is_velocity = false;
  /// Of a list or of an item of one: the list, and where the field starts among its numbers.
  const ListInfo* list = nullptr;
  std::size_t place = 0;

  /// The numbers that it has for each agent.
  std::size_t width(const Schema& schema) const {
    return type == Type::list ? schema.size_of(*list) : schema.width(type);
  }
};

// These throw `InputError`.
Field field_named(const Schema& schema, std::string_view name);
Field writable_field(const Schema& schema, int species, std::string_view name);
/// The value as it is stored: a position wrapped, a state by its number.
Vec checked_value(const Schema& schema, const Space& space, int species, const Field& field, Vec value);
void read_field(const Schema& schema, int species, const Population& population, const Field& field, Order order,
                Executor& executor, std::span<double> out);
/// The same for a field that has a `list`.
void read_list_field(const Schema& schema, int species, const World& world, const Field& field, Order order,
                     Executor& executor, std::span<double> out);
/// Sets such a field of some agents, or of none if a value is refused.
void write_list_field(const Schema& schema, int species, const Field& field, std::span<const Slot> slots,
                      std::span<const double> values, World& world);
/// Sets a field of every cell, or of none if a value is refused.
void write_cells(const Schema& schema, const Space& space, const Field& field, std::span<const double> values,
                 Population& cells);
/// Stores what a host has given for a newborn. `index` names the agent in an `AgentError`.
void give_values(const Schema& schema, const World& world, const NewAgent& agent, std::size_t index,
                 Population& newborn, Slot slot);

void set_field(const Field& field, Population& population, Slot slot, Vec checked);
/// Why an agent cannot stand at this point, which has been through `Space::admit`; empty if it can.
std::string objection_to(const Space& space, Vec point);

/// The slot of each of these agents that is in the population.
std::vector<std::optional<Slot>> slots_of(const Population& population, std::span<const Id> ids, Executor& executor);

std::uint64_t state_hash(const Schema& schema, const World& world, Workers& workers);

}  // namespace covey::detail
