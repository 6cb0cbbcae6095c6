#include "engine/fields.h"

#include <fmt/format.h>

#include <atomic>
#include <bit>
#include <numeric>

#include "base/hash.h"
#include "base/maths.h"
#include "base/text.h"

namespace covey::detail {
namespace {

constexpr auto built_in_fields = std::to_array<Field>({{"id", Type::number, column::id},
                                                       {"position", Type::vector, column::position},
                                                       {"heading", Type::vector, column::heading},
                                                       {"speed", Type::number, column::speed},
                                                       {"velocity", Type::vector, Field::velocity},
                                                       {"size", Type::number, column::size},
                                                       {"state", Type::number, column::state}});

/// Counts the ids below each in a bitmap, which needs no sort.
void rank_by_bitmap(const double* ids, std::size_t count, double lowest, std::size_t span, std::uint32_t* ranks) {
  std::vector<std::uint64_t> present(span / 64 + 1);
  const auto place = [&](std::size_t slot) { return static_cast<std::size_t>(static_cast<Id>(ids[slot] - lowest)); };
  for (std::size_t slot = 0; slot < count; ++slot) present[place(slot) / 64] |= std::uint64_t{1} << place(slot) % 64;
  std::vector<std::uint32_t> before(present.size());
  for (std::size_t word = 1; word < present.size(); ++word)
    before[word] = before[word - 1] + std::popcount(present[word - 1]);
  for (std::size_t slot = 0; slot < count; ++slot) {
    const std::size_t at = place(slot);
    ranks[slot] = before[at / 64] + std::popcount(present[at / 64] & ((std::uint64_t{1} << at % 64) - 1));
  }
}

}  // namespace

Field field_named(const Model& model, std::string_view name) {
  const auto* const built_in = std::ranges::find(built_in_fields, name, &Field::name);
  if (built_in != built_in_fields.end()) return *built_in;
  if (const Variable* variable = model.find_variable(name)) return {variable->name, variable->type, variable->column};
  std::vector<std::string> known;
  known.reserve(built_in_fields.size() + model.variables.size());
  for (const Field& field : built_in_fields) known.emplace_back(field.name);
  for (const Variable& variable : model.variables) known.push_back(variable.name);
  throw InputError(fmt::format("agents have no field or variable '{}'.{}", name, hint_among(name, known)));
}

Field writable_field(const Model& model, int species, std::string_view name) {
  const Field field = field_named(model, name);
  if (field.column == column::id || field.type == Type::agent)
    throw InputError(fmt::format("'{}' cannot be set", name));
  if (!model.has_column(species, field.column)) {
    throw InputError(fmt::format("'{}' has no variable '{}'", model.species_info[species].name, name));
  }
  return field;
}

Vec checked_value(const Engine& engine, int species, const Field& field, Vec value) {
  const auto require = [&](bool holds, std::string_view wanted) {
    if (!holds) throw InputError(fmt::format("'{}' must be {}", field.name, wanted));
  };
  require(!std::isnan(value.x) && !std::isnan(value.y) && !std::isnan(value.z), "a number, not NaN");
  require(engine.model.dimensions == 3 || value.z == 0, "flat in a 2D world, with no z");
  if (field.column >= column::first_variable) {
    require(field.type != Type::truth || value.x == 0 || value.x == 1, "true or false (1 or 0)");
    return value;
  }
  require(std::isfinite(dot(value, value)), "finite, and less than 1e150");
  if (field.column == column::position) {
    value = engine.space().admit(value);
    if (!engine.space().is_free(value)) throw InputError(objection_to(engine.space(), value));
  } else if (field.column == column::state) {
    const auto states = std::ssize(engine.model.species_info[species].states);
    if (states == 0 && value.x == -1) return {};
    require(value.x >= 0 && value.x < static_cast<double>(states) && value.x == std::floor(value.x),
            "one of its species' states");
    value.x += engine.model.species[species].first_state;
  } else if (field.type == Type::number) {
    require(value.x >= 0, "zero or more");
  }
  return value;
}

void set_field(const Field& field, Population& population, std::size_t slot, Vec checked) {
  if (field.column == Field::velocity || field.column == column::heading) {
    const double speed = maths::length(checked.x, checked.y, checked.z);
    if (speed > 0) population.set(column::heading, slot, checked / speed);
    if (field.column == Field::velocity) population.set(column::speed, slot, speed);
  } else if (field.column == column::state) {
    population.set_state(slot, checked.x);
  } else if (field.type == Type::vector) {
    population.set(field.column, slot, checked);
  } else {
    population.set(field.column, slot, checked.x);
  }
}

const std::uint32_t* ranks_of(Engine& engine, int species) {
  Population& population = engine.world.species[species];
  Ranks& known = engine.ranks[species];
  const std::size_t count = population.count;
  known.of_slot.resize(count);
  std::uint32_t* const ranks = known.of_slot.data();
  if (std::exchange(known.version, population.version) == population.version || count == 0) return ranks;
  double* const ids = population.values(column::id);
  const Box range = bounds_of({{ids, ids, ids}, count, 1}, engine.simd, engine.workers);
  const double lowest = range.low.x;
  const auto span = static_cast<std::size_t>(range.high.x - lowest) + 1;
  if (span == count) {
    engine.workers.for_blocks(count, [=](std::size_t begin, std::size_t end) {
      for (std::size_t slot = begin; slot < end; ++slot) ranks[slot] = static_cast<std::int32_t>(ids[slot] - lowest);
    });
  } else if (span / 64 <= 2 * count) {
    rank_by_bitmap(ids, count, lowest, span, ranks);
  } else {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    engine.workers.sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return ids[a] < ids[b]; });
    for (std::uint32_t rank = 0; rank < count; ++rank) ranks[order[rank]] = rank;
  }
  return ranks;
}

