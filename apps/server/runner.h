#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>

#include "server/session.h"

namespace covey::server {

/// Steps a session on a thread of its own, at the rate asked for, and lets other threads at it between steps.
class Runner {
 public:
  /// The session to oneself, for as long as this lives. The engine waits meanwhile, so keep it short.
  class Turn {
   public:
    explicit Turn(Runner& runner);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    Session& operator*() const { return runner_.session_; }
    Session* operator->() const { return &runner_.session_; }

   private:
    Runner& runner_;
  };

  explicit Runner(Launch launch);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  /// Until then, only commands move the session on.
  void start();
  Turn turn() { return Turn(*this); }

  /// The session's serial, without waiting for a step to end.
  std::int64_t serial() const { return serial_; }

 private:
  void keep_stepping();
  void publish();

  Session session_;
  std::mutex mutex_;
  std::condition_variable turn_ended_;
  /// A mutex alone is not fair: the stepping thread would take it again before anyone else woke.
  std::atomic<std::uint64_t> turns_asked_ = 0;
  std::uint64_t turns_given_ = 0;
  bool stopping_ = false;

  std::atomic<std::int64_t> serial_;
  std::thread thread_;
};

}  // namespace covey::server
