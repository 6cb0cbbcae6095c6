#include "engine/fields.h"

#include <fmt/format.h>

#include <atomic>

#include "base/hash.h"
#include "base/maths.h"
#include "base/random.h"
#include "base/text.h"
#include "engine/stored_lists.h"
#include "formula/number_format.h"

namespace covey::detail {

Field field_named(const Schema& schema, std::string_view name) {
  if (name == "velocity") return {"velocity", Type::vector, column::heading, true};
  const auto is_shown = [](const BuiltInColumn& each) { return each.role != BuiltInColumn::Role::bookkeeping; };
  for (const BuiltInColumn& each : built_in_columns) {
    if (each.name == name && is_shown(each)) return {each.name, each.type, each.first};
  }
  if (const Schema::Variable* variable = schema.find_variable(name))
    return {variable->name, variable->type, variable->column, false,
            variable->type == Type::list ? &variable->list : nullptr};
  for (const Schema::Variable& variable : schema.variables) {
    if (const std::optional<std::size_t> item = Schema::item_named(variable.list, name))
      return {name,  variable.list.type, variable.column,
              false, &variable.list,     *item * schema.width(variable.list.type)};
  }
  std::vector<std::string> known;
  for (const BuiltInColumn& each : built_in_columns) {
    if (is_shown(each)) known.emplace_back(each.name);
    if (each.first == column::speed) known.emplace_back("velocity");
  }
  for (const Schema::Variable& variable : schema.variables) known.push_back(variable.name);
  throw InputError(fmt::format("agents have no field or variable '{}'.{}", name, hint_among(name, known)));
}

Field writable_field(const Schema& schema, int species, std::string_view name) {
  const Field field = field_named(schema, name);
  if (field.column == column::id || (field.list != nullptr ? field.list->type : field.type) == Type::agent)
    throw InputError(fmt::format("'{}' cannot be set", name));
  if (species == schema.grid && is_fixed_in_cells(field.column))
    throw InputError(fmt::format("'{}' cannot be set, as cells stand still at their centres", name));
  if (!schema.has_column(species, field.column)) {
    throw InputError(fmt::format("'{}' has no variable '{}'", schema.species[species].name, name));
  }
  return field;
}

std::string objection_to(const Space& space, Vec point) {
  if (space.is_free(point)) return "";
  const auto text = [&](Vec v) { return formatted(v, "", space.dimensions()); };
  const Geometry& geometry = space.geometry();
  if (space.contains(point)) return text(point) + " is inside an obstacle. Choose a place that is free.";
  return fmt::format("{} is outside the world, which {}. Choose a place inside, or make the world larger.", text(point),
                     space.is_round()
                         ? fmt::format("reaches {} from {}", number_text(geometry.size.x / 2), text(geometry.center()))
                     : geometry.bounded() ? fmt::format("goes from {} to {}", text({}), text(geometry.size))
                                          : "reaches 1e150 from the origin");
}

Vec checked_value(const Schema& schema, const Space& space, int species, const Field& field, Vec value) {
  const auto require = [&](bool holds, std::string_view wanted) {
    if (!holds) throw InputError(fmt::format("'{}' must be {}", field.name, wanted));
  };
  require(!std::isnan(value.x) && !std::isnan(value.y) && !std::isnan(value.z), "a number, not NaN");
  require(schema.dimensions == 3 || value.z == 0, "flat in a 2D world, with no z");
  if (field.column >= column::first_variable) {
    require(field.type != Type::truth || value.x == 0 || value.x == 1, "true or false (1 or 0)");
    return value;
  }
  require(std::isfinite(dot(value, value)), "finite, and less than 1e150");
  if (field.column == column::position) {
    value = space.admit(value);
    if (!space.is_free(value)) throw InputError(objection_to(space, value));
  } else if (field.column == column::state) {
    const auto states = schema.species[species].states;
    if (states == 0 && value.x == -1) return {};
    require(value.x >= 0 && value.x < static_cast<double>(states) && value.x == std::floor(value.x),
            "one of its species' states");
    value.x += schema.species[species].first_state;
  } else if (field.type == Type::number) {
    require(value.x >= 0, "zero or more");
  }
  return value;
}

void set_field(const Field& field, Population& population, Slot slot, Vec checked) {
  if (field.column == column::heading) {
    const double speed = maths::length(checked.x, checked.y, checked.z);
    if (speed > 0) population.set(column::heading, slot, checked / speed);
    if (field.is_velocity) population.set(column::speed, slot, speed);
  } else if (field.column == column::state) {
    population.set_state(slot, checked.x);
  } else if (field.type == Type::vector) {
    population.set(field.column, slot, checked);
  } else {
    population.set(field.column, slot, checked.x);
  }
}

void give_values(const Schema& schema, const World& world, const NewAgent& agent, std::size_t index,
                 Population& newborn, Slot slot) {
  const auto put = [&](std::string_view name, const Value& value) {
    try {
      const Field field = writable_field(schema, agent.species, name);
      if (field.list != nullptr)
        throw InputError(fmt::format("'{}' is a list, and must be given whole", field.list->name));
      if ((field.type == Type::vector) != (value.type == Type::vector)) {
        throw InputError(fmt::format("'{}' takes {}", name, field.type == Type::vector ? "a vector" : "a number"));
      }
      set_field(field, newborn, slot, checked_value(schema, world.space(), agent.species, field, value.vector));
    } catch (const InputError& error) {
      throw AgentError(index, error.cause(), name);
    }
  };
  if (agent.position) put("position", *agent.position);
  if (agent.velocity) put("velocity", *agent.velocity);
  if (agent.size) put("size", *agent.size);
  if (agent.state) put("state", static_cast<double>(*agent.state));
  for (const auto& [name, value] : agent.variables) put(name, value);
  for (const auto& [info, numbers] : agent.lists) {
    try {
      const Field field = writable_field(schema, agent.species, info.name);
      if (field.type != Type::list) throw InputError(fmt::format("'{}' is not a list", info.name));
      check_list(schema, *field.list, numbers);
      newborn.set(field.column, slot, world.lists.add(numbers));
    } catch (const InputError& error) {
      throw AgentError(index, error.cause(), info.name);
    }
  }
}

void write_cells(const Schema& schema, const Space& space, const Field& field, std::span<const double> values,
                 Population& cells) {
  const std::size_t width = schema.width(field.type);
  const auto checked = [&](Slot slot) {
    Vec value;
    for (std::size_t axis = 0; axis < width; ++axis)
      value[static_cast<int>(axis)] = values[slot.number() * width + axis];
    try {
      return checked_value(schema, space, *schema.grid, field, value);
    } catch (const InputError& error) {
      throw InputError(fmt::format("the {} at {}: {}", schema.species[*schema.grid].name,
                                   formatted(cells.vector(column::position, slot), "", schema.dimensions),
                                   error.cause()));
    }
  };
  for (const Slot slot : cells.slots()) checked(slot);
  if (field.column < column::first_variable) {
    for (const Slot slot : cells.slots()) set_field(field, cells, slot, checked(slot));
    return;
  }
  for (std::size_t axis = 0; axis < width; ++axis) {
    double* const stored = cells.write(field.column + axis);
    for (std::size_t slot = 0; slot < cells.count(); ++slot) stored[slot] = values[slot * width + axis];
  }
}

std::vector<std::optional<Slot>> slots_of(const Population& population, std::span<const Id> ids, Executor& executor) {
  std::vector<std::optional<Slot>> slots;
  slots.reserve(ids.size());
  if (population.is_of_cells()) {
    for (const Id id : ids) slots.push_back(population.slot_of(id));
    return slots;
  }
  const std::uint32_t* const ranks = population.ranks(executor.simd(), executor.workers());
  std::vector<Slot> by_id(population.count());
  for (const Slot slot : population.slots()) by_id[ranks[slot.number()]] = slot;
  auto next = by_id.begin();
  for (const Id id : ids) {
    // Ids mostly come in order.
    if (next == by_id.end() || population.id(*next) != id)
      next = std::ranges::lower_bound(by_id, id, {}, [&](Slot slot) { return population.id(slot); });
    slots.push_back(next != by_id.end() && population.id(*next) == id ? std::optional(*next++) : std::nullopt);
  }
  return slots;
}

void read_field(const Schema& schema, int species, const Population& population, const Field& field, Order order,
                Executor& executor, std::span<double> out) {
  const int width = schema.width(field.type);
  if (out.size() != population.count() * width) {
    throw InputError(fmt::format("'{}' has {} values, not {}", field.name, population.count() * width, out.size()));
  }
  const std::uint32_t* const ranks = order == Order::by_id && !population.is_of_cells()
                                         ? population.ranks(executor.simd(), executor.workers())
                                         : nullptr;
  std::array<Operand, 3> parts;
  const bool computed = population.is_computed(field.column);
  for (int axis = 0; axis < width && !computed; ++axis) parts[axis] = population.read(field.column + axis);
  const Operand speeds = population.read(column::speed);
  const double first_state = schema.species[species].first_state;
  const auto copy = [&](const auto& value) {
    executor.workers().for_blocks(population.count(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t slot = begin; slot < end; ++slot) {
        double* const to = &out[(ranks != nullptr ? ranks[slot] : slot) * width];
        to[0] = value(0, slot);
        if (width > 1) to[1] = value(1, slot);
        if (width > 2) to[2] = value(2, slot);
      }
    });
  };
  if (computed) {
    copy([&](int axis, std::size_t slot) { return population.at(field.column + axis, Slot(slot)); });
  } else if (field.is_velocity) {
    // An agent at rest has velocity 0, never -0.
    copy([=](int axis, std::size_t slot) { return parts[axis][slot] * speeds[slot] + 0.0; });
  } else if (field.column == column::state) {
    copy([=](int, std::size_t slot) { return parts[0][slot] == 0 ? -1 : parts[0][slot] - first_state; });
  } else {
    copy([=](int axis, std::size_t slot) { return parts[axis][slot]; });
  }
}

