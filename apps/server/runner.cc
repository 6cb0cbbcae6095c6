#include "server/runner.h"

#include <algorithm>

namespace covey::server {

using namespace std::chrono_literals;

Runner::Turn::Turn(Runner& runner) : runner_(runner) {
  ++runner_.turns_asked_;
  runner_.mutex_.lock();
}

Runner::Turn::~Turn() {
  ++runner_.turns_given_;
  runner_.publish();
  runner_.mutex_.unlock();
  runner_.turn_ended_.notify_one();
}

Runner::Runner(Launch launch) : session_(std::move(launch)), serial_(session_.status().serial) {}

Runner::~Runner() {
  if (!thread_.joinable()) return;
  {
    const Turn last(*this);
    stopping_ = true;
  }
  thread_.join();
}

void Runner::start() { thread_ = std::thread(&Runner::keep_stepping, this); }

void Runner::publish() { serial_ = session_.status().serial; }

void Runner::keep_stepping() {
  constexpr auto between_checks = 200ms;
  std::unique_lock lock(mutex_);
  Clock::time_point last_step = Clock::now(), next_check = last_step;
  while (!stopping_) {
    const Clock::time_point now = Clock::now();
    if (now >= next_check) {
      session_.check_file();
      session_.check_hold(now);
      next_check = now + between_checks;
    }
    const Session::Status& status = session_.status();
    const std::chrono::duration<double> interval(status.rate > 0 ? 1 / status.rate : 0);
    const Clock::time_point due = last_step + std::chrono::duration_cast<Clock::duration>(interval);
    const bool steps = status.playing && now >= due;
    if (steps) {
      // Small delays are made up for, to keep the rate; long ones are not, or the run would race afterwards.
      last_step = now - due < 50ms ? due : now;
      session_.step();
    }
    publish();
    const std::uint64_t asked = turns_asked_;
    if (steps) {
      turn_ended_.wait(lock, [&] { return turns_given_ >= asked; });
    } else {
      turn_ended_.wait_until(lock, status.playing ? std::min(due, next_check) : next_check);
    }
  }
}

}  // namespace covey::server
