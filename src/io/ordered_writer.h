#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "io/output_file.h"

namespace covey::detail {

/// Makes pieces of a file on threads of its own, and writes them in the order in which they were asked for.
/// A failure is thrown by the next call, and nothing is written after it.
class OrderedWriter {
 public:
  /// Returns the piece's text, which it may keep in the scratch space that it is given.
  using MakePiece = std::function<std::string_view(std::string& scratch)>;

  OrderedWriter(OutputFile& file, int threads);
  OrderedWriter(const OrderedWriter&) = delete;
  OrderedWriter& operator=(const OrderedWriter&) = delete;
  /// Drops the pieces that have not been begun.
  ~OrderedWriter();

  /// Waits while many pieces are pending, so that a slow disk slows the run instead of filling the memory.
  void add(MakePiece piece);
  /// Returns when every piece is in the file.
  void wait();

 private:
  void work();
  void wait_for_at_most(std::uint64_t pending, std::unique_lock<std::mutex>& lock);

  OutputFile& file_;
  std::size_t most_threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<MakePiece> waiting_;
  std::uint64_t begun_ = 0, written_ = 0;
  std::exception_ptr failure_;
  bool closing_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace covey::detail