void read_list_field(const Schema& schema, int species, const World& world, const Field& field, Order order,
                     Executor& executor, std::span<double> out) {
  const Population& population = world.species[species];
  const std::size_t width = field.width(schema);
  if (out.size() != population.count() * width)
    throw InputError(fmt::format("'{}' has {} values, not {}", field.name, population.count() * width, out.size()));
  const std::uint32_t* const ranks =
      order == Order::by_id ? population.ranks(executor.simd(), executor.workers()) : nullptr;
  const Operand addresses = population.read(field.column);
  for (std::size_t slot = 0; slot < population.count(); ++slot) {
    show_list(*field.list, world.lists.list(addresses[slot] + static_cast<double>(field.place), width),
              &out[(ranks != nullptr ? ranks[slot] : slot) * width]);
  }
}

void write_list_field(const Schema& schema, int species, const Field& field, std::span<const Slot> slots,
                      std::span<const double> values, World& world) {
  Population& population = world.species[species];
  const std::size_t width = field.width(schema);
  std::vector<double> addresses, numbers(schema.size_of(*field.list));
  for (const Slot slot : slots) {
    std::ranges::copy(world.lists.list(population.at(field.column, slot), numbers.size()), numbers.begin());
    std::ranges::copy(values.subspan(addresses.size() * width, width), &numbers[field.place]);
    try {
      check_list(schema, *field.list, numbers);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} {}: {}", schema.species[species].name, population.id(slot), error.cause()));
    }
    addresses.push_back(world.lists.add(numbers));
  }
  for (std::size_t index = 0; index < slots.size(); ++index)
    population.set(field.column, slots[index], addresses[index]);
}

