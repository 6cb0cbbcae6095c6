#include "render/painter.h"

#include <cairo-svg.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numbers>

#include "render/canvas.h"
#include "render/caption.h"
#include "render/cell_painter.h"
#include "render/link_painter.h"
#include "render/scenery.h"

namespace covey::detail {
namespace {

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

constexpr double samples_in_trail = 24;

cairo_status_t append_to_string(void* text, const unsigned char* bytes, unsigned length) {
  try {
    static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(bytes), length);
    return CAIRO_STATUS_SUCCESS;
  } catch (const std::bad_alloc&) {
    return CAIRO_STATUS_NO_MEMORY;
  }
}

void check(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS) {
    throw RunError(std::string("the picture could not be written: ") + cairo_status_to_string(status));
  }
}

Surface surface_over(std::string& pixels, PictureSize size) {
  pixels.resize(std::size_t{4} * size.width * size.height);
  return {cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(pixels.data()), CAIRO_FORMAT_RGB24,
                                              size.width, size.height, 4 * size.width),
          cairo_surface_destroy};
}

}  // namespace

/// An agent as it is drawn.
struct Painter::Body {
  Id id = 0;
  Spot spot;
  /// As the eye sees it; zero at rest.
  Vec heading;
  double radius = 0, opacity = 1;
  Rgb colour;
  /// In radii; 0 for none.
  double glow_radius = 0;
  /// Bodies are drawn in rising order of this.
  double layer = 0;
  /// Never `usual` or `none`.
  Marker shape = Marker::disc;
  bool has_rim = false, has_trail = true;
};

PictureSize size_for(const Geometry& geometry, int width) {
  const bool flat = geometry.bounded() && geometry.dimensions() == 2;
  const double shape = flat ? std::clamp(geometry.size.y / geometry.size.x, 0.3, 1.2) : 0.68;
  const double height = width * (0.96 * shape + 0.09);
  // A tall picture is made narrower, so that all have about the same area.
  const double shrink = std::min(1.0, std::sqrt(0.65 * width / height));
  const auto even = [&](double side) { return 2 * static_cast<int>(std::lround(side * shrink / 2)); };
  return {even(width), even(height)};
}

Painter::Painter(Scene scene, PictureStyle style)
    : scene_(std::move(scene)),
      style_(style),
      look_(look_of(style.theme)),
      tints_(scene_.tints(style.theme)),
      shows_looks_(scene_.shows_looks()) {}

void Painter::show(DisplayFrame frame) {
  frame_ = std::move(frame);
  range_ = range_of(frame_);
  extend_trails();
  follow_flock();
}

void Painter::extend_trails() {
  if (!style_.trails || frame_.count() > most_with_trails) return trails_.clear();
  const std::int64_t now = frame_.step;
  const auto age = [&](const TrailSample& sample) { return static_cast<double>(now - sample.step); };
  for (std::size_t agent = 0; agent < frame_.count(); ++agent) {
    std::vector<TrailSample>& trail = trails_[frame_.id(agent)];
    // The newest sample moves along with the agent until it is far enough from the one before to stay.
    const bool crowded =
        trail.size() > 1 && age(trail.end()[-2]) - age(trail.back()) < scene_.tempo.trail / samples_in_trail;
    if (crowded) trail.pop_back();
    trail.push_back({now, frame_.position(agent)});
    std::erase_if(trail, [&](const TrailSample& sample) { return age(sample) > scene_.tempo.trail; });
  }
  std::erase_if(trails_, [&](const auto& entry) { return entry.second.back().step != now; });
}

void Painter::follow_flock() {
  const Geometry& geometry = scene_.geometry;
  Vec centre = geometry.center(), size = geometry.size;
  if (!geometry.bounded() && frame_.count() > 0) {
    centre = (frame_.low + frame_.high) / 2;
    if (frame_.low != frame_.high) size = 1.25 * (frame_.high - frame_.low);
  }
  // A flock that travels must not outrun the camera, but its breathing should not shake the picture.
  if (!view_) view_ = {centre, size};
  view_ = {view_->first + 0.3 * (centre - view_->first), view_->second + 0.08 * (size - view_->second)};
}

