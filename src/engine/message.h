#pragma once

#include <tuple>

#include "plan/schema.h"
#include "space/box.h"

namespace covey::detail {

struct Message {
  static constexpr int to_all = -1, to_one = -2;

  EventId event;
  /// A species, or one of the above.
  int audience = to_all;
  /// The hearer; or, for a species or all, the first id that did not exist at the sending.
  Id to = 0;
  Id sender = nobody;
  /// Orders the messages of one sender.
  int rank = 0;
  Vec from, value;
};

/// Of the messages of one event to one hearer, the one that counts: that whose sender stood nearest.
struct NearestMessage {
  Vec hearer;
  const Message* message = nullptr;
  double squared = infinity;

  void consider(const Message& other, Vec period) {
    const Vec offset = offset_between(hearer, other.from, period);
    const double other_squared = dot(offset, offset);
    if (message != nullptr &&
        std::tie(squared, message->sender, message->rank) <= std::tie(other_squared, other.sender, other.rank))
      return;
    message = &other;
    squared = other_squared;
  }
};

}  // namespace covey::detail
