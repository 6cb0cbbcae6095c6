#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "render/look.h"
#include "render/scene.h"
#include "render/style.h"

struct _cairo_surface;

namespace covey::detail {

class Canvas;
struct Projection;
struct Spot;

struct PictureSize {
  static constexpr int least = 64, most = 8192;

  int width = 0, height = 0;
};

/// A size of about `width` that leaves little waste round the world. Both sides are even, as video needs.
PictureSize size_for(const Geometry& geometry, int width);

struct PictureStyle {
  PictureSize size;
  Theme theme = Theme::dark;
  bool trails = true;
  /// The title, step, legend and scale.
  bool caption = true;
};

/// Draws a run with Cairo, as the page would. Show it each step that trails should pass through, then take a picture.
class Painter {
 public:
  static constexpr std::size_t most_with_trails = 50'000;
  static constexpr std::size_t most_in_svg = 200'000;

  /// A message if so many agents are more than an SVG file holds, or else empty.
  static std::string svg_excess(std::size_t agents);

  Painter(Scene scene, PictureStyle style);

  void show(DisplayFrame frame);

  std::string png();
  /// Throws `RunError` past `most_in_svg`.
  std::string svg();
  /// Four bytes to a pixel, blue first, from the top left. They last until the next call.
  std::string_view pixels();

 private:
  struct TrailSample {
    std::int64_t step = 0;
    Vec position;
  };
  struct Body;

  void extend_trails();
  void follow_flock();
  Projection projection() const;
  /// The width of a thin line, in pixels. It grows with the picture.
  double line() const;
  Rgb colour_of(std::size_t agent, std::size_t species) const;
  Vec extent() const;
  /// The share of its opacity that a thing keeps at a spot, which in 3D falls with depth.
  double clarity(const Projection& projection, const Spot& spot) const;
  std::vector<Body> bodies(const Projection& projection) const;
  void draw_trail(Canvas& canvas, const Body& body) const;
  void draw_square(Canvas& canvas, const Body& body) const;
  void draw_body(Canvas& canvas, const Body& body) const;
  void draw(_cairo_surface* surface) const;

  Scene scene_;
  PictureStyle style_;
  const Look& look_;
  std::vector<std::vector<Rgb>> tints_;
  bool shows_looks_;
  DisplayFrame frame_;
  std::unordered_map<Id, std::vector<TrailSample>> trails_;
  /// The centre and size of what is in view.
  std::optional<std::pair<Vec, Vec>> view_;
  FieldRange range_;
  std::string pixels_;
};

}  // namespace covey::detail
