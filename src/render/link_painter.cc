#include "render/link_painter.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "render/style.h"

namespace covey::detail {
namespace {

using Piece = std::array<Vec, 2>;

/// Cuts a link where it leaves the world over a wrapped edge, to go on from the opposite one.
void cut_at_edges(Vec from, Vec to, Vec period, std::vector<Piece>& pieces) {
  pieces.clear();
  for (int cut = 0; cut < 3; ++cut) {
    const Vec rest = offset_between(from, to, period);
    int crossed = -1;
    double share = HUGE_VAL;
    for (int axis = 0; axis < 3; ++axis) {
      if (period[axis] == 0 || std::abs(to[axis] - from[axis]) <= period[axis] / 2) continue;
      const double until_edge = rest[axis] == 0 ? 0 : ((rest[axis] > 0 ? period[axis] : 0) - from[axis]) / rest[axis];
      if (until_edge >= share) continue;
      share = until_edge;
      crossed = axis;
    }
    if (crossed < 0) break;
    const bool upward = from[crossed] > to[crossed];
    pieces.push_back({from, from + share * rest});
    from = pieces.back()[1];
    from[crossed] = upward ? 0 : period[crossed];
  }
  pieces.push_back({from, to});
}

}  // namespace

Canvas& trace_link_head(Canvas& canvas, Spot from, Spot to, double share, double size) {
  const Vec way{to.x - from.x, to.y - from.y}, ahead = size * unit(way);
  const auto corner = [&](double forward, double aside) {
    const Vec offset = share * way + forward * ahead + aside * Vec{-ahead.y, ahead.x};
    return Spot{from.x + offset.x, from.y + offset.y};
  };
  return canvas.trace(std::array{corner(0.5, 0), corner(-0.5, marks::link_barb), corner(-0.5, -marks::link_barb)});
}

void draw_links(Canvas& canvas, const Scene& scene, const DisplayFrame& frame, Theme theme, double line,
                const std::function<double(const Spot&)>& clarity) {
  const Projection& projection = canvas.projection();
  const double boldness = link_opacity_at(frame.links.density, projection.centre.scale / line);
  const Vec period = scene.geometry.period();
  const std::uint32_t* ends = frame.links.ends.data();
  std::vector<Piece> pieces;
  for (std::size_t kind = 0; kind < frame.links.kinds.size(); ++kind) {
    const Rgb colour = tint_of(scene.links[kind], theme);
    for (std::size_t link = 0; link < frame.links.kinds[kind].drawn; ++link, ends += 2) {
      cut_at_edges(frame.position(ends[0]), frame.position(ends[1]), period, pieces);
      const Piece& longest =
          *std::ranges::max_element(pieces, {}, [](const Piece& each) { return length(each[1] - each[0]); });
      for (const Piece& piece : pieces) {
        const Spot from = projection.project(piece[0]), to = projection.project(piece[1]);
        if (from.scale == 0 || to.scale == 0) continue;
        const double opacity = boldness * (clarity(from) + clarity(to)) / 2;
        canvas.begin().trace(std::array{from, to}).stroke(colour, marks::link_width * line, opacity);
        if (!scene.links[kind].directed || &piece != &longest) continue;
        const double head = std::min(marks::link_head * line, std::hypot(to.x - from.x, to.y - from.y) / 3);
        if (head > line) trace_link_head(canvas.begin(), from, to, marks::link_head_place, head).fill(colour, opacity);
      }
    }
  }
}

}  // namespace covey::detail
