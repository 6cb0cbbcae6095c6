#include <cmath>
#include <cstring>

#include "engine/saved_format.h"
#include "engine/saved_run.h"

namespace covey::detail {
namespace {

void write_vector(Vec vector, ByteWriter& out) {
  for (int axis = 0; axis < 3; ++axis) out.number(vector[axis]);
}

void write_species(const Schema& schema, int species, const World& world, Executor& executor, ByteWriter& out) {
  const Population& population = world.species[species];
  const std::uint32_t* const ranks =
      population.is_of_cells() ? nullptr : population.ranks(executor.simd(), executor.workers());
  const std::vector<ColumnId> columns = saved_columns(schema, species);
  out.text(schema.species[species].name);
  out.integer(population.count());
  out.integer(columns.size());
  for (const ColumnId column : columns) {
    out.text(schema.columns[column].name);
    const std::size_t first = out.bytes.size();
    const double shift = shift_of(schema.species[species], column);
    const Operand values = population.read(column);
    if (const std::size_t size = schema.columns[column].list_size; size > 0) {
      out.bytes.resize(first + population.count() * size * sizeof(double));
      for (std::size_t slot = 0; slot < population.count(); ++slot) {
        std::memcpy(&out.bytes[first + (ranks != nullptr ? ranks[slot] : slot) * size * sizeof(double)],
                    world.lists.list(values[slot], size).data(), size * sizeof(double));
      }
      continue;
    }
    out.bytes.resize(first + population.count() * sizeof(double));
    for (std::size_t slot = 0; slot < population.count(); ++slot) {
      const double value = values[slot] + shift;
      std::memcpy(&out.bytes[first + (ranks != nullptr ? ranks[slot] : slot) * sizeof value], &value, sizeof value);
    }
  }
}

void write_links(const LinkInfo& kind, const LinkSet& links, ByteWriter& out) {
  out.text(kind.name);
  out.integer(links.size());
  for (std::size_t link = 0; link < links.size(); ++link) {
    out.integer(links.ends()[link].from);
    out.integer(links.ends()[link].to);
    for (const double value : links.values(link)) out.number(value);
  }
}

void write_message(const Schema& schema, const Message& message, ByteWriter& out) {
  out.text(schema.events[message.event].name);
  for (const std::int64_t each : {Id{message.audience}, message.to, message.sender, Id{message.rank}})
    out.integer(each);
  write_vector(message.from, out);
  write_vector(message.value, out);
}

void write_mail(const Schema& schema, const std::vector<Message>& mail, ByteWriter& out) {
  out.integer(mail.size());
  for (const Message& message : mail) write_message(schema, message, out);
}

void write_multicasts(const Schema& schema, const Multicasts& multicasts, ByteWriter& out) {
  out.integer(multicasts.roster.size());
  for (const Id id : multicasts.roster) out.integer(id);
  out.integer(multicasts.all.size());
  for (const auto& [message, hearers] : multicasts.all) {
    write_message(schema, message, out);
    out.integer(hearers.runs.size());
    for (const auto& [first_word, words, bits] : hearers.runs) {
      for (const std::uint64_t each : {std::uint64_t{first_word}, std::uint64_t{words}, bits}) out.integer(each);
    }
  }
}

}  // namespace

std::string save_run(const ScenarioSource& source, const Schema& schema, World& world, Executor& executor) {
  ByteWriter out{std::string(saved_run_mark)};
  out.integer(newest_saved_format);
  const auto section = [&](std::string_view tag, const auto& write) {
    out.text(tag);
    out.with_length(write);
  };
  section("scenario", [&] {
    out.text(source.name);
    out.text(source.text);
    out.integer(source.overrides.size());
    for (const Override& each : source.overrides) {
      out.text(each.key);
      out.text(each.value);
    }
  });
  for (const MapFile& map : source.maps) {
    section("map", [&] {
      out.text(map.name);
      out.text(map.bytes);
    });
  }
  section("clock", [&] {
    out.integer(world.seed);
    for (const std::int64_t each :
         {world.step, world.agent_steps, world.next_id, world.scheduled_before, world.clock.epoch_step()})
      out.integer(each);
    write_vector({world.clock.epoch_time(), world.last_time, world.time()}, out);
  });
  section("parameters", [&] {
    out.integer(schema.parameters.size());
    for (std::size_t index = 0; index < schema.parameters.size(); ++index) {
      const auto& [name, type, form] = schema.parameters[index];
      const Vec value = world.globals.vector(global::of_parameter(index));
      const bool is_set_list = type == Type::list && !std::isnan(value.x);
      out.text(name);
      write_vector(is_set_list ? Vec{} : value, out);
      if (!is_set_list) continue;
      for (const double number : world.lists.list(value.x, schema.size_of(form))) out.number(number);
    }
  });
  for (int species = 0; species < schema.species_count(); ++species)
    section("species", [&] { write_species(schema, species, world, executor, out); });
  if (schema.columns[column::index].kept) {
    section("ever born", [&] {
      for (const std::int64_t each : world.ever_born) out.integer(each);
    });
  }
  for (std::size_t kind = 0; kind < schema.links.size(); ++kind)
    section("links", [&] { write_links(schema.links[kind], world.links[kind], out); });
  world.multicasts.sort(executor.workers());
  if (!world.multicasts.all.empty()) section("multicasts", [&] { write_multicasts(schema, world.multicasts, out); });
  sort_mail(world.mail, executor.workers());
  section("mail", [&] { write_mail(schema, world.mail, out); });
  return std::move(out.bytes);
}

}  // namespace covey::detail
