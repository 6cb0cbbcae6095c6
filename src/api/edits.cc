#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "engine/fields.h"

// A host's changes between steps.
namespace covey {
namespace {

/// A number may stand for a truth value, and for an agent, where it is one.
void check_value(const Value& value, Type type, int dimensions, const std::string& what) {
  const auto require = [&](bool holds, std::string_view wanted) {
    if (!holds) throw InputError(fmt::format("{} takes {}", what, wanted));
  };
  const Vec parts = value.vector;
  require((value.type == Type::vector) == (type == Type::vector),
          type == Type::vector ? "a vector" : "a number, not a vector");
  require(!std::isnan(parts.x) && !std::isnan(parts.y) && !std::isnan(parts.z), "a number, not NaN");
  require(dimensions == 3 || parts.z == 0, "a vector with no z in a 2D world");
  require(type != Type::truth || parts.x == 0 || parts.x == 1, "true or false");
  require(type != Type::agent || (parts.x >= nobody && parts.x < detail::limits::id && parts.x == std::floor(parts.x)),
          "an agent's id");
}

}  // namespace

void Simulation::set_parameter(std::string_view name, const Value& value) {
  std::vector<std::string> known;
  for (const ParameterInfo& parameter : scenario_.parameters()) {
    if (parameter.name == name) {
      check_value(value, parameter.type, scenario_.dimensions(), "the parameter '" + parameter.name + "'");
      return set_parameters(*engine_, std::array{std::pair(static_cast<int>(known.size()), value)});
    }
    known.push_back(parameter.name);
  }
  throw InputError(fmt::format("there is no parameter '{}'.{}", name, detail::hint_among(name, known)));
}

std::vector<Id> Simulation::add(std::span<const NewAgent> agents) { return add_agents(*engine_, agents, false); }

void Simulation::remove(std::span<const Id> ids) {
  std::vector<std::vector<std::uint32_t>> slots;
  for (int species = 0; species < std::ssize(scenario_.species()); ++species) {
    std::erase(slots.emplace_back(slots_of(*engine_, species, ids)), detail::absent);
  }
  remove_agents(*engine_, slots);
}

void Simulation::write(int species, std::string_view field, std::span<const Id> ids, std::span<const double> values) {
  const detail::Field target = writable_field(engine_->model, engine_->model.checked_species(species), field);
  const std::size_t width = engine_->model.width(target.type);
  if (values.size() != ids.size() * width) {
    throw InputError(
        fmt::format("'{}' of {} agents takes {} values, not {}", field, ids.size(), ids.size() * width, values.size()));
  }
  const std::vector<std::uint32_t> slots = slots_of(*engine_, species, ids);
  std::vector<Vec> checked(ids.size());
  for (std::size_t index = 0; index < ids.size(); ++index) {
    const std::string& name = scenario_.species()[species].name;
    if (slots[index] == detail::absent)
      throw InputError(fmt::format("there is no {} with the id {}", name, ids[index]));
    for (std::size_t axis = 0; axis < width; ++axis)
      checked[index][static_cast<int>(axis)] = values[index * width + axis];
    try {
      checked[index] = checked_value(*engine_, species, target, checked[index]);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} {}: {}", name, ids[index], error.cause()));
    }
  }
  detail::Population& population = engine_->world.species[species];
  for (std::size_t index = 0; index < ids.size(); ++index) set_field(target, population, slots[index], checked[index]);
  if (target.column == detail::column::position) ++population.version;
  engine_->changed();
}

void Simulation::send(std::string_view event, const Value& value, std::optional<std::span<const Id>> to, Vec from) {
  const std::vector<detail::EventPlan>& events = engine_->model.events;
  const auto found = std::ranges::find(events, event, &detail::EventPlan::name);
  if (found == events.end() || !found->heard) {
    std::vector<std::string> known;
    for (const detail::EventPlan& each : events) {
      if (each.heard) known.push_back(each.name);
    }
    throw InputError(fmt::format("no rule hears the event '{}'.{}", event, detail::hint_among(event, known)));
  }
  // The default value is the zero of any type, and a plain 0 will do for a vector.
  const bool zero = value == Value{} || (found->type == Type::vector && value == Value(Type::agent, {}));
  const Value sent = zero ? Value(found->type, {found->type == Type::agent ? -1.0 : 0.0}) : value;
  check_value(sent, found->type, scenario_.dimensions(), "the event '" + found->name + "'");
  if (!std::isfinite(dot(from, from))) throw InputError("an event must come from a finite place");

  detail::World& world = engine_->world;
  detail::Message message{static_cast<int>(found - events.begin()),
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
    if (hearer >= 0 && hearer < world.next_id) world.mail.push_back(message);
  }
}

}  // namespace covey
