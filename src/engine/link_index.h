#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "engine/id_ranks.h"
#include "engine/world.h"

namespace covey::detail {

struct Perception;

/// Lists each agent's links of one kind, in one direction: compressed sparse rows, whose *nodes* are the agents of the
/// kind's species in order of id. Sorting the agents changes only the maps between nodes and handles.
class LinkIndex {
 public:
  /// The perception has its handles already. With `incoming`, it lists those that lead to an agent.
  void update(const LinkInfo& kind, const LinkSet& links, bool incoming, const World& world,
              const Perception& perception);

  /// The nodes at the other ends of an agent's links, ascending. Any number may stand for the handle.
  std::span<const std::uint32_t> neighbours(double handle) const {
    const std::uint32_t node = node_of(handle);
    return node == IdRanks::absent ? std::span<const std::uint32_t>()
                                   : std::span(others_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }
  /// 0 for an agent that has gone since the links last changed.
  const std::uint32_t* handles_of_nodes() const { return handles_.data(); }
  /// Where the link between two agents stands in the set; or 0 for any link, if they have no variables.
  std::optional<std::size_t> find(double handle, double other) const;

 private:
  std::uint32_t node_of(double handle) const {
    return handle >= 0 && handle < static_cast<double>(nodes_.size()) ? nodes_[static_cast<std::uint32_t>(handle)]
                                                                      : IdRanks::absent;
  }
  void list_links(const LinkInfo& kind, const LinkSet& links, bool incoming, const World& world);

  IdRanks ranks_;
  std::vector<std::uint32_t> starts_, others_, links_;
  /// By handle, and by node.
  std::vector<std::uint32_t> nodes_, handles_;
  /// What those were made for: the links' version; and for each of the two species its order and its first handle.
  std::uint64_t version_ = 0;
  std::array<std::uint64_t, 5> arrangement_{};
};

}  // namespace covey::detail
