#include "server/request_queue.h"

#include <algorithm>
#include <exception>
#include <utility>

namespace covey::server {
namespace {

constexpr int nothing_new = 204;
constexpr std::chrono::milliseconds between_polls{4};
/// A watcher gives way for this long at most, so that a teacher who is always asking does not freeze the class.
constexpr std::chrono::milliseconds longest_giving_way{50};

bool can_share_answer(const Request& a, const Request& b) {
  return a.method == "GET" && b.method == "GET" && a.path == b.path && a.query == b.query;
}

Response answer_or_failure(Site& site, const Request& request) {
  try {
    return site.answer(request);
  } catch (const std::exception& error) {
    return Response::refusal(500, error.what());
  }
}

}  // namespace

RequestQueue::RequestQueue(Site& site, std::chrono::milliseconds patience) : site_(site), patience_(patience) {
  for (Lane* lane : {&teacher_, &watchers_}) {
    for (int thread = 0; thread < threads_in_a_lane; ++thread) threads_.emplace_back([this, lane] { work(*lane); });
  }
}

RequestQueue::~RequestQueue() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  teacher_.job_added.notify_all();
  watchers_.job_added.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void RequestQueue::submit(Request request, bool from_teacher, Reply reply) {
  const Time now = std::chrono::steady_clock::now();
  Lane& lane = from_teacher ? teacher_ : watchers_;
  const std::lock_guard lock(mutex_);
  // A job that has been begun is not among these, so no answer is older than its request.
  auto job = std::find_if(lane.jobs.begin(), lane.jobs.end(),
                          [&](const auto& entry) { return can_share_answer(entry.second.request, request); });
  if (job == lane.jobs.end()) {
    job = lane.jobs.emplace(now, Job{std::move(request)});
    lane.job_added.notify_one();
  }
  job->second.waiters.push_back({std::move(reply), now + patience_});
}

void RequestQueue::work(Lane& lane) {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (lane.jobs.empty()) {
      lane.job_added.wait(lock);
      continue;
    }
    if (const Time due = lane.jobs.begin()->first; due > std::chrono::steady_clock::now()) {
      lane.job_added.wait_until(lock, due);
      continue;
    }
    Job job = std::move(lane.jobs.extract(lane.jobs.begin()).mapped());
    // This may have been the only thread that was waiting for the next job's time.
    if (!lane.jobs.empty()) lane.job_added.notify_one();
    // The site's locks are not fair: watchers that kept taking them could keep the teacher waiting.
    if (&lane == &watchers_) teacher_served_.wait_for(lock, longest_giving_way, [&] { return teacher_.running == 0; });
    ++lane.running;
    lock.unlock();
    answer(job);
    lock.lock();
    if (--lane.running == 0 && &lane == &teacher_) teacher_served_.notify_all();
    if (!job.waiters.empty()) lane.jobs.emplace(std::chrono::steady_clock::now() + between_polls, std::move(job));
  }
}

void RequestQueue::answer(Job& job) {
  const Response response = answer_or_failure(site_, job.request);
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
