#include "engine/effects.h"

#include <climits>

#include "base/overloaded.h"
#include "engine/claims.h"
#include "formula/number_format.h"

namespace covey::detail {
namespace {

/// Carries out one action for the agents of a tile that its guard selects.
struct ActionRecorder {
  const Schema& schema;
  const Job& job;
  const Sources& sources;
  const Results& results;
  TileRows rows;
  const Kernels& kernels;
  Effects& effects;
  EventLog& log;
  Operand guard;
  int rank;
  const Tile& tile = results.tile;

  /// The first selected row from `row` on, or the end of the rows.
  std::size_t next_selected(std::size_t row) const {
    for (; row < rows.end; ++row) {
      if (guard[row] != 0) return row;
      if (row % chunk == 0) return row + kernels.first_outside(guard.rest(row), rows.end - row, 0, 0);
    }
    return rows.end;
  }

  /// Room for the selected rows.
  using RowList = std::array<TileRow, tile_size + chunk>;

  /// For a guard that is a mask.
  std::span<const TileRow> selected(RowList& list) const {
    const std::size_t first = next_selected(rows.begin);
    if (first == rows.end) return {};
    list[0] = first;
    return {list.data(), rows.end - rows.begin == 1 ? 1 : kernels.rows_where(guard, true, rows.end, list.data())};
  }

