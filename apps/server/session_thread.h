#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>

#include "server/session.h"

namespace covey::server {

/// Steps a session on a thread of its own, at the rate asked for, and lets other threads lock it between steps.
class SessionThread {
 public:
  /// Sole access to the session, for as long as this lives. The engine waits meanwhile, so keep it short.
  class Lock {
   public:
    explicit Lock(SessionThread& owner);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

    Session& operator*() const { return owner_.session_; }
    Session* operator->() const { return &owner_.session_; }

   private:
    SessionThread& owner_;
  };

  /// `on_change` is called whenever `serial()` has changed, with the session locked.
  SessionThread(Session session, std::function<void()> on_change);
  SessionThread(const SessionThread&) = delete;
  SessionThread& operator=(const SessionThread&) = delete;
  ~SessionThread();

  /// Until then, only commands move the session on.
  void start();
  /// In place of `start`, where there are no threads: takes the steps that are due, for a few milliseconds at most
  /// unless one takes longer. Gives the time at which to call it again.
  Clock::time_point catch_up();
  bool has_thread() const { return started_; }
  Lock lock() { return Lock(*this); }

  /// The session's serial, without waiting for a step to end.
  std::int64_t serial() const { return serial_; }

 private:
  void keep_stepping();
  /// Takes a step if one is due, and says whether it did. The session must be locked.
  bool step_if_due();
  Clock::time_point next_step() const;
  Clock::time_point next_call() const;
  void publish();

  Session session_;
  std::mutex mutex_;
  std::condition_variable lock_released_;
  /// A mutex alone is not fair: the stepping thread would take it again before any other woke. So after each step it
  /// waits until as many locks have been released as had been asked for.
  std::atomic<std::uint64_t> locks_asked_ = 0;
  std::uint64_t locks_released_ = 0;
  bool started_ = false, stopping_ = false;
  Clock::time_point last_step_ = Clock::now(), next_check_ = last_step_;

  std::atomic<std::int64_t> serial_;
  std::function<void()> on_change_;
  std::thread thread_;
};

}  // namespace covey::server