double Painter::line() const { return std::max(0.75, std::sqrt(style_.size.width * style_.size.height) / 820); }

Projection Painter::projection() const {
  const auto [width, height] = style_.size;
  const bool solid = scene_.geometry.dimensions() == 3;
  auto [centre, size] = *view_;
  if (solid)
    size.x = size.y = scene_.geometry.shape == Shape::box ? 0.92 * length(size) : std::max({size.x, size.y, size.z});
  const double across = width - 40 * line(), down = height - (style_.caption ? 2 * Caption::band : 16) * line();
  const double scale = std::min(std::max(across, width / 2.0) / size.x, std::max(down, height / 2.0) / size.y);
  return {solid, centre, {width / 2.0, height / 2.0, scale}, 1.75 * height / scale};
}

Rgb Painter::colour_of(std::size_t agent, std::size_t species) const {
  if (shows_looks_ && !frame_.looks.empty() && frame_.looks[agent].has_colour()) {
    const auto [blue, green, red, form] = frame_.looks[agent];
    return {red / 255.0, green / 255.0, blue / 255.0};
  }
  if (!frame_.field.empty()) {
    const auto [least, most, varies] = range_;
    if (!std::isfinite(frame_.values[agent])) return look_.edge;
    return along(look_.ramp, varies ? (frame_.values[agent] - least) / (most - least) : 0.5);
  }
  if (const Vec heading = frame_.heading(agent); scene_.colouring == "heading" && heading != Vec{}) {
    return along(look_.wheel, std::atan2(-heading.y, -heading.x) / (2 * std::numbers::pi) + 0.5);
  }
  return tints_[species]
               [(shows_looks_ || scene_.colouring == "state") && !frame_.states.empty() ? frame_.states[agent] : 0];
}

Vec Painter::extent() const { return scene_.geometry.bounded() ? scene_.geometry.size : view_->second / 1.25; }

double Painter::clarity(const Projection& projection, const Spot& spot) const {
  if (!projection.solid) return 1;
  const double nearness = spot.scale / projection.centre.scale;
  const double depth = projection.eye_distance * (1 / nearness - 1) / (length(extent()) / 3);
  return 1 - marks::fog * std::clamp((depth - marks::fog_start) / (marks::fog_end - marks::fog_start), 0.0, 1.0);
}

std::vector<Painter::Body> Painter::bodies(const Projection& projection) const {
  const auto count = static_cast<double>(frame_.count());
  const double area = extent().x * extent().y, side = area > 0 ? std::sqrt(area) : length(extent());
  const double marker = std::clamp(marks::marker_share * side * projection.centre.scale / std::sqrt(count), 0.5,
                                   marks::largest_marker * line());

  const std::vector<SpeciesStyle> styles = styles_of(frame_);
  const bool is_busy = scene_.grid || std::ranges::any_of(scene_.links, &LinkInfo::shown);
  std::vector<Body> bodies;
  std::size_t agent = 0;
  for (std::size_t species = 0; species < frame_.counts.size(); ++species) {
    const SpeciesStyle& style = styles[species];
    for (const std::size_t end = agent + frame_.counts[species]; agent < end; ++agent) {
      Body body{.id = frame_.id(agent),
                .spot = projection.project(frame_.position(agent)),
                .heading = projection.turn(frame_.heading(agent)),
                .colour = colour_of(agent, species),
                .glow_radius = style.glow_radius};
      const AgentLook own = frame_.looks.empty() ? AgentLook{} : frame_.looks[agent];
      if (body.spot.scale == 0 || own.shape() == Marker::none) continue;
      const bool moving = body.heading != Vec{};
      // One that has a look, or stands on cells or among links, does not fade at rest.
      const bool bold = own.form != 0 || is_busy;
      body.shape = own.shape() != Marker::usual ? own.shape() : moving ? Marker::dart : Marker::disc;
      body.has_rim = bold && body.shape != Marker::square;
      body.has_trail = travels(scene_.species[species]);
      const double size = frame_.sizes.empty() ? 0 : frame_.sizes[agent];
      const double nearness = body.spot.scale / projection.centre.scale;
      const double plain = std::max(style.marker_scale * marker, style.smallest_marker * line()) *
                           (moving || bold ? 1 : marks::resting_scale);
      body.radius = size > 0 ? std::clamp(size * body.spot.scale, std::min(marker, marks::smallest_body * line()), 1e4)
                             : plain * nearness;
      body.opacity = clarity(projection, body.spot);
      if (!moving && !bold) body.opacity *= size > 0 ? style.resting_body_opacity : marks::resting_opacity;
      body.layer = projection.solid ? nearness : (moving ? count : 0) + style.layer;
      bodies.push_back(body);
    }
  }
  std::stable_sort(bodies.begin(), bodies.end(), [](const Body& a, const Body& b) { return a.layer < b.layer; });
  return bodies;
}

