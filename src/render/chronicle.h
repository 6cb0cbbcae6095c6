#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "covey/simulation.h"

namespace covey::detail {

/// Counts and measures over a run of any length, in bounded memory: when it is full it drops every second row.
class Series {
 public:
  static constexpr std::size_t most_rows = 20'000;

  struct Row {
    std::int64_t step = 0;
    /// The time, the counts, the measures, then the count in each state of the `tallied` species.
    std::vector<double> values;
  };

  /// `names` stand for the values after the time.
  explicit Series(std::vector<std::string> names = {});
  explicit Series(const Scenario& scenario);

  /// Whether a row for this step would be kept.
  bool wants(std::int64_t step) const;
  void add(Row row);
  void add(const Simulation& simulation);
  /// The row for the present state, whether or not it would be kept. Throws `RunError` where a measure fails.
  Row row_of(const Simulation& simulation) const;

  /// Of the values before the states.
  const std::vector<std::string>& names() const { return names_; }
  const std::vector<int>& tallied() const { return tallied_; }
  const std::vector<Row>& rows() const { return rows_; }
  /// With the columns of `covey run --measures`.
  std::string csv() const;

 private:
  std::vector<std::string> names_;
  std::vector<int> tallied_;
  std::vector<Row> rows_;
  std::int64_t stride_ = 1;
};

inline constexpr std::size_t event_kind_count = static_cast<std::size_t>(Event::Kind::sent) + 1;

/// The latest events of each kind, so that a flood of one kind does not wash out the others.
class EventLog {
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
