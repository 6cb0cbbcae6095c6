#include "render/style.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace covey::detail {
namespace {

/// Bodies that stand still and far outnumber the rest, such as grass, are drawn faintly as the ground that they are.
bool is_ground_cover(const DisplayFrame& frame, std::size_t first, std::size_t members) {
  const auto headings = std::span(frame.headings).subspan(first * frame.dimensions, members * frame.dimensions);
  return members >= 500 && 2 * members > frame.count() && members < frame.count() &&
         std::ranges::all_of(headings, [](std::int8_t part) { return part == 0; });
}

}  // namespace

std::vector<SpeciesStyle> styles_of(const DisplayFrame& frame) {
  std::vector<SpeciesStyle> styles;
  std::size_t first = 0;
  for (const std::size_t members : frame.counts) {
    SpeciesStyle style;
    if (is_rare(members, frame.count())) style = {.marker_scale = 1.8, .smallest_marker = 6, .glow_radius = 3.2};
    if (is_ground_cover(frame, first, members)) style.resting_body_opacity = 0.25;
    // The few go on top of the many.
    style.layer = -static_cast<double>(members);
    styles.push_back(style);
    first += members;
  }
  return styles;
}

double link_opacity_at(double density, double scale) {
  const double cover = std::max(density * marks::link_width / scale, marks::link_cover);
  return std::max(marks::link_opacity * std::sqrt(marks::link_cover / cover), marks::faintest_link);
}

FieldRange range_of(const DisplayFrame& frame) {
  double least = INFINITY, most = -INFINITY;
  for (const double value : frame.values) {
    if (!std::isfinite(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  if (least > most) return {};
  return {least, most, most - least > 1e-5 * std::abs(most)};
}

}  // namespace covey::detail
