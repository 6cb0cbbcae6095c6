#pragma once

#include <memory>
#include <optional>

#include "space/space.h"

namespace covey::detail {

/// Draws again for `anywhere()` where its first point lies in an obstacle.
class FreePointFinder {
 public:
  /// `point` if it is free, or else the first free one of the draws that `seed` starts. Nothing if there is no room.
  std::optional<Vec> find(const std::shared_ptr<const Space>& space, Vec point, double seed);

 private:
  bool has_room(const std::shared_ptr<const Space>& space);

  std::shared_ptr<const Space> searched_;
  bool has_room_ = false;
};

}  // namespace covey::detail
