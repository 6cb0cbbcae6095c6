#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "covey/event.h"
#include "covey/scenario.h"

namespace covey::detail {

inline constexpr std::size_t event_kind_count = static_cast<std::size_t>(Event::Kind::sent) + 1;

/// The latest events of each kind, so that a flood of one kind does not wash out the others.
class EventHistory {
 public:
  static constexpr std::size_t most_of_a_kind = 5000;

  /// How many events of a kind there have been, kept or not.
  struct Tally {
    std::uint64_t count = 0;
    /// Some went uncounted.
    bool incomplete = false;
  };

  void add(Event event);
  /// Notes that events like this one are happening and are not being added.
  void pass_over(const Event& event);
  const Tally& tally(Event::Kind kind) const { return tallies_[static_cast<std::size_t>(kind)]; }
  /// The last `most` of the given kinds, oldest first; only those with a part for `agent`, unless it is `nobody`.
  std::vector<Event> latest(EventKinds kinds, std::size_t most = event_kind_count * most_of_a_kind,
                            Id agent = nobody) const;

 private:
  struct Entry {
    std::uint64_t order = 0;
    Event event;
  };

  std::array<std::deque<Entry>, event_kind_count> kinds_;
  std::array<Tally, event_kind_count> tallies_;
  std::uint64_t added_ = 0;
};

/// An event as a sentence.
std::string narrate(const Event& event, const std::vector<SpeciesInfo>& species);

}  // namespace covey::detail