std::vector<std::uint32_t> slots_of(Engine& engine, int species, std::span<const Id> ids) {
  const Population& population = engine.world.species[species];
  const std::uint32_t* const ranks = ranks_of(engine, species);
  std::vector<std::uint32_t> by_id(population.count);
  for (std::uint32_t slot = 0; slot < population.count; ++slot) by_id[ranks[slot]] = slot;
  std::vector<std::uint32_t> slots;
  slots.reserve(ids.size());
  auto next = by_id.begin();
  for (const Id id : ids) {
    // Ids mostly come in order.
    if (next == by_id.end() || population.id(*next) != id) {
      next = std::ranges::lower_bound(by_id, id, {}, [&](std::uint32_t slot) { return population.id(slot); });
    }
    slots.push_back(next != by_id.end() && population.id(*next) == id ? *next++ : absent);
  }
  return slots;
}

void read_field(Engine& engine, int species, const Field& field, std::span<double> out, Order order) {
  Population& population = engine.world.species[species];
  const int width = engine.model.width(field.type);
  if (out.size() != population.count * width) {
    throw InputError(fmt::format("'{}' has {} values, not {}", field.name, population.count * width, out.size()));
  }
  const std::uint32_t* const ranks = order == Order::by_id ? ranks_of(engine, species) : nullptr;
  const int first = field.column == Field::velocity ? column::heading : field.column;
  std::array<Operand, 3> parts;
  for (int axis = 0; axis < width; ++axis) parts[axis] = population.columns[first + axis].from(0);
  const Operand speeds = population.columns[column::speed].from(0);
  const double first_state = engine.model.species[species].first_state;
  const auto copy = [&](const auto& value) {
    engine.workers.for_blocks(population.count, [&](std::size_t begin, std::size_t end) {
      for (std::size_t slot = begin; slot < end; ++slot) {
        double* const to = &out[(ranks != nullptr ? ranks[slot] : slot) * width];
        to[0] = value(0, slot);
        if (width > 1) to[1] = value(1, slot);
        if (width > 2) to[2] = value(2, slot);
      }
    });
  };
  if (field.column == Field::velocity) {
    // An agent at rest has velocity 0, never -0.
    copy([=](int axis, std::size_t slot) { return parts[axis][slot] * speeds[slot] + 0.0; });
  } else if (field.column == column::state) {
    copy([=](int, std::size_t slot) { return parts[0][slot] == 0 ? -1 : parts[0][slot] - first_state; });
  } else {
    copy([=](int axis, std::size_t slot) { return parts[axis][slot]; });
  }
}

// The agents' hashes are added, so that their order does not matter.
std::uint64_t state_hash(Engine& engine) {
  std::atomic<std::uint64_t> total = 0;
  for (int species = 0; species < std::ssize(engine.world.species); ++species) {
    const Population& population = engine.world.species[species];
    std::vector<int> columns(column::home);
    std::iota(columns.begin(), columns.end(), 0);
    for (const int index : engine.model.species[species].variables) {
      const Variable& variable = engine.model.variables[index];
      for (int axis = 0; axis < engine.model.width(variable.type); ++axis) columns.push_back(variable.column + axis);
    }
    engine.workers.for_blocks(population.count, [&](std::size_t begin, std::size_t end) {
      std::vector<double> values(columns.size());
      std::uint64_t sum = 0;
      for (std::size_t slot = begin; slot < end; ++slot) {
        for (std::size_t index = 0; index < columns.size(); ++index)
          values[index] = population.columns[columns[index]][slot] + 0.0;
        sum += hash_bytes({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)}, species);
      }
      total += sum;
    });
  }
  return hash_bytes(std::to_string(engine.world.step), total);
}

}  // namespace covey::detail
