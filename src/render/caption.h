#pragma once

#include "render/canvas.h"
#include "render/scene.h"
#include "render/style.h"

namespace covey::detail {

/// The words of a picture: title and step above the world, legend and scale below it.
struct Caption {
  /// The room that each of the two lines takes, in units of `line`.
  static constexpr double band = 46;

  const Scene& scene;
  const DisplayFrame& frame;
  const Look& look;
  const std::vector<std::vector<Rgb>>& tints;
  FieldRange range;
  double width = 0, height = 0, line = 1;
  Theme theme = Theme::dark;

  void draw(Canvas& canvas) const;
};

}  // namespace covey::detail
