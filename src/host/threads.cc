#include <sched.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "base/host.h"
#include "host/quota.h"

namespace covey::detail::host {

int usable_processors() {
  double processors = std::thread::hardware_concurrency();
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) processors = CPU_COUNT(&allowed);
#endif
  // oneTBB does not look at quotas.
  return std::max(static_cast<int>(std::min(processors, std::ceil(process_quota().processors))), 1);
}

#ifdef COVEY_PLAIN_THREADS

// For ThreadSanitizer, which cannot see how a packaged oneTBB orders its threads.
ThreadPool start_threads(int threads) {
  return [threads](std::size_t tasks, const std::function<void(std::size_t, int)>& work) {
    std::vector<std::future<void>> running;
    for (int worker = 0; worker < threads; ++worker) {
      running.push_back(std::async(std::launch::async, [&, worker] {
        for (std::size_t task = worker; task < tasks; task += threads) work(task, worker);
      }));
    }
    for (std::future<void>& each : running) each.get();
  };
}

#else

ThreadPool start_threads(int threads) {
  struct Pool {
    explicit Pool(int count) : arena(count) {
      // By default oneTBB starts no more threads than there are processors. Its limit holds for the whole process, so
      // it is only ever raised.
      if (count > tbb::info::default_concurrency()) limit.emplace(tbb::global_control::max_allowed_parallelism, count);
    }

    std::optional<tbb::global_control> limit;
    tbb::task_arena arena;
  };
  return [pool = std::make_shared<Pool>(threads)](std::size_t tasks,
                                                  const std::function<void(std::size_t, int)>& work) {
    pool->arena.execute([&] {
      tbb::parallel_for(tbb::blocked_range<std::size_t>(0, tasks), [&](const tbb::blocked_range<std::size_t>& range) {
        const int worker = tbb::this_task_arena::current_thread_index();
        for (std::size_t task = range.begin(); task != range.end(); ++task) work(task, worker);
      });
    });
  };
}

#endif

double microseconds() {
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace covey::detail::host
