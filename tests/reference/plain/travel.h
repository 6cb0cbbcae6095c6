#pragma once

#include <vector>

#include "covey/geometry.h"

namespace covey::plain {

struct Journey {
  Vec end, heading;
  /// The sum of the legs, which wrapping does not shorten.
  Vec travelled;
  bool escaped = false;
};

/// Follows a path leg by leg, trying every edge and every face of every obstacle at each.
Journey travel(const Geometry& world, Vec from, Vec path, Vec heading);

struct Surface {
  double distance = 0;
  /// It faces the path, and is zero where the path meets nothing.
  Vec normal;
};

/// The first obstacle or reflecting edge on a path.
Surface first_surface(const Geometry& world, Vec from, Vec path, bool opaque_only = false);

/// Whether no opaque obstacle stands on the path.
bool in_sight(const Geometry& world, Vec from, Vec path);

bool is_inside(const Geometry& world, Vec point);
/// Whether it is beyond any edge that lets agents go.
bool has_escaped(const Geometry& world, Vec point);
bool is_in_obstacle(const Geometry& world, Vec point);

Vec wrapped(const Geometry& world, Vec point);
/// What to add to a point to get it, and its next images across the wrapped edges.
std::vector<Vec> image_shifts(const Geometry& world);

}  // namespace covey::plain
