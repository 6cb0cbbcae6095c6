#pragma once

#include <vector>

#include "space/box.h"

namespace covey::detail {

/// The directions in the plane that bodies have covered, as seen from the origin. Every answer allows for rounding.
class Shadows {
 public:
  /// The directions from `low` anticlockwise to `high`, less than half a turn. `low` may be negative.
  struct Arc {
    double low = 0, high = 0;
  };
  enum class Light : std::uint8_t { lit, dark, doubtful };

  /// A stand-in for the angle that needs no trigonometry: it rises from 0 to 4 in one turn.
  static double bearing(double x, double y) {
    const double share = x / (std::abs(x) + std::abs(y));
    return 2 - std::copysign(1 + share, y);
  }
  /// The arc of a disc that is clear of the origin.
  static Arc arc_of(Vec centre, double radius);

  void clear() { arcs_.clear(); }
  void add(Arc arc);
  bool covers(Arc arc) const;
  bool covers(const Box& box) const;
  /// `doubtful` is too near the edge of a shadow to tell.
  Light light_toward(Vec point) const;

 private:
  void merge(Arc arc);
  /// The first of the arcs that does not end before this bearing.
  std::size_t first_from(double at) const;

  /// In order and apart, each a little narrower than the true shadow.
  std::vector<Arc> arcs_;
};

}  // namespace covey::detail
