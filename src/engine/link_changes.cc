#include "engine/link_changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "engine/id_ranks.h"

namespace covey::detail {
namespace {

template <class T>
void grow_for(std::vector<T>& items, std::size_t more) {
  if (items.size() + more <= items.capacity()) return;
  const std::size_t room = items.size() + std::max(more, items.size() / 2 + 16);
  require_memory(room * sizeof(T));
  items.reserve(room);
}

/// Both ends often ask for a link, so a long list drops its repeats before it grows.
void add_ends(std::vector<LinkEnds>& links, LinkEnds ends) {
  constexpr std::size_t long_list = 1U << 22U;
  if (links.size() == links.capacity() && links.size() >= long_list) {
    sort_links(links);
    grow_for(links, links.size() / 3);
  }
  grow_for(links, 1);
  links.push_back(ends);
}

template <class T>
void move_onto(std::vector<T>& all, std::vector<T>& more) {
  if (all.empty()) return all.swap(more);
  grow_for(all, more.size());
  all.insert(all.end(), more.begin(), more.end());
  more = {};
}

}  // namespace

void LinkRequests::remove(LinkEnds ends) { add_ends(removals, ends); }

void LinkRequests::add(LinkEnds ends, double precedence, std::span<const double> values) {
  if (values.empty()) return add_ends(additions.ends, ends);
  grow_for(additions.ends, 1);
  grow_for(additions.details, values.size() + 1);
  additions.ends.push_back(ends);
  additions.details.push_back(precedence);
  additions.details.insert(additions.details.end(), values.begin(), values.end());
}

void change_links(std::span<std::vector<LinkRequests>> requests, World& world) {
  for (std::size_t kind = 0; kind < world.links.size(); ++kind) {
    LinkRequests all;
    for (std::vector<LinkRequests>& of_thread : requests) {
      if (kind >= of_thread.size()) continue;
      move_onto(all.removals, of_thread[kind].removals);
      move_onto(all.additions.ends, of_thread[kind].additions.ends);
      move_onto(all.additions.details, of_thread[kind].additions.details);
    }
    world.links[kind].remove(std::move(all.removals));
    world.links[kind].add(std::move(all.additions));
  }
  drop_links_of_departed(world);
}

void drop_links_of_departed(World& world) {
  std::vector<Id> departed;
  for (Population& population : world.species)
    std::ranges::copy(population.take_departed(), std::back_inserter(departed));
  for (LinkSet& links : world.links) links.remove_those_of(departed);
}

void add_given_links(const Plan& plan, int kind, const GivenLinks& given, World& world, Executor& executor) {
  const LinkInfo& info = plan.schema.links[kind];
  const IdRanks firsts(world.species[info.from].ids(), given.count), seconds(world.species[info.to].ids(), given.count);
  const std::vector<Value> defaults = executor.evaluate(plan.link_defaults[kind], world);
  const auto require = [&](std::size_t link, Id id, const IdRanks& members, int species) {
    if (members.contains(id)) return;
    const std::string& name = plan.schema.species[species].name;
    const std::vector<Id> ids = world.species[species].ids();
    given.refuse(link, fmt::format("there is no {} with the id {}. {}", name, id,
                                   ids.empty() ? "There is none at all."
                                               : fmt::format("Their ids go from {} to {}.", std::ranges::min(ids),
                                                             std::ranges::max(ids))));
  };
  NewLinks links;
  grow_for(links.ends, given.count);
  grow_for(links.details, defaults.empty() ? 0 : given.count * (defaults.size() + 1));
  for (std::size_t link = 0; link < given.count; ++link) {
    const auto [a, b] = given.ends(link);
    const bool in_order = info.directed || firsts.contains(a) || !seconds.contains(a);
    require(link, in_order ? a : b, firsts, info.from);
    require(link, in_order ? b : a, seconds, info.to);
    if (a == b) continue;
    links.ends.push_back(ends_of(info, a, b, in_order));
    if (!defaults.empty()) links.details.push_back(static_cast<double>(link));
    for (std::size_t variable = 0; variable < defaults.size(); ++variable) {
      const bool is_given = variable < given.values.size() && !given.values[variable].empty() &&
                            !std::isnan(given.values[variable][link]);
      const double value =
          links.details.emplace_back(is_given ? given.values[variable][link] : defaults[variable].number());
      const auto& [name, type] = info.variables[variable];
      if (type == Type::truth ? value != 0 && value != 1 : !std::isfinite(value)) {
        given.refuse(link, fmt::format("'{}' must be {}, not {}", name,
                                       type == Type::truth ? "true or false (1 or 0)" : "finite", number_text(value)));
      }
    }
  }
  world.links[kind].add(std::move(links));
}

void remove_given_links(const LinkInfo& kind, std::span<const Id> ends, LinkSet& links) {
  std::vector<LinkEnds> gone;
  for (std::size_t first = 0; first + 1 < ends.size(); first += 2) {
    gone.push_back({ends[first], ends[first + 1]});
    if (!kind.directed) gone.push_back({ends[first + 1], ends[first]});
  }
  links.remove(std::move(gone));
}

}  // namespace covey::detail
