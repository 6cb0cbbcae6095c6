// clang-format off
#include "base/simd_targets.h"
#include "space/tree.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "space/tree_lanes.cc"
#include <hwy/foreach_target.h>
#include "base/lanes-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace covey::detail::HWY_NAMESPACE {
namespace {

/// The most neighbours that a lane looks for.
constexpr std::size_t longest_list = 64;
constexpr double nothing = std::numeric_limits<double>::max();

/// Packet traversal: one search in each lane, all going through the tree together.
///
/// A lane keeps its best points in order as *keys*: squared distances whose last bits are replaced by the point's
/// index, so that a minimum and a maximum move both. A lane gives up if that leaves two of its keys too close to tell.
template <int Dimensions, bool Wraps>
class Packet {
 public:
  HWY_INLINE Packet(const Tree& tree, std::span<const Tree::Search> searches)
      : tree_(tree), searches_(searches), index_bits_(std::bit_ceil(tree.points().size()) - 1) {
    std::array<std::array<double, width>, Dimensions> at{};
    std::array<double, width> skipped{};
    std::array<double, width> limits{};
    limits.fill(-1);
    for (std::size_t lane = 0; lane < searches.size(); ++lane) {
      const Tree::Search& search = searches[lane];
      if (search.most == 0 || search.most > longest_list || !(search.radius >= 0)) continue;
      COVEY_EACH(axis, Dimensions) at[axis][lane] = search.centre[axis];
      skipped[lane] = search.skipped_id;
      limits[lane] = search.radius * search.radius;
      most_ = std::max(most_, search.most);
    }
    COVEY_EACH(axis, Dimensions) at_[axis] = load(at[axis].data());
    COVEY_EACH(axis, Dimensions) periods_[axis] = all(tree.period()[axis] > 0 ? tree.period()[axis] : infinity);
    skipped_ = load(skipped.data());
    limits_ = load(limits.data());
    for (std::size_t rank = 0; rank <= most_; ++rank) keys_[rank] = all(nothing);
  }

  /// Each lane first takes the node around its own position, its start node. That bounds its search, however far apart
  /// the lanes are.
  HWY_INLINE void search() {
    std::array<double, width> start_nodes{};
    for (unsigned lanes = bits_of(limits_ >= all(0)); lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const std::size_t start_node = tree_.node_about(searches_[lane].centre, most_ + 1);
      if (std::ranges::count(start_nodes, static_cast<double>(start_node)) == 0) take(tree_.nodes()[start_node]);
      start_nodes[lane] = static_cast<double>(start_node);
      lanes &= ~bits_of(squared_gaps(tree_.nodes()[start_node].box) <= all(0)) | 1U << lane;
    }
    start_nodes_ = load(start_nodes.data());
    if (most_ > 0) visit(1);
  }

  /// Gives the lanes that it has settled.
  HWY_INLINE unsigned report(std::span<Tree::Indexes> found) const {
    Mask settled = limits_ >= all(0);
    std::array<std::array<double, width>, longest_list> keys;
    for (std::size_t rank = 0; rank < most_; ++rank) {
      settled = hn::AndNot(is_tie(rank), settled);
      store(keys_[rank], keys[rank].data());
    }
    for (unsigned lanes = bits_of(settled); lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      found[lane].clear();
      for (std::size_t rank = 0; rank < searches_[lane].most && keys[rank][lane] != nothing; ++rank)
        found[lane].push_back(tree_.points()[std::bit_cast<std::uint64_t>(keys[rank][lane]) & index_bits_].index);
    }
    return bits_of(settled);
  }

 private:
  static HWY_INLINE V with_bits(std::uint64_t bits) { return all(std::bit_cast<double>(bits)); }
  /// No less than the key's squared distance.
  HWY_INLINE V rounded_up(V key) const { return hn::Or(key, with_bits(index_bits_)); }
  HWY_INLINE Mask is_tie(std::size_t rank) const {
    return hn::And(rounded_up(keys_[rank]) >= keys_[rank + 1], keys_[rank + 1] < all(nothing));
  }

  HWY_INLINE V squared_gaps(const Box& box) const {
    std::array<V, Dimensions> gap;
    COVEY_EACH(axis, Dimensions) {
      const V below = all(box.low[axis]) - at_[axis];
      const V above = at_[axis] - all(box.high[axis]);
      gap[axis] = hn::Max(hn::Max(below, above), all(0));
      if constexpr (Wraps) gap[axis] = hn::Min(gap[axis], periods_[axis] + hn::Min(below, above));
    }
    return squared_length<Dimensions>(gap);
  }

