#pragma once

#include <atomic>
#include <memory>

#include "base/host.h"

namespace covey::detail {

/// Machine code that is generated once there has been enough work to repay that, and is then shared by all threads and
/// runs. No result depends on whether it is used.
class GeneratedOnce {
 public:
  /// For tests. While one exists, code is generated for even the least work. It counts the loops that are generated.
  struct Eager {
    Eager() { ++present; }
    Eager(const Eager&) = delete;
    Eager& operator=(const Eager&) = delete;
    ~Eager() { --present; }

    static inline std::atomic<std::size_t> present = 0, loops = 0;
  };

  /// Counts `share` more of the work that repays the code. Null until that is all done. `describe` gives the
  /// `std::vector<LaneCode>` to generate from; threads that ask at once may each call it.
  template <class Describe>
  const host::MachineCode* get(double share, const Describe& describe) const {
    const host::MachineCode* known = slot_->code.load(std::memory_order_acquire);
    if (known != nullptr) return known;
    // If threads lose some of each other's work here, the code only comes a little later.
    const double done = slot_->done.load(std::memory_order_relaxed) + share;
    slot_->done.store(done, std::memory_order_relaxed);
    if (done < 1 && Eager::present == 0) return nullptr;
    auto made = std::make_unique<const host::MachineCode>(host::generate(describe()));
    if (!slot_->code.compare_exchange_strong(known, made.get(), std::memory_order_acq_rel)) return known;
    Eager::loops += made->functions.size();
    slot_->owner = std::move(made);
    return slot_->owner.get();
  }

 private:
  struct Slot {
    std::atomic<double> done = 0;
    std::atomic<const host::MachineCode*> code = nullptr;
    std::unique_ptr<const host::MachineCode> owner;
  };

  std::shared_ptr<Slot> slot_ = std::make_shared<Slot>();
};

}  // namespace covey::detail
