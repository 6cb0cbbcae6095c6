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
/// kind's species in order of id. Sorting the agents changes only the handles.
class LinkIndex {
 public:
  /// The perception has its handles already. With `incoming`, it lists those that lead to an agent.
  void update(const LinkInfo& kind, const LinkSet& links, bool incoming, const World& world,
              const Perception& perception);

  /// The handles at the other ends of an agent's links, in order of id, with a `chunk` of readable room after them.
  std::span<const std::uint32_t> neighbours(double handle) const {
    const Row row = row_of(handle);
    return {handles_.data() + row.first, row.count};
  }
  /// Some of those are 0, for agents that have gone since the links last changed.
  bool has_gaps() const { return has_gaps_; }
  /// Where the link between two agents stands in the set; or 0 for any link, if they have no variables.
  std::optional<std::size_t> find(double handle, double other) const;

 private:
  /// An agent's node, and its entries.
  struct Row {
    std::uint32_t node = IdRanks::absent, first = 0, count = 0;
  };

  /// Any number may stand for the handle, as in a spare lane of a program over pairs.
  Row row_of(double handle) const {
    return handle >= 0 && handle < static_cast<double>(rows_.size()) ? rows_[static_cast<std::uint32_t>(handle)]
                                                                     : Row{};
  }
  void list_links(const LinkInfo& kind, const LinkSet& links, bool incoming, const World& world);

  IdRanks ranks_;
  /// Where each node's entries start; and for each entry the other node, its handle, and the link's place in the set.
  std::vector<std::uint32_t> starts_, others_, handles_, links_;
  /// By handle.
  std::vector<Row> rows_;
  bool has_gaps_ = false;
  /// What those were made for: the links' version; and for each of the two species its order and its first handle.
  std::uint64_t version_ = 0;
  std::array<std::uint64_t, 5> arrangement_{};
};

}  // namespace covey::detail
