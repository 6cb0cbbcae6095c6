#include "render/link_layer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>

#include "sweep/seeds.h"

namespace covey::detail {
namespace {

/// Whether a link is in a sample of one in `thinning`. A smaller sample is part of every larger one.
bool is_sampled(Id from, Id to, std::uint64_t thinning) {
  return thinning == 1 || (scramble(scramble(from) + to) & (thinning - 1)) == 0;
}

std::size_t links_shown(const Simulation& simulation) {
  std::size_t count = 0;
  for (int kind = 0; const LinkInfo& link : simulation.scenario().links()) {
    count += link.shown ? simulation.link_count(kind) : 0;
    ++kind;
  }
  return count;
}

/// Each of several kinds is thinned until it has its share of the limit, so that a few links show beside many.
std::uint64_t thinning_for(double amount, double limit, std::size_t kinds) {
  return std::bit_ceil(
      static_cast<std::uint64_t>(std::clamp(std::ceil(amount * static_cast<double>(kinds) / limit), 1.0, 1e18)));
}

/// Finds agents in a frame by their ids: in a plain table unless the ids lie far apart.
class AgentIndexes {
 public:
  explicit AgentIndexes(std::span<const double> ids) : first_(static_cast<Id>(std::ranges::min(ids))) {
    const auto range = static_cast<std::size_t>(static_cast<Id>(std::ranges::max(ids)) - first_) + 1;
    if (range <= 16 * ids.size()) table_.resize(range);
    for (std::uint32_t index = 0; const double id : ids) (*this)[static_cast<Id>(id)] = index++;
  }

  std::uint32_t& operator[](Id id) { return table_.empty() ? map_[id] : table_[id - first_]; }

 private:
  Id first_;
  std::vector<std::uint32_t> table_;
  std::unordered_map<Id, std::uint32_t> map_;
};

}  // namespace

std::size_t links_drawn(const Simulation& simulation) {
  return std::min(links_shown(simulation), LinkLayer::most_links);
}

void RawLinks::copy(const Simulation& simulation) {
  const std::vector<LinkInfo>& infos = simulation.scenario().links();
  const std::size_t shown = std::ranges::count(infos, true, &LinkInfo::shown);
  dimensions_ = simulation.scenario().dimensions();
  period_ = simulation.geometry().period();
  kinds_.resize(infos.size());
  for (int index = 0; index < std::ssize(infos); ++index) {
    auto& [count, thinning, ends] = kinds_[index];
    count = simulation.link_count(index);
    thinning = thinning_for(static_cast<double>(count), LinkLayer::most_links, shown);
    ends.clear();
    if (!infos[index].shown) continue;
    const std::vector<Id> all = simulation.links(index).ends;
    for (std::size_t end = 0; end < all.size(); end += 2) {
      if (is_sampled(all[end], all[end + 1], thinning)) ends.insert(ends.end(), {all[end], all[end + 1]});
    }
  }
}

LinkLayer RawLinks::pack(std::span<const double> ids, std::span<const double> positions, Vec spread) const {
  LinkLayer out;
  for (const Kind& kind : kinds_) out.kinds.push_back({kind.count});
  const std::size_t present = std::ranges::count_if(kinds_, [](const Kind& kind) { return !kind.ends.empty(); });
  if (present == 0) return out;

  AgentIndexes indexes(ids);
  const auto position = [&](Id id) {
    const double* parts = &positions[std::size_t{indexes[id]} * dimensions_];
    return Vec{parts[0], parts[1], dimensions_ == 3 ? parts[2] : 0};
  };
  const double diagonal = length(spread);
  for (std::size_t index = 0; index < kinds_.size(); ++index) {
    const std::vector<Id>& ends = kinds_[index].ends;
    double diagonals = 0;
    for (std::size_t end = 0; end < ends.size() && diagonal > 0; end += 2) {
      // A stray's link counts no further than the picture reaches.
      diagonals +=
          std::min(1.0, length(offset_between(position(ends[end]), position(ends[end + 1]), period_)) / diagonal);
    }
    const std::uint64_t further = thinning_for(diagonals, LinkLayer::most_length, present);
    for (std::size_t end = 0; end < ends.size(); end += 2) {
      if (!is_sampled(ends[end], ends[end + 1], further * kinds_[index].thinning)) continue;
      out.ends.insert(out.ends.end(), {indexes[ends[end]], indexes[ends[end + 1]]});
      ++out.kinds[index].drawn;
    }
    // The area is taken as that of a square with this diagonal.
    if (diagonal > 0) out.density += 2 * diagonals / static_cast<double>(further) / diagonal;
  }
  return out;
}

}  // namespace covey::detail
