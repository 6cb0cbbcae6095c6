#include "server/request_queue.h"

#include <algorithm>
#include <exception>
#include <utility>

namespace covey::server {
namespace {

constexpr int nothing_new = 204;
/// A watcher gives way for this long at most, so that a teacher who is always asking does not freeze the class.
constexpr std::chrono::milliseconds longest_giving_way{50};

bool can_share_answer(const HttpRequest& a, const HttpRequest& b) {
  return a.method == "GET" && b.method == "GET" && a.path == b.path && a.query == b.query;
}

HttpResponse answer_or_failure(Site& site, const HttpRequest& request) {
  try {
    return site.answer(request);
  } catch (const std::exception& error) {
    return HttpResponse::refusal(500, error.what());
  }
}

}  // namespace

RequestQueue::RequestQueue(Site& site, std::chrono::milliseconds patience) : site_(site), patience_(patience) {
  site_.on_change([this] { wake_long_polls(); });
  for (Pool* pool : {&teacher_, &watchers_}) {
    for (int thread = 0; thread < threads_in_a_pool; ++thread) threads_.emplace_back([this, pool] { work(*pool); });
  }
}

RequestQueue::~RequestQueue() {
  site_.on_change({});
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  teacher_.job_added.notify_all();
  watchers_.job_added.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void RequestQueue::submit(HttpRequest request, bool from_teacher, Reply reply) {
  const Time now = std::chrono::steady_clock::now();
  Pool& pool = from_teacher ? teacher_ : watchers_;
  const std::lock_guard lock(mutex_);
  // A job that has been begun is not among these, so no answer is older than its request.
  auto job = std::find_if(pool.jobs.begin(), pool.jobs.end(),
                          [&](const auto& entry) { return can_share_answer(entry.second.request, request); });
  if (job == pool.jobs.end()) {
    job = pool.jobs.emplace(now, Job{std::move(request)});
    pool.job_added.notify_one();
  }
  job->second.waiters.push_back({std::move(reply), now + patience_});
}

void RequestQueue::work(Pool& pool) {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (pool.jobs.empty()) {
      pool.job_added.wait(lock);
      continue;
    }
    if (const Time due = pool.jobs.begin()->first; due > std::chrono::steady_clock::now()) {
      pool.job_added.wait_until(lock, due);
      continue;
    }
    Job job = std::move(pool.jobs.extract(pool.jobs.begin()).mapped());
    // This may have been the only thread that was waiting for the next job's time.
    if (!pool.jobs.empty()) pool.job_added.notify_one();
    // The site's locks are not fair: watchers that kept taking them could keep the teacher waiting.
    if (&pool == &watchers_) teacher_served_.wait_for(lock, longest_giving_way, [&] { return teacher_.running == 0; });
    ++pool.running;
    const std::uint64_t changes_before = changes_;
    lock.unlock();
    answer(job);
    lock.lock();
    if (--pool.running == 0 && &pool == &teacher_) teacher_served_.notify_all();
    if (job.waiters.empty()) continue;
    const Time again = changes_ != changes_before ? std::chrono::steady_clock::now() : job.waiters.front().deadline;
    pool.jobs.emplace(again, std::move(job));
  }
}

void RequestQueue::wake_long_polls() {
  const std::lock_guard lock(mutex_);
  ++changes_;
  for (Pool* pool : {&teacher_, &watchers_}) {
    if (pool->jobs.empty()) continue;
    const Time now = std::chrono::steady_clock::now();
    for (auto job = pool->jobs.upper_bound(now); job != pool->jobs.end();) {
      auto waiting = pool->jobs.extract(job++);
      waiting.key() = now;
      pool->jobs.insert(std::move(waiting));
      pool->job_added.notify_one();
    }
  }
}

void RequestQueue::answer(Job& job) {
  const HttpResponse response = answer_or_failure(site_, job.request);
  const Time now = std::chrono::steady_clock::now();
  for (Waiter& waiter : std::exchange(job.waiters, {})) {
    if (response.status == nothing_new && now < waiter.deadline) {
      job.waiters.push_back(std::move(waiter));
    } else {
      waiter.reply(response);
    }
  }
}

}  // namespace covey::server
