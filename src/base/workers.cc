#include "base/workers.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <future>
#include <optional>
#include <vector>

namespace covey::detail {

namespace {
std::atomic<bool> sharing_eagerly = false;
}

std::atomic<std::size_t> EagerSharing::loops, EagerSharing::sorts;

EagerSharing::EagerSharing() {
  loops = sorts = 0;
  sharing_eagerly = true;
}
EagerSharing::~EagerSharing() { sharing_eagerly = false; }

struct Workers::Arena {
  explicit Arena(int threads) : arena(threads) {
    // Without leave, oneTBB starts no more threads than there are processors. The leave is also a cap on the whole
    // process, so it is taken only where it raises that number.
    if (threads > tbb::info::default_concurrency())
      leave.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }

  std::optional<tbb::global_control> leave;
  tbb::task_arena arena;
};

Workers::Workers(int threads) : threads_(threads), eager_(threads > 1 && sharing_eagerly) {}
Workers::~Workers() = default;

void Workers::run(std::size_t tasks, const std::function<void(std::size_t, int)>& work) {
#ifdef COVEY_PLAIN_THREADS
  // For ThreadSanitizer, which cannot see how a packaged oneTBB orders its threads.
  std::vector<std::future<void>> helpers;
  for (int worker = 0; worker < threads_; ++worker) {
    helpers.push_back(std::async(std::launch::async, [&, worker] {
      for (std::size_t task = worker; task < tasks; task += threads_) work(task, worker);
    }));
  }
  for (std::future<void>& helper : helpers) helper.get();
#else
  if (!arena_) arena_ = std::make_unique<Arena>(threads_);
  arena_->arena.execute([&] {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, tasks), [&](const tbb::blocked_range<std::size_t>& range) {
      const int worker = tbb::this_task_arena::current_thread_index();
      for (std::size_t task = range.begin(); task != range.end(); ++task) work(task, worker);
    });
  });
#endif
}

}  // namespace covey::detail
