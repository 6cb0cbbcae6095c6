#pragma once

#include <chrono>
#include <condition_variable>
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
  using Reply = std::function<void(const Response&)>;

  static constexpr int threads_in_a_lane = 4;

  /// While the site has nothing new (status 204), it is asked again for up to `patience`: a long poll with no thread.
  explicit RequestQueue(Site& site, std::chrono::milliseconds patience = std::chrono::milliseconds(100));
  RequestQueue(const RequestQueue&) = delete;
  RequestQueue& operator=(const RequestQueue&) = delete;
  /// Drops the requests that have not been begun.
  ~RequestQueue();

  /// Returns at once. `reply` is called once, on another thread.
  void submit(Request request, bool from_teacher, Reply reply);

 private:
  using Time = std::chrono::steady_clock::time_point;

  struct Waiter {
    Reply reply;
    Time deadline;
  };
  struct Job {
    Request request;
    std::vector<Waiter> waiters;
  };
  struct Lane {
    /// By the time from which each may be begun.
    std::multimap<Time, Job> jobs;
    std::condition_variable job_added;
    int running = 0;
  };

  void work(Lane& lane);
  /// Asks the site, and replies to all but the waiters that should ask again.
  void answer(Job& job);

  Site& site_;
  std::chrono::milliseconds patience_;
  std::mutex mutex_;
  Lane teacher_, watchers_;
  std::condition_variable teacher_served_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace covey::server
