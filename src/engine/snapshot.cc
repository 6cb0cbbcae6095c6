#include "engine/snapshot.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/limits.h"
#include "engine/fields.h"

namespace covey::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "snapshots are little-endian");

constexpr std::string_view magic = "covey-run";
constexpr std::int64_t format_version = 1;

void require(bool holds, std::string_view what) {
  if (!holds) throw InputError(fmt::format("this saved run is damaged: {}", what));
}

/// A species' columns by names that do not depend on how a release lays them out.
std::vector<std::pair<std::string, int>> named_columns(const Model& model, int species) {
  std::vector<std::pair<std::string, int>> columns;
  const auto add = [&](const std::string& name, int first, int width) {
    for (int axis = 0; axis < width && model.kept[first]; ++axis)
      columns.emplace_back(width > 1 ? name + "." + "xyz"[axis] : name, first + axis);
  };
  add("id", column::id, 1);
  add("position", column::position, model.dimensions);
  add("heading", column::heading, model.dimensions);
  add("speed", column::speed, 1);
  add("size", column::size, 1);
  add("state", column::state, 1);
  add("home", column::home, model.dimensions);
  add("laps", column::laps, model.dimensions);
  add("moves", column::moves, 1);
  add("state_moves", column::state_moves, 1);
  for (const int index : model.species[species].variables) {
    add("vars." + model.variables[index].name, model.variables[index].column, model.width(model.variables[index].type));
  }
  return columns;
}

/// What is added to a stored column so that states count from 0 within their species.
double shift_of(const Model& model, int species, int column) {
  return column != column::state                      ? -0.0
         : model.species_info[species].states.empty() ? -1
                                                      : -model.species[species].first_state;
}

struct Writer {
  std::string bytes{magic};

  void integer(std::integral auto value) { raw(static_cast<std::int64_t>(value)); }
  void raw(auto value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }
  void string(std::string_view text) {
    integer(text.size());
    bytes += text;
  }
};

void write_species(Engine& engine, int species, Writer& out) {
  const Population& population = engine.world.species[species];
  const std::uint32_t* const ranks = ranks_of(engine, species);
  const auto columns = named_columns(engine.model, species);
  out.string(engine.model.species_info[species].name);
  out.integer(population.count);
  out.integer(columns.size());
  for (const auto& [name, column] : columns) {
    out.string(name);
    const std::size_t first = out.bytes.size();
    const double shift = shift_of(engine.model, species, column);
    out.bytes.resize(first + population.count * sizeof(double));
    for (std::size_t slot = 0; slot < population.count; ++slot) {
      const double value = population.columns[column][slot] + shift;
      std::memcpy(&out.bytes[first + ranks[slot] * sizeof value], &value, sizeof value);
    }
  }
}

bool is_whole(double value, double least, double most) {
  return value >= least && value <= most && value == std::floor(value);
}

/// Release 0.1.0 left headings of other lengths, up to the root of 3, where friction had made a speed subnormal.
void mend_headings(Population& population) {
  for (std::size_t slot = 0; slot < population.count; ++slot) {
    const Vec heading = population.vector(column::heading, slot);
    require(length(heading) < 2, "a heading is not of length 1");
    if (std::abs(length(heading) - 1) > 1e-9)
      population.set(column::heading, slot, heading == Vec{} ? Vec{1} : unit(heading));
  }
}

