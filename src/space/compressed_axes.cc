#include "space/compressed_axes.h"

namespace covey::detail {

CompressedAxes::CompressedAxes(const Points& points, const Box& bounds, double gap, Workers& workers)
    : parts_{.origin = bounds.low} {
  const int parts = static_cast<int>(std::clamp<std::size_t>(points.count / 16, 4, 256));
  for (int axis = 0; axis < 3; ++axis) {
    const double side = bounds.high[axis] - bounds.low[axis];
    parts_.count[axis] = side > 1e-290 ? parts : 1;
    parts_.scale[axis] = side > 1e-290 ? parts / side : 0;
    stretches_[axis].resize(parts_.count[axis]);
  }
  std::vector<Stretches> seen(workers.shares(points.count) ? workers.threads() : 1, stretches_);
  workers.for_each(workers.blocks(points.count), seen.size() > 1, [&](std::size_t block, int worker) {
    const std::size_t end = std::min(points.count, (block + 1) * workers.block());
    for (int axis = 0; axis < points.dimensions; ++axis) {
      // Points in a row mostly lie in the same part, and most then change nothing.
      Stretch* stretch = seen[worker][axis].data();
      for (const double at : std::span(points.axes[axis] + block * workers.block(), points.axes[axis] + end)) {
        if (at >= stretch->low && at <= stretch->high) continue;
        stretch = &seen[worker][axis][parts_.along(axis, at)];
        stretch->low = std::min(stretch->low, at);
        stretch->high = std::max(stretch->high, at);
      }
    }
  });
  for (int axis = 0; axis < 3; ++axis) {
    double reached = bounds.low[axis];
    for (int part = 0; part < parts_.count[axis]; ++part) {
      Stretch& stretch = stretches_[axis][part];
      for (const Stretches& each : seen) {
        stretch.low = std::min(stretch.low, each[axis][part].low);
        stretch.high = std::max(stretch.high, each[axis][part].high);
      }
      if (stretch.low > stretch.high) stretch.low = stretch.high = reached;
      stretch.start = extent_[axis] + std::min(stretch.low - reached, gap);
      extent_[axis] = stretch.start + (stretch.high - stretch.low);
      reached = stretch.high;
    }
  }
}

void CompressedAxes::apply(int axis, std::span<const double> from, double* to) const {
  Stretch stretch;
  for (const double at : from) {
    if (at < stretch.low || at > stretch.high) stretch = stretches_[axis][parts_.along(axis, at)];
    *to++ = stretch.start + (at - stretch.low);
  }
}

}  // namespace covey::detail