  void visit(std::size_t node) {
    if (!hn::AllFalse(doubles, start_nodes_ == all(static_cast<std::uint32_t>(node)))) return;
    if (2 * node >= tree_.nodes().size()) return take(tree_.nodes()[node]);
    const std::array gaps = {squared_gaps(tree_.nodes()[2 * node].box), squared_gaps(tree_.nodes()[2 * node + 1].box)};
    const unsigned wanting = bits_of(hn::Min(gaps[0], gaps[1]) <= limits_);
    if (wanting == 0) return;
    const std::size_t near = bits_of(gaps[1] < gaps[0]) >> std::countr_zero(wanting) & 1U;
    visit(2 * node + near);
    if (!hn::AllFalse(doubles, gaps[1 - near] <= limits_)) visit(2 * node + 1 - near);
  }

  void take(const Tree::Node& node) {
    constexpr std::uint32_t batch = 32;
    const Vec period = tree_.period();
    const Tree::Point* const points = tree_.points().data();
    std::array<V, batch> passed;
    for (std::uint32_t begin = node.begin; begin < node.end; begin += batch) {
      std::size_t count = 0;
      for (std::uint32_t index = begin, end = std::min(begin + batch, node.end); index < end; ++index) {
        std::array<V, Dimensions> offset;
        COVEY_EACH(axis, Dimensions) {
          offset[axis] = all(points[index].position[axis]) - at_[axis];
          if constexpr (Wraps) offset[axis] = nearest_image(offset[axis], period[axis]);
        }
        const V squared = squared_length<Dimensions>(offset);
        const Mask wanted = hn::AndNot(all(points[index].id) == skipped_, squared <= limits_);
        // No key is subnormal, since a host program may have the processor read those as zero.
        const V key = hn::Or(hn::AndNot(with_bits(index_bits_), hn::Max(squared, all(1e-300))), with_bits(index));
        passed[count] = hn::IfThenElse(wanted, key, all(nothing));
        count += bits_of(wanted) != 0 ? 1 : 0;
      }
      if (count > 0) insert({passed.data(), count});
    }
  }

  HWY_INLINE void insert(std::span<V> keys) {
    // Each rank keeps the least key that reaches it, and hands the others on to the next rank.
    for (std::size_t rank = 0; rank <= most_; ++rank) {
      V kept = keys_[rank];
      for (V& key : keys) {
        const V lesser = hn::Min(kept, key);
        key = hn::Max(kept, key);
        kept = lesser;
      }
      keys_[rank] = kept;
    }
    // Giving up at once keeps a crowd on one spot from being searched whole.
    limits_ = hn::IfThenElse(is_tie(most_ - 1), all(-1), hn::Min(limits_, rounded_up(keys_[most_ - 1])));
  }

  const Tree& tree_;
  const std::span<const Tree::Search> searches_;
  const std::uint64_t index_bits_;
  std::size_t most_ = 0;
  std::array<V, Dimensions> at_;
  /// Infinite along an axis that does not wrap.
  std::array<V, Dimensions> periods_;
  /// The limits are squared distances, and negative in a lane that has no search or has given up.
  V skipped_, limits_, start_nodes_;
  /// One more than is wanted, to show a tie for the last rank.
  std::array<V, longest_list + 1> keys_;
};

template <int Dimensions, bool Wraps>
unsigned search_with(const Tree& tree, std::span<const Tree::Search> searches, std::span<Tree::Indexes> found) {
  unsigned settled = 0;
  for (std::size_t first = 0; first < searches.size(); first += width) {
    Packet<Dimensions, Wraps> packet(tree, searches.subspan(first, std::min(width, searches.size() - first)));
    packet.search();
    settled |= packet.report(found.subspan(first)) << first;
  }
  return settled;
}

unsigned search_together(const Tree& tree, int dimensions, std::span<const Tree::Search> searches,
                         std::span<Tree::Indexes> found) {
  if (tree.period() == Vec{})
    return (dimensions == 2 ? search_with<2, false> : search_with<3, false>)(tree, searches, found);
  return (dimensions == 2 ? search_with<2, true> : search_with<3, true>)(tree, searches, found);
}

}  // namespace
}  // namespace covey::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace covey::detail {

void Tree::nearest(std::span<const Search> searches, int dimensions, Simd simd, std::span<Indexes> found) const {
  const unsigned settled = COVEY_VERSION_FOR(simd, search_together)(*this, dimensions, searches, found);
  std::vector<Found> alone;
  for (std::size_t index = 0; index < searches.size(); ++index) {
    if ((settled >> index & 1U) != 0) continue;
    nearest(searches[index], alone);
    found[index].resize(alone.size());
    std::ranges::transform(alone, found[index].begin(), &Found::index);
  }
}

}  // namespace covey::detail
#endif