void check_agents(const Engine& engine, int species) {
  const Model& model = engine.model;
  const Population& population = engine.world.species[species];
  const double last_id = static_cast<double>(engine.world.next_id) - 1;
  const double states = static_cast<double>(model.species_info[species].states.size());
  const double first_state = states > 0 ? model.species[species].first_state : 0;
  for (std::size_t slot = 0; slot < population.count; ++slot) {
    const auto value = [&](int column) { return population.columns[column][slot]; };
    require(is_whole(value(column::id), slot > 0 ? population.columns[column::id][slot - 1] + 1 : 0, last_id),
            "an id is out of order");
    require(engine.space().contains(population.vector(column::position, slot)), "an agent is outside the world");
    require(std::isfinite(value(column::speed)) && value(column::speed) >= 0 && value(column::size) >= 0,
            "a speed or size is impossible");
    require(is_whole(value(column::state), first_state, first_state + std::max(states - 1, 0.0)),
            "an agent is in no state");
    for (const int index : model.species[species].variables) {
      const Variable& variable = model.variables[index];
      require(variable.type != Type::agent || is_whole(value(variable.column), nobody, limits::id),
              "a variable holds no agent");
      require(variable.type != Type::truth || is_whole(value(variable.column), 0, 1),
              "a variable holds no truth value");
    }
  }
}

}  // namespace

std::string snapshot_of(Engine& engine) {
  const Model& model = engine.model;
  World& world = engine.world;
  Writer out;
  out.integer(format_version);
  out.string(model.name);
  out.string(model.text);
  out.integer(model.overrides.size());
  for (const auto& [key, value] : model.overrides) {
    out.string(key);
    out.string(value);
  }
  out.raw(world.seed);
  for (const std::int64_t each :
       {world.step, world.agent_steps, world.next_id, world.scheduled_before, world.clock.epoch_step()})
    out.integer(each);
  for (const double each : {world.clock.epoch_time(), world.last_time, world.time()}) out.raw(each);
  out.integer(model.parameter_info.size());
  for (std::size_t index = 0; index < model.parameter_info.size(); ++index) {
    out.string(model.parameter_info[index].name);
    for (std::size_t axis = 0; axis < 3; ++axis) out.raw(world.globals[model.parameter_slots[index] + axis]);
  }
  for (int species = 0; species < std::ssize(model.species); ++species) write_species(engine, species, out);
  sort_mail(world.mail, engine.workers);
  out.integer(world.mail.size());
  for (const Message& message : world.mail) {
    out.string(model.events[message.event].name);
    for (const std::int64_t each : {Id{message.audience}, message.to, message.sender, Id{message.rank}})
      out.integer(each);
    out.raw(message.from);
    out.raw(message.value);
  }
  return std::move(out.bytes);
}

SnapshotReader::SnapshotReader(std::string_view bytes) : rest_(bytes) {
  if (!bytes.starts_with(magic)) throw InputError("this is not a run that covey saved");
  take(magic.size());
  if (const auto version = integer(1, limits::id); version > format_version) {
    throw InputError(
        fmt::format("this run was saved in format {}, and this covey reads up to format {}. Use a newer covey.",
                    version, format_version));
  }
  name = string();
  text = string();
  overrides.resize(count(16));
  for (Override& each : overrides) each = {string(), string()};
  seed = std::bit_cast<std::uint64_t>(
      integer(std::numeric_limits<std::int64_t>::min(), std::numeric_limits<std::int64_t>::max()));
}

std::string_view SnapshotReader::take(std::size_t bytes) {
  require(bytes <= rest_.size(), "it is cut short");
  const std::string_view taken = rest_.substr(0, bytes);
  rest_.remove_prefix(bytes);
  return taken;
}

std::int64_t SnapshotReader::integer(std::int64_t least, std::int64_t most) {
  std::int64_t value = 0;
  std::memcpy(&value, take(sizeof value).data(), sizeof value);
  require(value >= least && value <= most, "a number is out of range");
  return value;
}

std::size_t SnapshotReader::count(std::size_t bytes_each) {
  const auto value = static_cast<std::size_t>(integer(0, limits::id));
  require(value * bytes_each <= rest_.size(), "it is cut short");
  return value;
}

double SnapshotReader::number() {
  double value = 0;
  std::memcpy(&value, take(sizeof value).data(), sizeof value);
  return value;
}

Vec SnapshotReader::vector() { return {number(), number(), number()}; }

std::string SnapshotReader::string() { return std::string(take(count(1))); }

