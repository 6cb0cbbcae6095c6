#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "engine/id_ranks.h"
#include "engine/inbox.h"
#include "engine/saved_format.h"
#include "engine/saved_run.h"
#include "engine/settings.h"

namespace covey::detail {
namespace {

/// The clock's five integers and three times, which follow the seed.
constexpr std::size_t clock_bytes = 8 * sizeof(double);
/// The least that a message takes.
constexpr std::size_t message_bytes = 88;

InputError damage(std::string_view what) { return InputError(fmt::format("this saved run is damaged: {}", what)); }

void require(bool holds, std::string_view what) {
  if (!holds) throw damage(what);
}

bool is_whole(double value, double least, double most) {
  return value >= least && value <= most && value == std::floor(value);
}

/// The highest id that a variable or a message may hold.
Id last_id(const World& world) {
  const Terrain* const terrain = world.settings.terrain.get();
  return terrain != nullptr ? first_cell_id + static_cast<Id>(terrain->lattice().size()) - 1 : limits::id;
}

std::int64_t read_integer(ByteReader& in, std::int64_t least, std::int64_t most) {
  const std::int64_t value = in.integer();
  require(value >= least && value <= most, "a number is out of range");
  return value;
}

Vec read_vector(ByteReader& in) { return {in.number(), in.number(), in.number()}; }

/// Gives its address in the world's heap.
double read_list(const Schema& schema, const ListInfo& form, const World& world, ByteReader& in) {
  const std::size_t size = schema.size_of(form);
  const std::string_view bytes = in.take(size * sizeof(double));
  const ListHeap::Room room = world.lists.allocate(size);
  std::memcpy(room.numbers, bytes.data(), bytes.size());
  for (const double number : std::span(room.numbers, size)) {
    require(form.type == Type::agent   ? is_whole(number, 0, static_cast<double>(last_id(world) + 1))
            : form.type == Type::truth ? is_whole(number, 0, 1)
                                       : !std::isnan(number),
            "a list holds an impossible value");
  }
  return room.address;
}

void read_links(const LinkInfo& kind, const World& world, ByteReader& in, LinkSet& links) {
  require(in.text() == kind.name, "its links are not its scenario's");
  NewLinks read;
  read.ends.resize(in.count(sizeof(LinkEnds) + kind.variables.size() * sizeof(double)));
  const IdRanks firsts(world.species[kind.from].ids(), read.ends.size()),
      seconds(world.species[kind.to].ids(), read.ends.size());
  for (LinkEnds& ends : read.ends) {
    ends = {in.integer(), in.integer()};
    require(firsts.contains(ends.from) && seconds.contains(ends.to) && ends.from != ends.to &&
                ends == ends_of(kind, ends.from, ends.to, true),
            "a link does not join two agents");
    if (!kind.variables.empty()) read.details.push_back(0);
    for (const FieldInfo& variable : kind.variables) {
      const double value = read.details.emplace_back(in.number());
      require(variable.type == Type::truth ? is_whole(value, 0, 1) : std::isfinite(value),
              "a link has an impossible value");
    }
  }
  links.add(std::move(read));
}

std::vector<ParameterValue> read_parameters(const Schema& schema, const World& world, ByteReader& in) {
  require(in.count(32) == schema.parameters.size(), "its parameters are not its scenario's");
  std::vector<ParameterValue> values;
  for (const Schema::Parameter& parameter : schema.parameters) {
    require(in.text() == parameter.name, "its parameters are not its scenario's");
    Vec value = read_vector(in);
    if (parameter.type == Type::list && !std::isnan(value.x)) value = {read_list(schema, parameter.list, world, in)};
    require(parameter.type != Type::truth || std::isnan(value.x) || is_whole(value.x, 0, 1),
            "a parameter holds no truth value");
    values.emplace_back(values.size(), value);
  }
  return values;
}

/// Release 0.1.0 left headings of other lengths, up to the root of 3, where friction had made a speed subnormal.
void mend_headings(Population& population) {
  for (const Slot slot : population.slots()) {
    const Vec heading = population.vector(column::heading, slot);
    require(length(heading) < 2, "a heading is not of length 1");
    if (std::abs(length(heading) - 1) > 1e-9)
      population.set(column::heading, slot, heading == Vec{} ? Vec{1} : unit(heading));
  }
}

void check_agents(const Schema& schema, int species, const World& world, const Population& population) {
  const Schema::Species& own = schema.species[species];
  const double first_state = own.states > 0 ? own.first_state : 0;
  double previous_id = -1;
  for (const Slot slot : population.slots()) {
    const auto value = [&](ColumnId column) { return population.at(column, slot); };
    require(population.is_of_cells() ||
                is_whole(value(column::id), previous_id + 1, static_cast<double>(world.next_id) - 1),
            "an id is out of order");
    previous_id = value(column::id);
    require(world.space().contains(population.vector(column::position, slot)), "an agent is outside the world");
    require(std::isfinite(value(column::speed)) && value(column::speed) >= 0 && value(column::size) >= 0,
            "a speed or size is impossible");
    require(is_whole(value(column::state), first_state, first_state + std::max(own.states - 1, 0)),
            "an agent is in no state");
    for (const VariableId id : own.variables) {
      const Schema::Variable& variable = schema.variables[id];
      require(
          variable.type != Type::agent || is_whole(value(variable.column), nobody, static_cast<double>(last_id(world))),
          "a variable holds no agent");
      require(variable.type != Type::truth || is_whole(value(variable.column), 0, 1),
              "a variable holds no truth value");
    }
  }
}

Population read_species(const Schema& schema, int species, const World& world, ByteReader& in) {
  require(in.text() == schema.species[species].name, "its species are not its scenario's");
  const bool is_grid = species == schema.grid;
  const std::size_t count = is_grid ? in.integer() : in.count(sizeof(double) * (4 + 2 * schema.dimensions));
  Population population = is_grid ? Population::cells(schema, world.settings.terrain->lattice())
                                  : Population::newborn(schema, species, count);
  require(count == population.count(), "its cells are not its scenario's");
  std::vector<ColumnId> wanted = saved_columns(schema, species);
  for (std::size_t left = in.count(8); left > 0; --left) {
    const std::string_view name = in.text();
    const auto found = std::ranges::find_if(wanted, [&](ColumnId each) { return schema.columns[each].name == name; });
    if (found != wanted.end() && schema.columns[*found].list_size > 0) {
      const ListInfo& form = std::ranges::find(schema.variables, *found, &Schema::Variable::column)->list;
      for (double& address : std::span(population.write(*found), count)) address = read_list(schema, form, world, in);
      wanted.erase(found);
      continue;
    }
    const std::string_view bytes = in.take(count * sizeof(double));
    // Another release may have kept a column that no formula reads.
    if (found == wanted.end()) continue;
    double* const values = population.write(*found);
    const double shift = shift_of(schema.species[species], *found);
    for (std::size_t slot = 0; slot < count; ++slot) {
      std::memcpy(values + slot, &bytes[slot * sizeof(double)], sizeof(double));
      require(!std::isnan(values[slot]), "a value is not a number");
      if (shift != 0) values[slot] -= shift;
    }
    wanted.erase(found);
  }
  require(wanted.empty(), "a field of the agents is missing");
  if (!is_grid) mend_headings(population);
  check_agents(schema, species, world, population);
  return population;
}

/// Each species is in order of id.
void check_ids(const World& world) {
  std::vector<Id> ids;
  for (const Population& population : world.species) {
    if (population.is_of_cells()) continue;
    const auto before = std::ssize(ids);
    for (const Slot slot : population.slots()) ids.push_back(population.id(slot));
    std::ranges::inplace_merge(ids, ids.begin() + before);
  }
  require(std::ranges::adjacent_find(ids) == ids.end(), "an id is used twice");
  require(std::ssize(ids) <= limits::agents, "it has too many agents");
}

Message read_message(const Schema& schema, Id most, ByteReader& in) {
  const std::optional<EventId> event = schema.find_event(in.text());
  require(event.has_value(), "a message is of no event");
  const Message message{*event,
                        static_cast<int>(read_integer(in, Message::to_one, schema.species_count() - 1)),
                        read_integer(in, 0, most),
                        read_integer(in, nobody, most),
                        static_cast<int>(read_integer(in, 0, std::numeric_limits<int>::max())),
                        read_vector(in),
                        read_vector(in)};
  require(std::isfinite(dot(message.from, message.from)), "a message comes from nowhere");
  require(schema.events[*event].type != Type::agent || is_whole(message.value.x, nobody, static_cast<double>(most)),
          "a message holds no agent");
  return message;
}

std::vector<Message> read_mail(const Schema& schema, Id most, ByteReader& in) {
  std::vector<Message> mail(in.count(message_bytes));
  for (Message& message : mail) message = read_message(schema, most, in);
  return mail;
}

Multicasts read_multicasts(const Schema& schema, Id most, ByteReader& in) {
  Multicasts multicasts;
  multicasts.roster.resize(in.count(sizeof(Id)));
  for (Id& id : multicasts.roster) id = read_integer(in, nobody, most);
  const auto words = static_cast<std::int64_t>(multicasts.roster.size() / BitRuns::word_bits);
  multicasts.all.resize(in.count(message_bytes));
  for (auto& [message, hearers] : multicasts.all) {
    message = read_message(schema, most, in);
    require(message.audience == Message::to_one, "a multicast is not to single agents");
    hearers.runs.resize(in.count(3 * sizeof(std::int64_t)));
    for (BitRuns::Run& run : hearers.runs) {
      run.first_word = static_cast<std::uint32_t>(read_integer(in, 0, words));
      run.words = static_cast<std::uint32_t>(read_integer(in, 1, words - run.first_word));
      run.bits = static_cast<std::uint64_t>(in.integer());
    }
  }
  return multicasts;
}

}  // namespace

/// Format 1 has the same parts in the same order, with no tags or lengths.
template <class Read>
void SavedRunReader::section(std::string_view tag, const Read& read) {
  if (format_ == 1) return read(bytes_);
  require(bytes_.text() == tag, fmt::format("its section '{}' is missing", tag));
  ByteReader part = bytes_.part();
  read(part);
  require(part.at_end(), fmt::format("its section '{}' is too long", tag));
}

SavedRunReader::SavedRunReader(std::string_view bytes) : bytes_(bytes, damage("it is cut short")) {
  if (!bytes.starts_with(saved_run_mark)) throw InputError("this is not a run that covey saved");
  bytes_.take(saved_run_mark.size());
  format_ = read_integer(bytes_, 1, limits::id);
  if (format_ > newest_saved_format) {
    throw InputError(
        fmt::format("this run was saved in format {}, and this covey reads up to format {}. Use a newer covey.",
                    format_, newest_saved_format));
  }
  section("scenario", [&](ByteReader& in) {
    source_.name = in.text();
    source_.text = in.text();
    source_.overrides.resize(in.count(16));
    for (Override& each : source_.overrides) each = {std::string(in.text()), std::string(in.text())};
  });
  while (format_ > 1 && ByteReader(bytes_).text() == "map")
    section("map", [&](ByteReader& in) { source_.maps.push_back({std::string(in.text()), in.text()}); });
  section("clock", [&](ByteReader& in) {
    seed_ = static_cast<std::uint64_t>(in.integer());
    clock_ = in.take(clock_bytes);
  });
}

void SavedRunReader::read_world(const Plan& plan, World& world, Executor& executor) {
  ByteReader clock(clock_, damage("it is cut short"));
  world.step = read_integer(clock, 0, limits::steps);
  world.agent_steps = read_integer(clock, 0, std::numeric_limits<std::int64_t>::max() / 2);
  world.next_id = read_integer(clock, 0, limits::id);
  world.scheduled_before = read_integer(clock, 0, world.step + 1);
  const std::int64_t epoch_step = read_integer(clock, 0, world.step);
  const auto [epoch_time, last_time, time] = read_vector(clock);
  require(!std::isnan(epoch_time + last_time + time), "its clock has no time");
  world.globals.set(global::step, static_cast<double>(world.step));
  world.globals.set(global::time, time);
  // The run may have begun with parameters that gave it other cells than its scenario's.
  world.settings.space = nullptr;
  world.settings.terrain = nullptr;
  section("parameters",
          [&](ByteReader& in) { set_parameters(plan, read_parameters(plan.schema, world, in), world, executor); });
  // After the parameters, as a change of `dt` restarts the clock.
  world.clock = Clock(epoch_step, epoch_time, world.settings.dt);
  world.last_time = last_time;

  for (int species = 0; species < plan.schema.species_count(); ++species)
    section("species",
            [&](ByteReader& in) { world.species[species].append(read_species(plan.schema, species, world, in)); });
  check_ids(world);
  if (plan.schema.columns[column::index].kept) {
    section("ever born", [&](ByteReader& in) {
      for (int species = 0; species < plan.schema.species_count(); ++species)
        world.ever_born[species] = read_integer(in, 0, species == plan.schema.grid ? limits::cells : world.next_id);
    });
  }
  for (std::size_t kind = 0; kind < plan.schema.links.size(); ++kind)
    section("links", [&](ByteReader& in) { read_links(plan.schema.links[kind], world, in, world.links[kind]); });
  if (format_ > 1 && ByteReader(bytes_).text() == "multicasts")
    section("multicasts", [&](ByteReader& in) { world.multicasts = read_multicasts(plan.schema, last_id(world), in); });
  section("mail", [&](ByteReader& in) { world.mail = read_mail(plan.schema, last_id(world), in); });
  require(bytes_.at_end(), "there is more after its end");
}

}  // namespace covey::detail
