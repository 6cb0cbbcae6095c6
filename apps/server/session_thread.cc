#include "server/session_thread.h"

#include <algorithm>

namespace covey::server {

using namespace std::chrono_literals;

SessionThread::Lock::Lock(SessionThread& owner) : owner_(owner) {
  ++owner_.locks_asked_;
  owner_.mutex_.lock();
}

SessionThread::Lock::~Lock() {
  ++owner_.locks_released_;
  owner_.publish();
  owner_.mutex_.unlock();
  owner_.lock_released_.notify_one();
}

SessionThread::SessionThread(Launch launch, std::function<void()> on_change)
    : session_(std::move(launch)), serial_(session_.status().serial), on_change_(std::move(on_change)) {}

SessionThread::~SessionThread() {
  if (!thread_.joinable()) return;
  {
    const Lock last(*this);
    stopping_ = true;
  }
  thread_.join();
}

void SessionThread::start() { thread_ = std::thread(&SessionThread::keep_stepping, this); }

void SessionThread::publish() {
  const std::int64_t serial = session_.status().serial;
  if (serial_.exchange(serial) != serial) on_change_();
}

void SessionThread::keep_stepping() {
  constexpr auto between_checks = 200ms;
  std::unique_lock held(mutex_);
  Clock::time_point last_step = Clock::now(), next_check = last_step;
  while (!stopping_) {
    const Clock::time_point now = Clock::now();
    if (now >= next_check) {
      session_.check_file();
      session_.check_hold(now);
      next_check = now + between_checks;
    }
    const Session::Condition& status = session_.status();
    const std::chrono::duration<double> interval(status.rate > 0 ? 1 / status.rate : 0);
    const Clock::time_point due = last_step + std::chrono::duration_cast<Clock::duration>(interval);
    const bool steps = status.playing && now >= due;
    if (steps) {
      // Small delays are made up for, to keep the rate; long ones are not, or the run would race afterwards.
      last_step = now - due < 50ms ? due : now;
      session_.step();
    }
    publish();
    const std::uint64_t asked = locks_asked_;
    if (steps) {
      lock_released_.wait(held, [&] { return locks_released_ >= asked; });
    } else {
      lock_released_.wait_until(held, status.playing ? std::min(due, next_check) : next_check);
    }
  }
}

}  // namespace covey::server
