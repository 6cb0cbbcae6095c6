#include "engine/link_set.h"

#include <algorithm>
#include <new>
#include <numeric>

#include "base/host.h"
#include "base/limits.h"
#include "engine/id_ranks.h"

namespace covey::detail {
namespace {

/// Sorts links that have variables, keeps the first of each, and leaves only their values in `details`.
void sort_with_values(NewLinks& links, std::size_t variables) {
  const std::size_t stride = variables + 1;
  require_memory(links.ends.size() * (sizeof(std::size_t) + sizeof(LinkEnds) + variables * sizeof(double)));
  std::vector<std::size_t> order(links.ends.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t link) { return std::pair(links.ends[link], links.details[link * stride]); });
  order.erase(std::unique(order.begin(), order.end(),
                          [&](std::size_t a, std::size_t b) { return links.ends[a] == links.ends[b]; }),
              order.end());
  std::vector<double> values(order.size() * variables);
  for (std::size_t link = 0; link < order.size(); ++link)
    std::copy_n(&links.details[order[link] * stride + 1], variables, &values[link * variables]);
  links.details = std::move(values);
  std::vector<LinkEnds> ends(order.size());
  for (std::size_t link = 0; link < order.size(); ++link) ends[link] = links.ends[order[link]];
  links.ends = std::move(ends);
}

}  // namespace

void require_memory(std::size_t bytes) {
  constexpr std::size_t worth_asking = 16U << 20U;
  if (bytes >= worth_asking && !host::has_memory_for(bytes)) throw std::bad_alloc();
}

void sort_links(std::vector<LinkEnds>& links) {
  if (!std::ranges::is_sorted(links)) std::ranges::sort(links);
  links.erase(std::unique(links.begin(), links.end()), links.end());
}

void LinkSet::add(NewLinks links) {
  variables_ == 0 ? sort_links(links.ends) : sort_with_values(links, variables_);
  std::size_t count = 0;
  auto known = ends_.begin();
  for (std::size_t link = 0; link < links.ends.size(); ++link) {
    known = std::lower_bound(known, ends_.end(), links.ends[link]);
    if (known != ends_.end() && *known == links.ends[link]) continue;
    for (std::size_t each = 0; each < variables_; ++each)
      links.details[count * variables_ + each] = links.details[link * variables_ + each];
    links.ends[count++] = links.ends[link];
  }
  if (count == 0) return;
  std::size_t old = ends_.size();
  if (old + count > limits::links) throw std::bad_alloc();
  if (old + count > ends_.capacity()) {
    const std::size_t room = old + std::max(count, old / 4);
    require_memory(room * (sizeof(LinkEnds) + variables_ * sizeof(double)));
    values_.reserve(room * variables_);
    ends_.reserve(room);
  }
  ends_.resize(old + count);
  values_.resize(ends_.size() * variables_);
  // From the last, so that none is overwritten before it has moved.
  for (std::size_t to = ends_.size(); count > 0;) {
    const bool takes_old = old > 0 && ends_[old - 1] > links.ends[count - 1];
    const std::size_t from = takes_old ? --old : --count;
    ends_[--to] = takes_old ? ends_[from] : links.ends[from];
    for (std::size_t each = 0; each < variables_; ++each)
      values_[to * variables_ + each] = (takes_old ? values_ : links.details)[from * variables_ + each];
  }
  version_.touch();
}

template <class Test>
void LinkSet::remove_if(const Test& is_gone) {
  std::size_t kept = 0;
  for (std::size_t link = 0; link < ends_.size(); ++link) {
    if (is_gone(ends_[link])) continue;
    for (std::size_t each = 0; each < variables_; ++each)
      values_[kept * variables_ + each] = values_[link * variables_ + each];
    ends_[kept++] = ends_[link];
  }
  if (kept == ends_.size()) return;
  ends_.resize(kept);
  values_.resize(kept * variables_);
  version_.touch();
}

void LinkSet::remove(std::vector<LinkEnds> links) {
  if (links.empty()) return;
  sort_links(links);
  auto next = links.begin();
  remove_if([&](const LinkEnds& link) {
    while (next != links.end() && *next < link) ++next;
    return next != links.end() && *next == link;
  });
}

void LinkSet::remove_those_of(std::span<const Id> ids) {
  if (ids.empty() || ends_.empty()) return;
  const IdRanks gone({ids.begin(), ids.end()}, ends_.size());
  remove_if([&](const LinkEnds& link) { return gone.contains(link.from) || gone.contains(link.to); });
}

}  // namespace covey::detail
