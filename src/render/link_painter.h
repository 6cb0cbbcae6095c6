#pragma once

#include <functional>

#include "render/canvas.h"
#include "render/scene.h"

namespace covey::detail {

/// Draws a frame's links, each the short way across any wrapped edge. `line` is the width of a thin line, and `clarity`
/// gives the share of its opacity that a thing keeps at a spot.
void draw_links(Canvas& canvas, const Scene& scene, const DisplayFrame& frame, Theme theme, double line,
                const std::function<double(const Spot&)>& clarity);

/// Adds the head that shows a link's direction, `share` of the way along it.
Canvas& trace_link_head(Canvas& canvas, Spot from, Spot to, double share, double size);

}  // namespace covey::detail
