#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>

#include "base/buffer.h"
#include "base/host.h"

namespace covey::detail {

/// For tests. While one exists, new `Workers` share even the smallest jobs, so that a few agents take the same paths as
/// many. It counts the jobs that were shared.
struct EagerSharing {
  EagerSharing();
  EagerSharing(const EagerSharing&) = delete;
  EagerSharing& operator=(const EagerSharing&) = delete;
  ~EagerSharing();

  static std::atomic<std::size_t> loops, sorts;
};

/// The threads of one simulation. They are started at the first job that is worth sharing.
class Workers {
 public:
  explicit Workers(int threads = 1);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  int threads() const { return threads_; }

  /// Calls `work(task, worker)` for each task, in any order; on the calling thread alone unless `share` is set.
  /// `worker` is below `threads()`, and no two calls under way have the same.
  template <class Work>
  void for_each(std::size_t tasks, bool share, const Work& work) {
    if (share && threads_ > 1 && tasks > 1) return run(tasks, std::cref(work));
    for (std::size_t task = 0; task < tasks; ++task) work(task, 0);
  }

  /// Calls `work(begin, end)` on the blocks of a light loop over `count` values.
  template <class Work>
  void for_blocks(std::size_t count, const Work& work) {
    if (eager_ && shares(count) && blocks(count) > 1) ++EagerSharing::loops;
    for_each(blocks(count), shares(count),
             [&](std::size_t task, int) { work(task * block(), std::min(count, (task + 1) * block())); });
  }

  /// Sorts by an order that has no ties, so that the result does not depend on the threads.
  template <class Iterator, class Less>
  void sort(Iterator first, Iterator last, const Less& less) {
    const auto count = static_cast<std::size_t>(last - first);
    std::size_t parts = 1;
    const auto edge = [&](std::size_t part) { return first + static_cast<std::ptrdiff_t>(count * part / parts); };
    while (parts < 2 * static_cast<std::size_t>(threads_) && shares(count / parts)) {
      parts *= 2;
      for_each(parts / 2, true, [&](std::size_t part, int) {
        std::nth_element(edge(2 * part), edge(2 * part + 1), edge(2 * part + 2), less);
      });
    }
    if (eager_ && parts > 1) ++EagerSharing::sorts;
    for_each(parts, true, [&](std::size_t part, int) { std::sort(edge(part), edge(part + 1), less); });
  }

  /// Whether a light loop over so many values is worth sharing among these threads.
  bool shares(std::size_t count) const { return threads_ > 1 && count >= (eager_ ? 2 : 4 * largest_block); }
  /// The values that one task of a light loop takes: a multiple of `chunk`.
  std::size_t block() const { return eager_ ? chunk : largest_block; }
  std::size_t blocks(std::size_t count) const { return (count + block() - 1) / block(); }
  static constexpr std::size_t largest_block = 4096;

 private:
  void run(std::size_t tasks, const std::function<void(std::size_t, int)>& work);

  int threads_;
  bool eager_;
  host::ThreadPool pool_;
};

}  // namespace covey::detail
