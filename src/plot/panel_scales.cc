#include "plot/panel_scales.h"

#include <algorithm>

namespace covey::detail {
namespace {

template <class Include>
AxisRange range_of(const Panel& panel, Include include) {
  AxisRange range;
  for (const PlotSeries& series : panel.series) {
    for (const PlotPoint& point : series.points) include(range, point);
  }
  return range;
}

}  // namespace

Scale x_scale(const Panel& panel) {
  if (panel.x.categories.empty()) {
    return {range_of(panel, [](AxisRange& range, PlotPoint point) { range.include(point.x); }), 0.03};
  }
  constexpr std::size_t letters_across = 64;
  const std::size_t longest = std::ranges::max(panel.x.categories, {}, &std::string::size).size();
  return {panel.x.categories, std::max<std::size_t>(letters_across / (longest + 2), 5)};
}

Scale y_scale(const Panel& panel) {
  constexpr std::size_t most_rows_named = 16;
  if (!panel.y.categories.empty()) return {panel.y.categories, most_rows_named};
  const auto include = [&](AxisRange& range, PlotPoint point) {
    for (const double side : {-1, 0, 1}) range.include(point.y + (panel.map || side == 0 ? 0 : side * point.z));
  };
  return {range_of(panel, include), 0.05};
}

Scale shade_scale(const Panel& map) {
  return {range_of(map, [](AxisRange& range, PlotPoint point) { range.include(point.z); }), 0};
}

}  // namespace covey::detail
