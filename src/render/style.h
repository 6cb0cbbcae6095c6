#pragma once

#include <cstddef>
#include <vector>

#include "render/display_frame.h"

// How agents are drawn. Both painters, Cairo and the page's shaders, take their numbers from here. A length on the
// screen is in line widths, and in the page a line is one pixel wide.
namespace covey::detail {

/// What is the same for all species. page_data.cc sends each of these to the page.
namespace marks {

/// An agent whose `size` is 0 is drawn as a *marker*. Its radius is this share of the mean spacing, up to a limit.
inline constexpr double marker_share = 0.17, largest_marker = 6.5;
/// An agent that has a size is drawn with at least this radius, or a marker's if that is less.
inline constexpr double smallest_body = 2.5;
/// A marker at rest is smaller and fainter.
inline constexpr double resting_scale = 0.55, resting_opacity = 0.62;

/// A dart, in radii: how far ahead its nose, wing tips and notch are, and how far aside the wing tips.
inline constexpr double dart_nose = 1.45, dart_tail = -1, dart_notch = -0.5, dart_wing = 0.82;
/// The share of its length that a dart keeps when it points at the eye.
inline constexpr double shortest_dart = 0.45;
/// A dart above this radius in pixels has its lower half darkened by this share.
inline constexpr double shaded_radius = 3, dart_shade = 0.2;

/// In 3D, agents lose up to `fog` of their opacity between these depths beyond the point looked at. The unit is a third
/// of the world's diagonal.
inline constexpr double fog = 0.6, fog_start = -0.4, fog_end = 1;

/// A trail starts with a half width of this share of the agent's radius, within limits, and narrows to nothing.
inline constexpr double trail_share = 0.3, thinnest_trail = 0.45, widest_trail = 5, trail_opacity = 0.36;

/// An agent on cells, or one that has a look, gets a rim that shows it against any ground, if it is above this radius.
inline constexpr double rimmed_radius = 2.5, rim_width = 0.8, rim_opacity = 0.7;

/// The longest arrow of the cells is this share of the way to the next.
inline constexpr double arrow_share = 0.85, arrow_head = 4, arrow_opacity = 0.55;

/// A link has `link_opacity` until the lines cover `link_cover` of the world. Past that it fades, down to a limit.
inline constexpr double link_width = 1, link_opacity = 0.8, link_cover = 0.06, faintest_link = 0.14;
/// A directed link has a head of up to this length, this share of the way along it. The half width is a share of that.
inline constexpr double link_head = 8, link_head_place = 0.62, link_barb = 0.4;

}  // namespace marks

/// How one species is drawn in one frame.
struct SpeciesStyle {
  /// The radius of its markers as a multiple of the usual one, and the least that it may be.
  double marker_scale = 1, smallest_marker = 0;
  /// In radii of the agent; 0 for no glow.
  double glow_radius = 0;
  /// Of an agent at rest that has a size.
  double resting_body_opacity = marks::resting_opacity;
  /// In 2D the agents at rest are drawn first and then those that move, each in rising order of this.
  double layer = 0;
};

/// Whether its members leave trails, and glide from frame to frame. A jump is no path.
inline bool travels(const SpeciesInfo& species) { return !species.jumps && !species.one_per_cell; }

/// One for each species.
std::vector<SpeciesStyle> styles_of(const DisplayFrame& frame);

/// `density` is that of a `LinkLayer`, and `scale` the line widths to one unit of the world.
double link_opacity_at(double density, double scale);

/// The values of a frame's field at the two ends of the colour ramp.
struct FieldRange {
  double least = 0, most = 0;
  /// False if they differ only by rounding. Every agent then gets the middle of the ramp.
  bool varies = false;
};

FieldRange range_of(const DisplayFrame& frame);

}  // namespace covey::detail
