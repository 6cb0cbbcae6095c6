#include "io/ordered_writer.h"

#include <algorithm>
#include <utility>

namespace covey::detail {

OrderedWriter::OrderedWriter(OutputFile& file, int threads) : file_(file), most_threads_(std::clamp(threads, 1, 8)) {}

OrderedWriter::~OrderedWriter() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void OrderedWriter::add(MakePiece piece) {
  constexpr std::uint64_t most_pending = 32;
  std::unique_lock lock(mutex_);
  wait_for_at_most(most_pending, lock);
  waiting_.push_back(std::move(piece));
  if (workers_.size() < most_threads_) workers_.emplace_back([this] { work(); });
  changed_.notify_all();
}

void OrderedWriter::wait() {
  std::unique_lock lock(mutex_);
  wait_for_at_most(0, lock);
}

void OrderedWriter::wait_for_at_most(std::uint64_t pending, std::unique_lock<std::mutex>& lock) {
  changed_.wait(lock, [&] { return failure_ || waiting_.size() + begun_ - written_ <= pending; });
  if (failure_) std::rethrow_exception(failure_);
}

void OrderedWriter::work() {
  std::string scratch;
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return closing_ || failure_ || !waiting_.empty(); });
    if (closing_ || failure_) return;
    const MakePiece piece = std::move(waiting_.front());
    waiting_.pop_front();
    const std::uint64_t turn = begun_++;
    try {
      lock.unlock();
      const std::string_view text = piece(scratch);
      lock.lock();
      changed_.wait(lock, [&] { return failure_ || written_ == turn; });
      if (failure_) return;
      lock.unlock();
      file_.write(text);
      lock.lock();
      ++written_;
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      failure_ = std::current_exception();
    }
    changed_.notify_all();
  }
}

}  // namespace covey::detail