/// A trail is a ribbon that narrows to nothing, in one piece for each stretch between wrapped edges.
void Painter::draw_trail(Canvas& canvas, const Body& body) const {
  const auto found = trails_.find(body.id);
  if (found == trails_.end() || !body.has_trail) return;
  const std::vector<TrailSample>& samples = found->second;
  const double widest =
      std::clamp(marks::trail_share * body.radius, marks::thinnest_trail, marks::widest_trail * line());
  std::vector<Spot> left, right;
  const auto finish_piece = [&] {
    left.insert(left.end(), right.rbegin(), right.rend());
    if (left.size() > 2) canvas.begin().trace(left).fill(body.colour, marks::trail_opacity * body.opacity);
    left.clear();
    right.clear();
  };
  for (std::size_t index = 1; index < samples.size(); ++index) {
    const Vec from = samples[index - 1].position, to = samples[index].position;
    const Spot start = canvas.projection().project(from), end = canvas.projection().project(to);
    if (offset_between(from, to, scene_.geometry.period()) != to - from || start.scale == 0 || end.scale == 0) {
      finish_piece();
      continue;
    }
    const Vec side = unit({start.y - end.y, end.x - start.x});
    const auto widen = [&](Spot spot, const TrailSample& sample) {
      const Vec half = side * widest * (1 - static_cast<double>(frame_.step - sample.step) / scene_.tempo.trail);
      left.push_back({spot.x + half.x, spot.y + half.y});
      right.push_back({spot.x - half.x, spot.y - half.y});
    };
    if (side == Vec{}) continue;
    if (left.empty()) widen(start, samples[index - 1]);
    widen(end, samples[index]);
  }
  finish_piece();
}

/// Its sides lie between pixels, as those of cells do, so that neighbours meet without a seam. Large ones keep a gap.
void Painter::draw_square(Canvas& canvas, const Body& body) const {
  const double left = std::round(body.spot.x - body.radius), top = std::round(body.spot.y - body.radius);
  const double gap = body.radius > 4 ? 1 : 0;
  canvas.begin()
      .box(left, top, std::max(1.0, std::round(body.spot.x + body.radius) - left - gap),
           std::max(1.0, std::round(body.spot.y + body.radius) - top - gap))
      .fill(body.colour, body.opacity);
}