void SnapshotReader::read_parameters(Engine& engine) {
  require(count(32) == engine.model.parameter_info.size(), "its parameters are not its scenario's");
  std::vector<std::pair<int, Value>> values;
  for (const ParameterInfo& parameter : engine.model.parameter_info) {
    require(string() == parameter.name, "its parameters are not its scenario's");
    const Vec value = vector();
    require(parameter.type != Type::truth || std::isnan(value.x) || is_whole(value.x, 0, 1),
            "a parameter holds no truth value");
    values.emplace_back(values.size(), value);
  }
  set_parameters(engine, values);
}

void SnapshotReader::read_species(Engine& engine, int species) {
  require(string() == engine.model.species_info[species].name, "its species are not its scenario's");
  Population& population = engine.world.species[species];
  population.count = count(8 * (4 + 2 * engine.model.dimensions));
  auto wanted = named_columns(engine.model, species);
  for (std::size_t left = count(8); left > 0; --left) {
    const std::string column_name = string();
    const std::string_view bytes = take(population.count * sizeof(double));
    // Another release may have kept a column that no formula reads.
    const auto found = std::ranges::find_if(wanted, [&](const auto& each) { return each.first == column_name; });
    if (found == wanted.end()) continue;
    double* const values = population.values(found->second);
    const double shift = shift_of(engine.model, species, found->second);
    for (std::size_t slot = 0; slot < population.count; ++slot) {
      std::memcpy(values + slot, &bytes[slot * sizeof(double)], sizeof(double));
      require(!std::isnan(values[slot]), "a value is not a number");
      if (shift != 0) values[slot] -= shift;
    }
    population.columns[found->second].compact();
    wanted.erase(found);
  }
  require(wanted.empty(), "a field of the agents is missing");
  mend_headings(population);
  check_agents(engine, species);
}

void SnapshotReader::read_mail(Engine& engine) {
  const std::vector<EventPlan>& events = engine.model.events;
  engine.world.mail.resize(count(88));
  for (Message& message : engine.world.mail) {
    const auto event = std::ranges::find(events, string(), &EventPlan::name);
    require(event != events.end(), "a message is of no event");
    message = {static_cast<int>(event - events.begin()),
               static_cast<int>(integer(Message::to_one, std::ssize(engine.model.species) - 1)),
               integer(0, limits::id),
               integer(nobody, limits::id),
               static_cast<int>(integer(0, std::numeric_limits<int>::max())),
               vector(),
               vector()};
    require(std::isfinite(dot(message.from, message.from)), "a message comes from nowhere");
    require(event->type != Type::agent || is_whole(message.value.x, nobody, limits::id), "a message holds no agent");
  }
}

void SnapshotReader::read_world(Engine& engine) {
  World& world = engine.world;
  world.step = integer(0, limits::steps);
  world.agent_steps = integer(0, std::numeric_limits<std::int64_t>::max() / 2);
  world.next_id = integer(0, limits::id);
  world.scheduled_before = integer(0, world.step + 1);
  const std::int64_t epoch_step = integer(0, world.step);
  const Vec times = vector();
  require(!std::isnan(times.x + times.y + times.z), "its clock has no time");
  world.globals[global::step] = static_cast<double>(world.step);
  world.globals[global::time] = times.z;
  read_parameters(engine);
  world.clock = Clock(epoch_step, times.x, engine.settings.dt);
  world.last_time = times.y;

  std::vector<Id> ids;
  for (int species = 0; species < std::ssize(world.species); ++species) {
    read_species(engine, species);
    const std::size_t before = ids.size();
    for (std::size_t slot = 0; slot < world.species[species].count; ++slot)
      ids.push_back(world.species[species].id(slot));
    std::ranges::inplace_merge(ids, ids.begin() + static_cast<std::ptrdiff_t>(before));
  }
  require(std::ranges::adjacent_find(ids) == ids.end(), "an id is used twice");
  require(std::ssize(ids) <= limits::agents, "it has too many agents");
  read_mail(engine);
  require(rest_.empty(), "there is more after its end");
  engine.changed();
}

}  // namespace covey::detail
