#pragma once

#include <array>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "plan/model.h"

namespace covey::detail {

/// Says which `[[at]]` entries are due. Entries wait in order of their next moment, so a step looks only at those whose
/// moment has come. A new timetable gives the same answers as one that has followed the run.
class Timetable {
 public:
  /// The steps, or the time.
  struct Reading {
    double now = 0;
    /// When the last step began; minus infinity before the first.
    double before = 0;
    /// A moment counts as reached this much early.
    double slack = 0;
  };
  struct Clocks {
    Reading steps, time;
  };

  explicit Timetable(std::span<const ScheduleEntry> schedule);

  /// Takes the moments that are no constants from the outputs of the settings.
  void follow_settings(std::span<const ScheduleEntry> schedule, const std::function<double(OutputId)>& setting);
  /// The first entry from `index` on that has had a moment since the last step began. A step asks with rising indexes,
  /// until there is none.
  std::optional<std::size_t> first_due(std::size_t index, const Clocks& clocks);

 private:
  /// Its moments are `first + k * every`, or `first` alone if `every` is 0.
  struct Entry {
    bool by_time = false;
    double first = 0, every = 0;
    /// No later than its next moment.
    double waits_for = 0;

    double moments_by(double clock) const;
  };
  /// Each entry's `waits_for`, and its index.
  using Queue = std::set<std::pair<double, std::size_t>>;

  Queue& queue_of(const Entry& entry) { return queues_[entry.by_time ? 1 : 0]; }
  void wait(std::size_t index, double until);
  void wake(Queue& queue, const Reading& clock);
  void wait_for_next_moments(const Clocks& clocks);

  std::vector<Entry> entries_;
  /// The entries with a moment that is no constant.
  std::vector<std::size_t> movable_;
  std::array<Queue, 2> queues_;
  /// The entries that have left their queue in this step.
  std::set<std::size_t> awake_;
};

}  // namespace covey::detail
