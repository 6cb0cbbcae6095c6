// clang-format off
#include "base/simd_targets.h"
#include "space/column_geometry.h"

#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "space/column_geometry.cc"
#include <hwy/foreach_target.h>
#include "base/lanes-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace covey::detail::HWY_NAMESPACE {
namespace {

Box block_bounds(const Points& points) {
  Box box{{}, {}};
  for (int axis = 0; axis < points.dimensions; ++axis) {
    const double* const values = points.axes[axis];
    auto low = all(values[0]);
    auto high = low;
    std::size_t at = 0;
    for (; at + width <= points.count; at += width) {
      low = hn::Min(low, load(values + at));
      high = hn::Max(high, load(values + at));
    }
    box.low[axis] = hn::GetLane(hn::MinOfLanes(doubles, low));
    box.high[axis] = hn::GetLane(hn::MaxOfLanes(doubles, high));
    for (; at < points.count; ++at) {
      box.low[axis] = std::min(box.low[axis], values[at]);
      box.high[axis] = std::max(box.high[axis], values[at]);
    }
  }
  return box;
}

void block_cells(const Points& points, const CellLayout& cells, std::uint32_t* out) {
  const hn::Rebind<std::int32_t, decltype(doubles)> integers;
  for (int axis = points.dimensions - 1; axis >= 0; --axis) {
    const auto origin = all(cells.origin[axis]);
    const auto scale = all(cells.scale[axis]);
    const auto last = all(cells.count[axis] - 1);
    const auto count = hn::Set(integers, axis == points.dimensions - 1 ? 0 : cells.count[axis]);
    const double* const values = points.axes[axis];
    for (std::size_t at = 0, end = points.count; at < end; at += width) {
      auto* const cell = reinterpret_cast<std::int32_t*>(out + at);
      const auto along = hn::Min((load(values + at) - origin) * scale, last);
      hn::StoreU(hn::LoadU(integers, cell) * count + hn::DemoteTo(integers, along), integers, cell);
    }
  }
}

template <int Dimensions>
std::size_t move_points(const Points points, const Points paths, const Box bounds, double radius,
                        std::uint32_t* strays) {
  const Vec middle = (bounds.low + bounds.high) / 2;
  std::size_t found = 0;
  for (std::size_t at = 0; at < points.count; at += width) {
    std::array<V, Dimensions> to;
    auto squared = hn::Zero(doubles);
    Mask inside = hn::FirstN(doubles, width);
    for (int axis = 0; axis < Dimensions; ++axis) {
      to[axis] = load(points.axes[axis] + at) + load(paths.axes[axis] + at);
      const auto from_middle = to[axis] - all(middle[axis]);
      squared += from_middle * from_middle;
      inside = hn::And(inside, hn::And(to[axis] >= all(bounds.low[axis]), to[axis] <= all(bounds.high[axis])));
    }
    inside = hn::And(inside, squared <= all(radius * radius));
    if (!hn::AllTrue(doubles, inside) || at + width > points.count) {
      inside = hn::And(inside, hn::FirstN(doubles, std::min(width, points.count - at)));
      const unsigned bits = bits_of(inside);
      for (std::size_t lane = 0; lane < width && at + lane < points.count; ++lane) {
        if ((bits >> lane & 1U) == 0) strays[found++] = static_cast<std::uint32_t>(at + lane);
      }
      for (int axis = 0; axis < Dimensions; ++axis) {
        to[axis] = hn::IfThenElse(inside, to[axis], load(points.axes[axis] + at));
      }
    }
    for (int axis = 0; axis < Dimensions; ++axis) store(to[axis], points.axes[axis] + at);
  }
  return found;
}

std::size_t move_block(const Points& points, const Points& paths, const Box& bounds, double radius,
                       std::uint32_t* strays) {
  return (points.dimensions == 2 ? move_points<2> : move_points<3>)(points, paths, bounds, radius, strays);
}

}  // namespace
}  // namespace covey::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace covey::detail {

Box bounds_of(const Points& points, Simd simd, Workers& workers) {
  const auto bounds_of_block = COVEY_VERSION_FOR(simd, block_bounds);
  if (points.count > 0 && !workers.shares(points.count)) return bounds_of_block(points);
  std::vector<Box> blocks(workers.blocks(points.count));
  workers.for_blocks(points.count, [&](std::size_t begin, std::size_t end) {
    blocks[begin / workers.block()] = bounds_of_block(points.part(begin, end));
  });
  Box bounds;
  for (const Box& block : blocks) bounds.add(block);
  return bounds;
}

void find_cells(const Points& points, const CellLayout& cells, std::uint32_t* out, Simd simd, Workers& workers) {
  workers.for_blocks(points.count, [&](std::size_t begin, std::size_t end) {
    COVEY_VERSION_FOR(simd, block_cells)(points.part(begin, end), cells, out + begin);
  });
}

std::size_t move_within(const Points& points, const Points& paths, const Box& bounds, double radius,
                        std::uint32_t* strays, Simd simd) {
  return COVEY_VERSION_FOR(simd, move_block)(points, paths, bounds, radius, strays);
}

}  // namespace covey::detail
#endif
