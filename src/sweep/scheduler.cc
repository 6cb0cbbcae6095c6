#include <algorithm>
#include <atomic>
#include <exception>
#include <future>
#include <mutex>
#include <numeric>
#include <vector>

#include "base/limits.h"
#include "covey/experiment.h"

namespace covey {

void Experiment::run_each(std::span<const std::int64_t> runs, const TakeResult& take, Options options,
                          const Stop& stop) const {
  // From this size one run keeps all threads busy, and many at once might not fit in memory.
  constexpr std::size_t large_run = 500'000;
  if (options.threads < 0 || options.threads > detail::limits::threads) {
    throw InputError("threads must be from 0 to " + std::to_string(detail::limits::threads));
  }
  if (runs.empty()) return;
  const auto threads = static_cast<std::size_t>(options.threads > 0 ? options.threads : available_threads());
  const std::size_t workers = agents_ >= large_run ? 1 : std::min(threads, runs.size());
  options.threads = static_cast<int>(threads / workers);

  std::atomic<std::size_t> next = 0;
  std::atomic<bool> abandoned = false;
  std::mutex taking;
  const Stop should_stop = [&] { return abandoned || (stop && stop()); };
  const auto work = [&] {
    try {
      for (std::size_t index = next++; index < runs.size() && !should_stop(); index = next++) {
        const RunResult result = run_one(runs[index], options, should_stop);
        const std::lock_guard lock(taking);
        if (result.ending != Ending::interrupted && !abandoned) take(runs[index], result);
      }
    } catch (...) {
      abandoned = true;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (std::size_t worker = 1; worker < workers; ++worker) others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}

std::vector<RunResult> Experiment::run_all(const Options& options) const {
  std::vector<std::int64_t> runs(size_);
  std::iota(runs.begin(), runs.end(), 0);
  std::vector<RunResult> results(size_);
  run_each(
      runs, [&](std::int64_t run, const RunResult& result) { results[run] = result; }, options);
  return results;
}

}  // namespace covey