void Painter::draw_body(Canvas& canvas, const Body& body) const {
  const auto [x, y, scale] = body.spot;
  if (body.glow_radius > 0) canvas.glow(body.spot, body.glow_radius * body.radius, body.colour, look_.glow);
  if (body.shape == Marker::square) return draw_square(canvas, body);
  const auto fill = [&] {
    if (body.has_rim && body.radius > marks::rimmed_radius) {
      const Rgb rim = contrast(body.colour, {}) < 2 ? Rgb{1, 1, 1} : Rgb{};
      canvas.stroke(rim, 2 * marks::rim_width * std::min(line(), body.radius / 6), marks::rim_opacity * body.opacity);
    }
    canvas.fill(body.colour, body.opacity);
  };
  if (body.radius < 1) {
    canvas.begin().box(x - body.radius, y - body.radius, 2 * body.radius, 2 * body.radius);
    canvas.fill(body.colour, body.opacity);
    return;
  }
  if (body.shape == Marker::disc) {
    canvas.begin().circle(body.spot, body.radius);
    return fill();
  }
  const double seen = std::hypot(body.heading.x, body.heading.y);
  const Vec ahead = seen > 0 ? Vec{body.heading.x, -body.heading.y} / seen : Vec{1, 0};
  const auto at = [&](double forward, double aside) {
    const Vec offset =
        body.radius * (forward * std::max(seen, marks::shortest_dart) * ahead + aside * Vec{-ahead.y, ahead.x});
    return Spot{body.spot.x + offset.x, body.spot.y + offset.y};
  };
  const Spot nose = at(marks::dart_nose, 0), notch = at(marks::dart_notch, 0);
  const auto wing = [&](double side) { return at(marks::dart_tail, std::copysign(marks::dart_wing, side)); };
  canvas.begin().trace(std::array{nose, wing(1), notch, wing(-1), nose});
  fill();
  if (body.radius > marks::shaded_radius) {
    canvas.begin().trace(std::array{nose, wing(ahead.x), notch}).fill({}, marks::dart_shade);
  }
}

void Painter::draw(cairo_surface_t* surface) const {
  const auto [width, height] = style_.size;
  Canvas canvas(surface, projection());
  canvas.begin().box(0, 0, width, height).fill(look_.background);
  draw_scenery(canvas, scene_.geometry, look_, line(), [&] {
    if (scene_.grid) draw_cells(canvas, *scene_.grid, frame_.cells, look_, line());
  });
  draw_links(canvas, scene_, frame_, style_.theme, line(),
             [&](const Spot& spot) { return clarity(canvas.projection(), spot); });
  const std::vector<Body> all = bodies(canvas.projection());
  for (const Body& body : all) draw_trail(canvas, body);
  for (const Body& body : all) draw_body(canvas, body);
  if (style_.caption)
    Caption{scene_, frame_, look_, tints_, range_, 1.0 * width, 1.0 * height, line(), style_.theme}.draw(canvas);
  canvas.check();
}

std::string_view Painter::pixels() {
  const Surface surface = surface_over(pixels_, style_.size);
  draw(surface.get());
  cairo_surface_flush(surface.get());
  return pixels_;
}

std::string Painter::png() {
  const Surface surface = surface_over(pixels_, style_.size);
  draw(surface.get());
  std::string bytes;
  check(cairo_surface_write_to_png_stream(surface.get(), append_to_string, &bytes));
  return bytes;
}

std::string Painter::svg_excess(std::size_t agents) {
  if (agents <= most_in_svg) return "";
  return fmt::format("an SVG file holds up to {} agents, and there are {}. Write a PNG file instead.", most_in_svg,
                     agents);
}

std::string Painter::svg() {
  if (const std::string excess = svg_excess(frame_.count()); !excess.empty()) throw RunError(excess);
  std::string text;
  const Surface surface(
      cairo_svg_surface_create_for_stream(append_to_string, &text, style_.size.width, style_.size.height),
      cairo_surface_destroy);
  cairo_svg_surface_set_document_unit(surface.get(), CAIRO_SVG_UNIT_PX);
  draw(surface.get());
  cairo_surface_finish(surface.get());
  check(cairo_surface_status(surface.get()));
  return text;
}

}  // namespace covey::detail
