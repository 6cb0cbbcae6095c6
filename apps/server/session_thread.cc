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

SessionThread::SessionThread(Session session, std::function<void()> on_change)
    : session_(std::move(session)), serial_(session_.status().serial), on_change_(std::move(on_change)) {}

SessionThread::~SessionThread() {
  if (!thread_.joinable()) return;
  {
    const Lock last(*this);
    stopping_ = true;
  }
  thread_.join();
}

void SessionThread::start() {
  started_ = true;
  thread_ = std::thread(&SessionThread::keep_stepping, this);
}

void SessionThread::publish() {
  const std::int64_t serial = session_.status().serial;
  if (serial_.exchange(serial) != serial) on_change_();
}

Clock::time_point SessionThread::next_step() const {
  const double rate = session_.status().rate;
  const std::chrono::duration<double> interval(rate > 0 ? 1 / rate : 0);
  return last_step_ + std::chrono::duration_cast<Clock::duration>(interval);
}

Clock::time_point SessionThread::next_call() const {
  return session_.status().playing ? std::min(next_step(), next_check_) : next_check_;
}

bool SessionThread::step_if_due() {
  constexpr auto between_checks = 200ms;
  const Clock::time_point now = Clock::now();
  if (now >= next_check_) {
    session_.check_file();
    session_.check_hold(now);
    next_check_ = now + between_checks;
  }
  const Clock::time_point due = next_step();
  const bool steps = session_.status().playing && now >= due;
  if (steps) {
    // Small delays are made up for, to keep the rate; long ones are not, or the run would race afterwards.
    last_step_ = now - due < 50ms ? due : now;
    session_.step();
  }
  publish();
  return steps;
}

void SessionThread::keep_stepping() {
  std::unique_lock held(mutex_);
  while (!stopping_) {
    const bool stepped = step_if_due();
    const std::uint64_t asked = locks_asked_;
    if (stepped) {
      lock_released_.wait(held, [&] { return locks_released_ >= asked; });
    } else {
      lock_released_.wait_until(held, next_call());
    }
  }
}

Clock::time_point SessionThread::catch_up() {
  const Lock held(*this);
  const Clock::time_point end = Clock::now() + 4ms;
  while (step_if_due() && Clock::now() < end) {
  }
  return next_call();
}

}  // namespace covey::server
