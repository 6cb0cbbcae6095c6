#pragma once

#include <atomic>
#include <memory>

#include "base/host.h"

namespace covey::detail {

/// Machine code that is generated when it is first wanted, and then shared by all threads and runs.
class GeneratedOnce {
 public:
  bool is_ready() const { return slot_->code.load(std::memory_order_acquire) != nullptr; }

  /// `describe` gives the `std::vector<LaneCode>` to generate from. Threads that ask at once may each call it.
  template <class Describe>
  const host::MachineCode& get(const Describe& describe) const {
    const host::MachineCode* known = slot_->code.load(std::memory_order_acquire);
    if (known != nullptr) return *known;
    auto made = std::make_unique<const host::MachineCode>(host::generate(describe()));
    if (!slot_->code.compare_exchange_strong(known, made.get(), std::memory_order_acq_rel)) return *known;
    slot_->owner = std::move(made);
    return *slot_->owner;
  }

 private:
  struct Slot {
    std::atomic<const host::MachineCode*> code = nullptr;
    std::unique_ptr<const host::MachineCode> owner;
  };

  std::shared_ptr<Slot> slot_ = std::make_shared<Slot>();
};

}  // namespace covey::detail
