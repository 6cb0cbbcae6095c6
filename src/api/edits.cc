#include <fmt/format.h>

#include <algorithm>

#include "api/values.h"
#include "base/text.h"
#include "engine/births.h"
#include "engine/fields.h"
#include "engine/link_changes.h"
#include "engine/run.h"
#include "engine/stored_lists.h"

// A host's changes between steps.
namespace covey {

void Simulation::set_parameter(std::string_view name, const Value& value) {
  set_parameters(run_->plan, std::array{checked_parameter(run_->plan.schema, name, value)}, run_->world,
                 run_->executor);
}

void Simulation::set_list_parameter(std::string_view name, std::span<const double> numbers) {
  const detail::Schema& schema = run_->plan.schema;
  const auto found = std::ranges::find(schema.parameters, name, &detail::Schema::Parameter::name);
  if (found == schema.parameters.end() || found->type != Type::list) {
    std::vector<std::string> known;
    for (const ListInfo& list : scenario_.list_parameters()) known.push_back(list.name);
    throw InputError(fmt::format("there is no list parameter '{}'.{}", name, detail::hint_among(name, known)));
  }
  check_list(schema, found->list, numbers);
  collect_lists(run_->plan, run_->world);
  const detail::ParameterValue value(found - schema.parameters.begin(), run_->world.lists.add(numbers));
  set_parameters(run_->plan, {&value, 1}, run_->world, run_->executor);
}

void Simulation::link(int kind, const Links& links) {
  const LinkInfo& info = run_->plan.schema.links[run_->plan.schema.checked_link(kind)];
  const std::size_t count = links.ends.size() / 2;
  if (links.ends.size() % 2 != 0) throw InputError("each link takes two ids");
  if (links.values.size() > info.variables.size())
    throw InputError(
        fmt::format("the links '{}' have {} variables, not {}", info.name, info.variables.size(), links.values.size()));
  for (std::size_t variable = 0; variable < links.values.size(); ++variable) {
    const std::size_t given = links.values[variable].size();
    if (given != 0 && given != count)
      throw InputError(
          fmt::format("'{}' of {} links takes {} values, not {}", info.variables[variable].name, count, count, given));
  }
  const auto ends = [&](std::size_t link) { return detail::LinkEnds{links.ends[2 * link], links.ends[2 * link + 1]}; };
  const auto refuse = [](std::size_t link, const std::string& cause) {
    throw InputError(fmt::format("link {}: {}", link, cause));
  };
  add_given_links(run_->plan, kind, {count, ends, links.values, refuse}, run_->world, run_->executor);
}

void Simulation::unlink(int kind, std::span<const Id> ends) {
  const LinkInfo& info = run_->plan.schema.links[run_->plan.schema.checked_link(kind)];
  if (ends.size() % 2 != 0) throw InputError("each link takes two ids");
  remove_given_links(info, ends, run_->world.links[kind]);
}

std::vector<Id> Simulation::add(std::span<const NewAgent> agents) {
  return add_given(run_->plan, agents, run_->world, run_->perception, run_->executor, &run_->log);
}

void Simulation::remove(std::span<const Id> ids) {
  std::vector<std::vector<detail::Slot>> slots;
  for (const detail::Population& population : run_->world.species) {
    std::vector<detail::Slot>& own = slots.emplace_back();
    for (const std::optional<detail::Slot> slot : slots_of(population, ids, run_->executor)) {
      if (slot) own.push_back(*slot);
    }
    if (population.is_of_cells() && !own.empty())
      throw InputError(fmt::format("{} is the id of a cell, and cells cannot be removed", population.id(own.front())));
  }
  remove_agents(std::move(slots), run_->world, run_->executor.workers(), run_->log);
}

void Simulation::write(int species, std::string_view field, std::span<const Id> ids, std::span<const double> values) {
  const detail::Schema& schema = run_->plan.schema;
  const detail::Field target = writable_field(schema, schema.checked_species(species), field);
  const std::size_t width = target.width(schema);
  if (values.size() != ids.size() * width) {
    throw InputError(
        fmt::format("'{}' of {} agents takes {} values, not {}", field, ids.size(), ids.size() * width, values.size()));
  }
  detail::Population& population = run_->world.species[species];
  const std::vector<std::optional<detail::Slot>> slots = slots_of(population, ids, run_->executor);
  const std::string& name = schema.species[species].name;
  std::vector<detail::Slot> found;
  for (const std::optional<detail::Slot> slot : slots) {
    if (!slot) throw InputError(fmt::format("there is no {} with the id {}", name, ids[found.size()]));
    found.push_back(*slot);
  }
  if (target.list != nullptr) {
    collect_lists(run_->plan, run_->world);
    return write_list_field(schema, species, target, found, values, run_->world);
  }
  std::vector<Vec> checked(ids.size());
  for (std::size_t index = 0; index < ids.size(); ++index) {
    for (std::size_t axis = 0; axis < width; ++axis)
      checked[index][static_cast<int>(axis)] = values[index * width + axis];
    try {
      checked[index] = checked_value(schema, run_->world.space(), species, target, checked[index]);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} {}: {}", name, ids[index], error.cause()));
    }
  }
  for (std::size_t index = 0; index < ids.size(); ++index) set_field(target, population, found[index], checked[index]);
}

void Simulation::write(int species, std::string_view field, std::span<const double> values) {
  const detail::Schema& schema = run_->plan.schema;
  if (schema.checked_species(species) != schema.grid || field_named(schema, field).list != nullptr)
    return write(species, field, ids(species), values);
  const detail::Field target = writable_field(schema, species, field);
  detail::Population& cells = run_->world.species[species];
  if (const std::size_t wanted = cells.count() * schema.width(target.type); values.size() != wanted) {
    throw InputError(
        fmt::format("'{}' of {} cells takes {} values, not {}", field, cells.count(), wanted, values.size()));
  }
  write_cells(schema, run_->world.space(), target, values, cells);
}

void Simulation::send(std::string_view event, const Value& value, std::optional<std::span<const Id>> to, Vec from) {
  const detail::Schema& schema = run_->plan.schema;
  const std::optional<detail::EventId> id = schema.find_event(event);
  if (!id || !schema.events[*id].heard) {
    std::vector<std::string> known;
    for (const detail::Schema::Event& each : schema.events) {
      if (each.heard) known.push_back(each.name);
    }
    throw InputError(fmt::format("no rule hears the event '{}'.{}", event, detail::hint_among(event, known)));
  }
  const Type type = schema.events[*id].type;
  // The default value is the zero of any type, and a plain 0 will do for a vector.
  const bool zero = value == Value{} || (type == Type::vector && value == Value(Type::agent, {}));
  const Value sent = zero ? Value(type, {type == Type::agent ? -1.0 : 0.0}) : value;
  detail::check_value(sent, type, schema.dimensions, fmt::format("the event '{}'", event));
  if (!std::isfinite(dot(from, from))) throw InputError("an event must come from a finite place");

  detail::World& world = run_->world;
  detail::Message message{*id,
                          detail::Message::to_all,
                          world.next_id,
                          nobody,
                          static_cast<int>(world.mail.size()),
                          detail::wrapped(from, geometry().period()),
                          sent.vector};
  if (!to) return world.mail.push_back(message);
  message.audience = detail::Message::to_one;
  for (const Id hearer : *to) {
    message.to = hearer;
    const bool is_cell = schema.grid && world.species[*schema.grid].slot_of(hearer);
    if (is_cell || (hearer >= 0 && hearer < world.next_id)) world.mail.push_back(message);
  }
}

}  // namespace covey
