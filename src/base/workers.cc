#include "base/workers.h"

namespace covey::detail {

namespace {
std::atomic<bool> sharing_eagerly = false;
}

std::atomic<std::size_t> EagerSharing::loops, EagerSharing::sorts;

EagerSharing::EagerSharing() {
  loops = sorts = 0;
  sharing_eagerly = true;
}
EagerSharing::~EagerSharing() { sharing_eagerly = false; }

Workers::Workers(int threads) : threads_(threads), eager_(threads > 1 && sharing_eagerly) {}
Workers::~Workers() = default;

void Workers::run(std::size_t tasks, const std::function<void(std::size_t, int)>& work) {
  if (!pool_) pool_ = host::start_threads(threads_);
  pool_(tasks, work);
}

}  // namespace covey::detail
