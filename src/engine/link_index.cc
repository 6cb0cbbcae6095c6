#include "engine/link_index.h"

#include <algorithm>
#include <numeric>

#include "engine/perception.h"

namespace covey::detail {

void LinkIndex::list_links(const LinkInfo& kind, const LinkSet& links, bool incoming, const World& world) {
  std::vector<Id> ids = world.species[kind.from].ids();
  if (kind.to != kind.from) std::ranges::copy(world.species[kind.to].ids(), std::back_inserter(ids));
  ranks_ = IdRanks(std::move(ids), links.size());
  const bool forward = !incoming, backward = incoming || !kind.directed;
  // Links come in order, so going through them once from each end fills each row in order.
  const auto for_each_entry = [&](const auto& take) {
    for (const bool back : {true, false}) {
      for (std::uint32_t link = 0; link < links.size() && (back ? backward : forward); ++link) {
        const std::uint32_t from = ranks_.rank(links.ends()[link].from), to = ranks_.rank(links.ends()[link].to);
        if (from != IdRanks::absent && to != IdRanks::absent) take(back ? to : from, back ? from : to, link);
      }
    }
  };
  // Each row's count stands two places on, and its next free entry one place on, which leaves its start in its own.
  starts_.assign(ranks_.size() + 2, 0);
  for_each_entry([&](std::uint32_t node, std::uint32_t, std::uint32_t) { ++starts_[node + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  const std::size_t entries = starts_.back();
  if (entries > others_.capacity()) {
    for (auto* const each : {&others_, &handles_, &links_}) *each = std::vector<std::uint32_t>();
    require_memory(entries * sizeof(std::uint32_t) * (links.variables() > 0 ? 3 : 2));
  }
  others_.resize(entries);
  links_.resize(links.variables() > 0 ? entries : 0);
  for_each_entry([&](std::uint32_t node, std::uint32_t other, std::uint32_t link) {
    const std::uint32_t entry = starts_[node + 1]++;
    others_[entry] = other;
    if (!links_.empty()) links_[entry] = link;
  });
}

void LinkIndex::update(const LinkInfo& kind, const LinkSet& links, bool incoming, const World& world,
                       const Perception& perception) {
  const std::array<std::uint64_t, 5> arrangement = {
      world.species[kind.from].order_version(), perception.first_handle[kind.from].number(),
      world.species[kind.to].order_version(), perception.first_handle[kind.to].number(), perception.handle_count()};
  if (version_ == links.version() && arrangement_ == arrangement) return;
  if (version_ != links.version()) list_links(kind, links, incoming, world);
  rows_.assign(perception.handle_count(), {});
  std::vector<std::uint32_t> of_nodes(ranks_.size());
  for (const int species : {kind.from, kind.to}) {
    const Population& population = world.species[species];
    for (const Slot slot : population.slots()) {
      const std::uint32_t node = ranks_.rank(population.id(slot));
      if (node == IdRanks::absent) continue;
      of_nodes[node] = perception.handle_of(species, slot).number();
      rows_[of_nodes[node]] = {node, starts_[node], starts_[node + 1] - starts_[node]};
    }
    if (kind.from == kind.to) break;
  }
  handles_.resize(others_.size() + chunk);
  std::ranges::transform(others_, handles_.begin(), [&](std::uint32_t node) { return of_nodes[node]; });
  has_gaps_ = std::ranges::count(std::span(handles_).first(others_.size()), 0) > 0;
  version_ = links.version();
  arrangement_ = arrangement;
}

std::optional<std::size_t> LinkIndex::find(double handle, double other) const {
  const Row own = row_of(handle);
  const std::span<const std::uint32_t> entries = std::span(others_).subspan(own.first, own.count);
  const std::uint32_t node = row_of(other).node;
  const auto found = std::ranges::lower_bound(entries, node);
  if (found == entries.end() || *found != node) return {};
  return links_.empty() ? 0 : links_[own.first + (found - entries.begin())];
}

}  // namespace covey::detail
