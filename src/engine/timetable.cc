#include "engine/timetable.h"

#include <cmath>

#include "base/overloaded.h"

namespace covey::detail {

double Timetable::Entry::moments_by(double clock) const {
  return clock < first ? 0 : every == 0 ? 1 : std::floor((clock - first) / every) + 1;
}

Timetable::Timetable(std::span<const ScheduleEntry> schedule) {
  for (const ScheduleEntry& written : schedule) {
    const std::size_t index = entries_.size();
    const double* const first = std::get_if<double>(&written.first);
    const double* const every = std::get_if<double>(&written.every);
    entries_.push_back({written.by_time, first != nullptr ? *first : 0, every != nullptr ? *every : 0});
    if (first == nullptr || every == nullptr) movable_.push_back(index);
    wait(index, entries_[index].first);
  }
}

void Timetable::follow_settings(std::span<const ScheduleEntry> schedule,
                                const std::function<double(OutputId)>& setting) {
  const auto value_of = [&](const ScheduleEntry::Moment& moment) {
    return match(
        moment, [](double constant) { return constant; }, [&](OutputId output) { return setting(output); });
  };
  for (const std::size_t index : movable_) {
    Entry& entry = entries_[index];
    const double first = value_of(schedule[index].first);
    const double every = value_of(schedule[index].every);
    if (first == entry.first && every == entry.every) continue;
    entry.first = first;
    entry.every = every;
    if (awake_.contains(index)) continue;
    queue_of(entry).erase({entry.waits_for, index});
    wait(index, first);
  }
}

void Timetable::wait(std::size_t index, double until) {
  entries_[index].waits_for = until;
  queue_of(entries_[index]).emplace(until, index);
}

void Timetable::wake(Queue& queue, const Reading& clock) {
  for (; !queue.empty() && queue.begin()->first <= clock.now + clock.slack; queue.erase(queue.begin()))
    awake_.insert(queue.begin()->second);
}

// Waking an entry too soon does no harm. So this leaves out the slack, which the next step may have less of, and it
// allows for rounding.
void Timetable::wait_for_next_moments(const Clocks& clocks) {
  for (const std::size_t index : awake_) {
    const Entry& entry = entries_[index];
    const double past = entry.moments_by(entry.by_time ? clocks.time.now : clocks.steps.now);
    if (past == 0 || entry.every > 0) wait(index, (entry.first + past * entry.every) * (1 - 0x1p-44));
  }
  awake_.clear();
}

std::optional<std::size_t> Timetable::first_due(std::size_t index, const Clocks& clocks) {
  wake(queues_[0], clocks.steps);
  wake(queues_[1], clocks.time);
  for (auto next = awake_.lower_bound(index); next != awake_.end(); ++next) {
    const Entry& entry = entries_[*next];
    const Reading& clock = entry.by_time ? clocks.time : clocks.steps;
    if (entry.moments_by(clock.now + clock.slack) > entry.moments_by(clock.before + clock.slack)) return *next;
  }
  wait_for_next_moments(clocks);
  return {};
}

}  // namespace covey::detail
