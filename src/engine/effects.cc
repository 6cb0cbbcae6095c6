#include "engine/effects.h"

#include "base/overloaded.h"
#include "engine/claims.h"
#include "formula/number_format.h"

namespace covey::detail {
namespace {

/// Carries out one action for the agents of a tile that its guard selects.
struct ActionRecorder {
  const Schema& schema;
  const Sources& sources;
  const Results& results;
  const Kernels& kernels;
  Effects& effects;
  EventLog& log;
  Operand guard;
  int rank;
  const Tile& tile = results.tile;

  /// The first selected row from `row` on, or the tile's count.
  std::size_t next_selected(std::size_t row) const {
    for (; row % chunk != 0 && row < tile.count; ++row) {
      if (guard[row] != 0) return row;
    }
    return row >= tile.count ? tile.count : row + kernels.first_outside(guard.rest(row), tile.count - row, 0, 0);
  }

  template <class Work>
  void for_selected(const Work& work) const {
    for (std::size_t row = next_selected(0); row < tile.count; row = next_selected(row + 1)) work(row);
  }

  /// `fill(event, row)` adds what is particular to the kind.
  template <class Fill>
  void log_each(Event::Kind kind, const Fill& fill) const {
    if (!log.wants(kind)) return;
    for_selected([&](std::size_t row) {
      Event event = event_of(kind, sources.world, tile.species, *tile.population, tile.slot(row));
      fill(event, row);
      log.note(results.worker, rank, std::move(event));
    });
  }

  Handle handle(std::size_t row) const { return sources.perception->handle_of(tile.species, tile.slot(row)); }

  /// The guard holds the number of each agent's transition.
  void log_transitions(std::span<const GoTo> transitions) const {
    if (!log.wants(Event::Kind::state)) return;
    const int first_state = schema.species[tile.species].first_state;
    for_selected([&](std::size_t row) {
      const GoTo& taken = transitions[static_cast<std::size_t>(guard[row]) - 1];
      const auto from = static_cast<int>(tile.population->at(column::state, tile.slot(row)));
      if (from == taken.state) return;
      Event event = event_of(Event::Kind::state, sources.world, tile.species, *tile.population, tile.slot(row));
      event.from = from - first_state;
      event.to = taken.state - first_state;
      log.note(results.worker, taken.rank, std::move(event));
    });
  }

  void operator()(const action::Raise& raise) const {
    log_each(Event::Kind::raised, [&](Event& event, std::size_t) { event.text = schema.events[raise.event].name; });
  }

  Message message_of(const action::Send& send, std::size_t row, int audience, Id to) const {
    const Vec value = results.value(send.value, row, schema.dimensions).vector;
    return {send.event, audience, to, tile.id(row), rank, tile.position(row), value};
  }

  /// A sender with few hearers posts a message to each, and any other posts one multicast.
  void send_to_neighbours(const action::Send& send, std::span<const Pair> pairs) const {
    constexpr std::size_t few_hearers = 16;
    if (pairs.empty()) return;
    std::array<std::size_t, tile_size> hearers{};
    for (const Pair& pair : pairs) ++hearers[pair.agent];
    std::vector<Multicast>& multicasts = effects.multicasts[results.worker];
    std::array<std::size_t, tile_size> multicast_of{};
    for (std::size_t row = 0; row < tile.count; ++row) {
      multicast_of[row] = multicasts.size();
      if (hearers[row] > few_hearers) multicasts.push_back({message_of(send, row, Message::to_one, 0)});
    }
    const Handle first = handle(0);
    for (const Pair& pair : pairs) {
      if (pair.other == first + pair.agent) continue;
      if (hearers[pair.agent] > few_hearers) {
        multicasts[multicast_of[pair.agent]].hearers.add(pair.other.number());
      } else {
        effects.mail[results.worker].push_back(
            message_of(send, pair.agent, Message::to_one, sources.perception->id_of(pair.other)));
      }
    }
  }

