#include "engine/free_point.h"

#include <bit>

#include "base/random.h"

namespace covey::detail {
namespace {

std::optional<Vec> first_free_draw(const Space& space, std::uint64_t key, int first, int end) {
  const Geometry& geometry = space.geometry();
  for (int attempt = first; attempt < end; ++attempt) {
    Vec point;
    for (int axis = 0; axis < space.dimensions(); ++axis)
      point[axis] = (draw(key, attempt, axis, 0) - (geometry.bounded() ? 0 : 0.5)) * geometry.size[axis];
    if (space.is_free(point)) return point;
  }
  return {};
}

}  // namespace

bool FreePointFinder::has_room(const std::shared_ptr<const Space>& space) {
  if (std::exchange(searched_, space) != space) has_room_ = first_free_draw(*space, 0, 0, 1'000'000).has_value();
  return has_room_;
}

std::optional<Vec> FreePointFinder::find(const std::shared_ptr<const Space>& space, Vec point, double seed) {
  if (space->is_free(point)) return point;
  constexpr int few = 100;
  const auto key = std::bit_cast<std::uint64_t>(seed);
  if (const auto found = first_free_draw(*space, key, 0, few)) return found;
  // One long search, the same whoever asks first, spares every agent its own where the obstacles cover all.
  return has_room(space) ? first_free_draw(*space, key, few, 100'000) : std::nullopt;
}

}  // namespace covey::detail