// The agents' hashes are added, so that their order does not matter.
std::uint64_t state_hash(const Schema& schema, const World& world, Workers& workers) {
  std::atomic<std::uint64_t> total = 0;
  for (int species = 0; species < schema.species_count(); ++species) {
    const Population& population = world.species[species];
    std::vector<Operand> columns;
    for (const BuiltInColumn& each : built_in_columns) {
      if (each.role == BuiltInColumn::Role::bookkeeping || (population.is_of_cells() && is_fixed_in_cells(each.first)))
        continue;
      for (int axis = 0; axis < (each.type == Type::vector ? 3 : 1); ++axis)
        columns.push_back(population.read(each.first + axis));
    }
    std::vector<std::pair<Operand, std::size_t>> lists;
    for (const ColumnId column : schema.species[species].variable_columns) {
      const std::size_t size = schema.columns[column].list_size;
      size > 0 ? lists.push_back({population.read(column), size}) : columns.push_back(population.read(column));
    }
    workers.for_blocks(population.count(), [&](std::size_t begin, std::size_t end) {
      std::vector<double> values(columns.size());
      std::uint64_t sum = 0;
      for (std::size_t slot = begin; slot < end; ++slot) {
        values.resize(columns.size());
        for (std::size_t index = 0; index < columns.size(); ++index) values[index] = columns[index][slot] + 0.0;
        for (const auto& [addresses, size] : lists) {
          for (const double number : world.lists.list(addresses[slot], size)) values.push_back(number + 0.0);
        }
        sum += hash_bytes({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)},
                          population.is_of_cells() ? first_cell_id + slot : species);
      }
      total += sum;
    });
  }
  for (const LinkSet& links : world.links) {
    const std::span<const LinkEnds> ends = links.ends();
    total = hash_bytes({reinterpret_cast<const char*>(ends.data()), ends.size_bytes()}, total);
    for (std::size_t link = 0; link < links.size(); ++link) {
      for (const double value : links.values(link)) total = mixed(total + std::bit_cast<std::uint64_t>(value + 0.0));
    }
  }
  return hash_bytes(std::to_string(world.step), total);
}

}  // namespace covey::detail