  void operator()(const action::Send& send) const {
    log_each(Event::Kind::sent, [&](Event& event, std::size_t) { event.text = schema.events[send.event].name; });
    if (!schema.events[send.event].heard) return;
    const auto post = [&](std::size_t row, int audience, Id to) {
      effects.mail[results.worker].push_back(message_of(send, row, audience, to));
    };
    const auto broadcast = [&](int audience) {
      for_selected([&](std::size_t row) { post(row, audience, sources.world.next_id); });
    };
    match(
        send.to, [&](audience::All) { broadcast(Message::to_all); },
        [&](audience::Species to) { broadcast(to.species); },
        [&](audience::Sense to) { send_to_neighbours(send, results.interpreter.list(to.hearers)); },
        [&](audience::Agent to) {
          for_selected([&](std::size_t row) {
            if (const auto hearer = static_cast<Id>(results[to.id][row]); hearer != nobody)
              post(row, Message::to_one, hearer);
          });
        });
  }

  void operator()(const action::Say& say) const {
    log_each(Event::Kind::said, [&](Event& event, std::size_t row) {
      event.text = say.texts[0];
      for (std::size_t part = 0; part < say.values.size(); ++part) {
        event.text +=
            formatted(results.value(say.values[part], row, schema.dimensions), say.formats[part], schema.dimensions);
        event.text += say.texts[part + 1];
      }
      event.narrated = say.of_meal;
    });
  }

  void operator()(const action::Spawn& spawn) const {
    std::vector<double>& values = effects.birth_values[results.worker];
    for_selected([&](std::size_t row) {
      effects.births[results.worker].push_back({tile.id(row), &spawn, results.worker, values.size()});
      for (const Store& each : spawn.values) values.push_back(results[each.output][row]);
    });
  }

  void operator()(action::Die /*die*/) const {
    log_each(Event::Kind::died, [](Event&, std::size_t) {});
    for_selected([&](std::size_t row) { effects.deaths[results.worker].push_back(handle(row)); });
  }

  void operator()(const action::SetOther& set) const {
    for_selected([&](std::size_t row) {
      const Handle prey = (*sources.claims)[handle(row)].prey;
      for (const Store& each : set.values)
        effects.writes[results.worker].push_back({prey, each.column, results[each.output][row]});
    });
  }
};

}  // namespace

void record_actions(const Schema& schema, const Behaviour& behaviour, const Sources& sources, const Results& results,
                    const Kernels& kernels, Effects& effects, EventLog& log) {
  if (!behaviour.transitions.empty())
    ActionRecorder{schema, sources, results, kernels, effects, log, results[behaviour.taken], 0}.log_transitions(
        behaviour.transitions);
  for (const Action& action : behaviour.actions)
    std::visit(ActionRecorder{schema, sources, results, kernels, effects, log, results[action.guard], action.rank},
               action.what);
}

void apply_effects(const Schema& schema, const Perception& perception, Effects& effects, World& world) {
  const std::vector<Message>& mail = effects.mail.gathered();
  world.mail.insert(world.mail.end(), mail.begin(), mail.end());
  effects.mail.clear();
  const Buffer<double>& ids = perception.published[published::id];
  world.multicasts.post(effects.multicasts.gathered(), {ids.data(), ids.size()});
  effects.multicasts.clear();

  for (const auto& [target, column, value] : effects.writes.gathered()) {
    const int species = perception.species_of(target);
    if (schema.has_column(species, column))
      world.species[species].set(column, perception.slot_of(target, species), value);
  }
  effects.writes.clear();

  const std::vector<Handle>& deaths = effects.deaths.gathered();
  if (deaths.empty()) return;
  std::vector<std::vector<Slot>> dead(world.species.size());
  for (const Handle handle : deaths) {
    const int species = perception.species_of(handle);
    dead[species].push_back(perception.slot_of(handle, species));
  }
  for (std::size_t species = 0; species < dead.size(); ++species)
    world.species[species].remove(std::move(dead[species]));
  effects.deaths.clear();
}

}  // namespace covey::detail
