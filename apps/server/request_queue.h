#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "server/site.h"

namespace covey::server {

/// Puts requests to a site on a few threads, however many pages there are. The teacher, who has the token, has threads
/// that no watcher can take. Pages that wait for the same GET share one answer.
class RequestQueue {
 public:
  using Reply = std::function<void(const HttpResponse&)>;

  static constexpr int threads_in_a_pool = 4;

  /// A request that gets "nothing new" (status 204) is a long poll. It waits, without holding a thread, and is put
  /// again when the site announces a change, or for the last time once `patience` has run out.
  explicit RequestQueue(Site& site, std::chrono::milliseconds patience = std::chrono::milliseconds(100));
  RequestQueue(const RequestQueue&) = delete;
  RequestQueue& operator=(const RequestQueue&) = delete;
  /// Drops the requests that have not been begun.
  ~RequestQueue();

  /// Returns at once. `reply` is called once, on another thread.
  void submit(HttpRequest request, bool from_teacher, Reply reply);

 private:
  using Time = std::chrono::steady_clock::time_point;

  struct Waiter {
    Reply reply;
    Time deadline;
  };
  struct Job {
    HttpRequest request;
    std::vector<Waiter> waiters;
  };
  /// The jobs of one group of threads.
  struct Pool {
    /// By the time from which each may be begun. That is in the future only for a long poll, which waits for a change.
    std::multimap<Time, Job> jobs;
    std::condition_variable job_added;
    int running = 0;
  };

  void work(Pool& pool);
  void wake_long_polls();
  /// Asks the site, and replies to all but the waiters that should ask again.
  void answer(Job& job);

  Site& site_;
  std::chrono::milliseconds patience_;
  std::mutex mutex_;
  Pool teacher_, watchers_;
  std::condition_variable teacher_served_;
  /// Shows whether the site changed while it was being asked.
  std::uint64_t changes_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace covey::server