  template <class Work>
  void for_selected(const Work& work) const {
    RowList list;
    for (const std::size_t row : selected(list)) work(row);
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

  /// Only a scan's list, which is in order of rows, is ever taken in parts.
  std::span<const Pair> pairs_in(ListId id) const {
    const std::span<const Pair> all = results.interpreter.list(id);
    if (rows.end - rows.begin == tile.count) return all;
    const auto from = [&](std::size_t row) { return std::ranges::lower_bound(all, row, {}, &Pair::agent); };
    return {from(rows.begin), from(rows.end)};
  }

  Id id_of(Handle handle) const {
    const int species = sources.perception->species_of(handle);
    return sources.world.species[species].id(sources.perception->slot_of(handle, species));
  }

  void log_transition(int species, Slot slot, GoTo taken) const {
    const Population& population = sources.world.species[species];
    const auto from = static_cast<int>(population.at(column::state, slot));
    if (from == taken.state) return;
    Event event = event_of(Event::Kind::state, sources.world, species, population, slot);
    event.from = from - schema.species[species].first_state;
    event.to = taken.state - schema.species[species].first_state;
    log.note(results.worker, taken.rank, std::move(event));
  }

  /// The guard holds the number of each agent's transition.
  void log_transitions(std::span<const GoTo> transitions) const {
    for (std::size_t row = next_selected(rows.begin); row < rows.end; row = next_selected(row + 1))
      log_transition(tile.species, tile.slot(row), transitions[static_cast<std::size_t>(guard[row]) - 1]);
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
    // Cells have no place among the hearers of a multicast.
    for (const Pair& pair : pairs) hearers[pair.agent] += is_of_cell(pair.other) ? 0 : 1;
    std::vector<Multicast>& multicasts = effects.multicasts[results.worker];
    std::array<std::size_t, tile_size> multicast_of{};
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      multicast_of[row] = multicasts.size();
      if (hearers[row] > few_hearers) multicasts.push_back({message_of(send, row, Message::to_one, 0)});
    }
    for (const Pair& pair : pairs) {
      if (pair.other == handle(pair.agent)) continue;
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
        [&](audience::Sense to) { send_to_neighbours(send, pairs_in(to.hearers)); },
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

  void add_births(const action::Spawn& spawn, std::span<const TileRow> parents) const {
    std::vector<double>& values = effects.birth_values[results.worker];
    const std::size_t first = values.size(), width = spawn.values.size();
    values.resize(first + parents.size() * width);
    for (std::size_t each = 0; each < parents.size(); ++each)
      effects.births[results.worker].push_back({tile.id(parents[each]), &spawn, results.worker, first + each * width});
    for (std::size_t index = 0; index < width && !parents.empty(); ++index) {
      const Operand column = results[spawn.values[index].output];
      for (std::size_t each = 0; each < parents.size(); ++each)
        values[first + each * width + index] = column[parents[each]];
    }
  }

  /// The job runs again for each sibling, which changes nothing but the values that the spawn draws.
  void add_counted_births(const action::Spawn& spawn) const {
    double total = 0, most = 0;
    for_selected([&](std::size_t row) {
      total += results[*spawn.count][row];
      most = std::max(most, results[*spawn.count][row]);
    });
    if (total == 0) return;
    effects.counting_spawn = &spawn;
    double before = effects.counted_births;
    while (!effects.counted_births.compare_exchange_weak(before, before + total)) {
    }
    if (before + total > static_cast<double>(sources.world.settings.max_agents)) return;
    for (std::size_t sibling = 0; static_cast<double>(sibling) < most; ++sibling) {
      if (!results.interpreter.run_for_sibling(job, sources, tile, sibling)) return;
      for_selected([&](TileRow row) {
        if (static_cast<double>(sibling) < results[*spawn.count][row]) add_births(spawn, {&row, 1});
      });
    }
  }

  void operator()(const action::Spawn& spawn) const {
    if (spawn.count) return add_counted_births(spawn);
    RowList list;
    add_births(spawn, selected(list));
  }

  /// False, with nothing done, if some gift is for an agent.
  bool heap_on_cells(ColumnId column, double amount, Operand handles) const {
    RowList list;
    const std::span<const TileRow> givers = selected(list);
    std::vector<std::uint32_t>& cells = effects.heaped_cells[results.worker];
    const std::size_t before = cells.size();
    cells.resize(before + givers.size());
    std::uint32_t* next = cells.data() + before;
    for (const TileRow row : givers) {
      const Handle to(static_cast<std::int64_t>(handles[row]));
      if (is_of_cell(to)) {
        *next++ = cell_index(to);
      } else if (to != no_handle) {
        cells.resize(before);
        return false;
      }
    }
    cells.resize(next - cells.data());
    if (cells.size() > before) effects.heaps[results.worker].push_back({column, amount, cells.size()});
    return true;
  }

  void operator()(const action::Add& add) const {
    std::vector<Effects::Gift>& gifts = effects.gifts[results.worker];
    for (const Store& each : add.amounts) {
      const Operand amounts = results[each.output];
      const auto* const one = std::get_if<OutputId>(&add.to);
      if (add.is_alone && one != nullptr && amounts.is_uniform() && tile.slots == nullptr &&
          heap_on_cells(each.column, amounts[0], results[*one]))
        continue;
      const auto give = [&](std::size_t row, Handle to) {
        if (to == no_handle) return;
        gifts.push_back({tile.id(row), is_of_cell(to) ? nobody : id_of(to), amounts[row], to, each.column, rank});
      };
      match(
          add.to,
          [&](OutputId to) {
            for_selected([&, handles = results[to]](std::size_t row) {
              give(row, Handle(static_cast<std::int64_t>(handles[row])));
            });
          },
          [&](ListId to) {
            for (const Pair& pair : pairs_in(to)) give(pair.agent, pair.other);
          });
    }
  }

  /// In one order, whichever search has made it.
  std::vector<Pair> sorted_pairs(ListId id) const {
    std::vector<Pair> pairs(pairs_in(id).begin(), pairs_in(id).end());
    std::ranges::sort(pairs, {}, [](const Pair& pair) { return std::pair(pair.agent, pair.other); });
    return pairs;
  }

  void operator()(const action::Link& link) const {
    const LinkInfo& kind = schema.links[link.kind];
    effects.links[results.worker].resize(schema.links.size());
    LinkRequests& requests = effects.links[results.worker][link.kind];
    std::vector<std::vector<Pair>> of_pairs(link.values.size());
    for (std::size_t index = 0; index < link.values.size(); ++index) {
      if (const auto* const list = std::get_if<ListId>(&link.values[index])) of_pairs[index] = sorted_pairs(*list);
    }
    std::vector<double> values(link.values.size());
    const auto ask = [&](std::size_t row, Handle to, std::size_t pair) {
      const bool is_from = tile.species == kind.from;
      if (to == no_handle || to == handle(row) || sources.perception->species_of(to) != (is_from ? kind.to : kind.from))
        return;
      const Id own = tile.id(row), other = id_of(to);
      if (link.removes) return requests.remove(ends_of(kind, own, other, is_from));
      for (std::size_t index = 0; index < values.size(); ++index) {
        const auto* const output = std::get_if<OutputId>(&link.values[index]);
        values[index] = output != nullptr ? results[*output][row] : of_pairs[index][pair].squared_distance;
      }
      // Only its two ends can ask for a link.
      requests.add(ends_of(kind, own, other, is_from), (own < other ? 0 : 0x1p32) + rank, values);
    };
    if (const auto* const one = std::get_if<OutputId>(&link.to))
      return for_selected([&](std::size_t row) { ask(row, Handle(static_cast<std::int64_t>(results[*one][row])), 0); });
    const std::vector<Pair> sorted = values.empty() ? std::vector<Pair>() : sorted_pairs(std::get<ListId>(link.to));
    const std::span<const Pair> pairs = values.empty() ? pairs_in(std::get<ListId>(link.to)) : sorted;
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) ask(pairs[pair].agent, pairs[pair].other, pair);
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

  void operator()(const action::GoToOther& go) const {
    for_selected([&](std::size_t row) {
      const Handle prey = (*sources.claims)[handle(row)].prey;
      const int species = sources.perception->species_of(prey);
      if (go.states[species] == 0) return;
      effects.writes[results.worker].push_back({prey, column::state, static_cast<double>(go.states[species])});
      // It follows all that the prey itself does.
      if (log.wants(Event::Kind::state))
        log_transition(species, sources.perception->slot_of(prey, species), {go.states[species], INT_MAX});
    });
  }
};

}  // namespace

std::vector<Effects::Birth>& Effects::sorted_births(Workers& workers) {
  std::vector<Birth>& all = births.gathered();
  // One thread ran all the spawns of a parent, in order.
  workers.sort(all.begin(), all.end(), [](const Birth& a, const Birth& b) {
    return a.parent != b.parent ? a.parent < b.parent : a.first_value < b.first_value;
  });
  return all;
}

void record_actions(const Plan& plan, const Behaviour& behaviour, const Sources& sources, const Results& results,
                    TileRows rows, const Kernels& kernels, Effects& effects, EventLog& log) {
  const auto recorder = [&](OutputId guard, int rank) {
    return ActionRecorder{plan.schema, plan.jobs[behaviour.job], sources, results, rows, kernels, effects,
                          log,         results[guard],           rank};
  };
  if (!behaviour.transitions.empty() && log.wants(Event::Kind::state))
    recorder(behaviour.taken, 0).log_transitions(behaviour.transitions);
  for (const Action& action : behaviour.actions) {
    if (rows.end - rows.begin > 1 || results[action.guard][rows.begin] != 0)
      std::visit(recorder(action.guard, action.rank), action.what);
  }
}

void post_mail(const Perception& perception, Effects& effects, World& world) {
  const std::vector<Message>& mail = effects.mail.gathered();
  world.mail.insert(world.mail.end(), mail.begin(), mail.end());
  effects.mail.clear();
  const Buffer<double>& ids = perception.published[published::id];
  world.multicasts.post(effects.multicasts.gathered(), {ids.data(), ids.size()});
  effects.multicasts.clear();
}

void make_write(const Schema& schema, const Perception& perception, const Effects::Write& write, World& world) {
  const int species = perception.species_of(write.target);
  const Slot slot = perception.slot_of(write.target, species);
  if (write.column == column::state) return world.species[species].set_state(slot, write.value);
  if (schema.has_column(species, write.column)) world.species[species].set(write.column, slot, write.value);
}

void apply_effects(const Schema& schema, const Perception& perception, Effects& effects, World& world) {
  post_mail(perception, effects, world);
  for (std::size_t index = 0; index < effects.cell_columns.size(); ++index)
    world.species[perception.grid].swap_values(effects.cell_columns[index], effects.cell_values[index]);
  effects.cell_columns.clear();
  for (const Effects::Write& write : effects.writes.gathered()) make_write(schema, perception, write, world);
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
