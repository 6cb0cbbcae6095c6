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
#include "render/scenery.h"

namespace covey::detail {
namespace {

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

constexpr double marks_in_trail = 24;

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

std::pair<double, double> finite_range(const std::vector<float>& values) {
  std::pair<double, double> range{INFINITY, -INFINITY};
  for (const double value : values) {
    if (std::isfinite(value)) range = {std::min(range.first, value), std::max(range.second, value)};
  }
  return range.first <= range.second ? range : std::pair{0.0, 0.0};
}

/// Bodies that stand still and far outnumber the rest, such as grass, are drawn faintly as the ground that they are.
bool is_cover(const Snapshot& snapshot, std::size_t first, std::size_t members) {
  const auto headings =
      std::span(snapshot.headings).subspan(first * snapshot.dimensions, members * snapshot.dimensions);
  return members >= 500 && 2 * members > snapshot.count() && members < snapshot.count() &&
         std::all_of(headings.begin(), headings.end(), [](std::int8_t part) { return part == 0; });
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
  bool rare = false;
  /// Bodies are drawn in rising order of this.
  double layer = 0;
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
      tints_(tints_of(scene_.species, style.theme)) {}

void Painter::show(Snapshot snapshot) {
  snapshot_ = std::move(snapshot);
  range_ = finite_range(snapshot_.values);
  extend_trails();
  follow_flock();
}

void Painter::extend_trails() {
  if (!style_.trails || snapshot_.count() > most_with_trails) return trails_.clear();
  const std::int64_t now = snapshot_.step;
  const auto age = [&](const Mark& mark) { return static_cast<double>(now - mark.step); };
  for (std::size_t agent = 0; agent < snapshot_.count(); ++agent) {
    std::vector<Mark>& trail = trails_[snapshot_.id(agent)];
    // The newest mark moves along with the agent until it is far enough from the one before to stay.
    const bool crowded =
        trail.size() > 1 && age(trail.end()[-2]) - age(trail.back()) < scene_.tempo.trail / marks_in_trail;
    if (crowded) trail.pop_back();
    trail.push_back({now, snapshot_.position(agent)});
    std::erase_if(trail, [&](const Mark& mark) { return age(mark) > scene_.tempo.trail; });
  }
  std::erase_if(trails_, [&](const auto& entry) { return entry.second.back().step != now; });
}

void Painter::follow_flock() {
  const Geometry& geometry = scene_.geometry;
  Vec centre = geometry.center(), size = geometry.size;
  if (!geometry.bounded() && snapshot_.count() > 0) {
    centre = (snapshot_.low + snapshot_.high) / 2;
    if (snapshot_.low != snapshot_.high) size = 1.25 * (snapshot_.high - snapshot_.low);
  }
  // A flock that travels must not outrun the camera, but its breathing should not shake the picture.
  if (!view_) view_ = {centre, size};
  view_ = {view_->first + 0.3 * (centre - view_->first), view_->second + 0.08 * (size - view_->second)};
}

double Painter::line() const { return std::max(0.75, std::sqrt(style_.size.width * style_.size.height) / 820); }

Lens Painter::lens() const {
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
  if (!snapshot_.field.empty()) {
    const auto [least, most] = range_;
    if (!std::isfinite(snapshot_.values[agent])) return look_.edge;
    // Rounding noise in a constant field would otherwise be spread over the whole ramp.
    const bool varies = most - least > 1e-5 * std::abs(most);
    return along(look_.ramp, varies ? (snapshot_.values[agent] - least) / (most - least) : 0.5);
  }
  if (const Vec heading = snapshot_.heading(agent); scene_.colouring == "heading" && heading != Vec{}) {
    return along(look_.wheel, std::atan2(-heading.y, -heading.x) / (2 * std::numbers::pi) + 0.5);
  }
  return tints_[species][scene_.colouring == "state" && !snapshot_.states.empty() ? snapshot_.states[agent] : 0];
}

std::vector<Painter::Body> Painter::bodies(const Lens& lens) const {
  const auto count = static_cast<double>(snapshot_.count());
  const Vec extent = scene_.geometry.bounded() ? scene_.geometry.size : view_->second / 1.25;
  const double side = extent.x * extent.y > 0 ? std::sqrt(extent.x * extent.y) : length(extent);
  const double marker = std::clamp(0.17 * side * lens.centre.scale / std::sqrt(count), 0.5, 6.5 * line());

  std::vector<Body> bodies;
  std::size_t agent = 0;
  for (std::size_t species = 0; species < snapshot_.counts.size(); ++species) {
    const std::size_t members = snapshot_.counts[species];
    const bool cover = is_cover(snapshot_, agent, members);
    for (const std::size_t end = agent + members; agent < end; ++agent) {
      Body body{.id = snapshot_.id(agent),
                .spot = lens.project(snapshot_.position(agent)),
                .heading = lens.turn(snapshot_.heading(agent)),
                .colour = colour_of(agent, species),
                .rare = is_rare(members, snapshot_.count())};
      if (body.spot.scale == 0) continue;
      const bool moving = body.heading != Vec{};
      const double size = snapshot_.sizes.empty() ? 0 : snapshot_.sizes[agent];
      const double nearness = body.spot.scale / lens.centre.scale;
      const double plain = (body.rare ? std::max(1.8 * marker, 6 * line()) : marker) * (moving ? 1 : 0.55);
      body.radius =
          size > 0 ? std::clamp(size * body.spot.scale, std::min(marker, 2.5 * line()), 1e4) : plain * nearness;
      const double depth = lens.solid ? lens.eye_distance * (1 / nearness - 1) / (length(extent) / 3) : -1;
      body.opacity = 1 - 0.6 * std::clamp((depth + 0.4) / 1.4, 0.0, 1.0);
      if (!moving) body.opacity *= cover && size > 0 ? 0.25 : 0.62;
      body.layer = lens.solid ? nearness : (moving ? count : 0) - static_cast<double>(members);
      bodies.push_back(body);
    }
  }
  std::stable_sort(bodies.begin(), bodies.end(), [](const Body& a, const Body& b) { return a.layer < b.layer; });
  return bodies;
}

/// A trail is a ribbon that narrows to nothing, in one piece for each stretch between wrapped edges.
void Painter::draw_trail(Canvas& canvas, const Body& body) const {
  const auto found = trails_.find(body.id);
  if (found == trails_.end()) return;
  const std::vector<Mark>& marks = found->second;
  const double widest = std::clamp(0.3 * body.radius, 0.45, 5 * line());
  std::vector<Spot> left, right;
  const auto finish_piece = [&] {
    left.insert(left.end(), right.rbegin(), right.rend());
    if (left.size() > 2) canvas.begin().trace(left).fill(body.colour, 0.36 * body.opacity);
    left.clear();
    right.clear();
  };
  for (std::size_t index = 1; index < marks.size(); ++index) {
    const Vec from = marks[index - 1].position, to = marks[index].position;
    const Spot start = canvas.lens().project(from), end = canvas.lens().project(to);
    if (offset_between(from, to, scene_.geometry.period()) != to - from || start.scale == 0 || end.scale == 0) {
      finish_piece();
      continue;
    }
    const Vec side = unit({start.y - end.y, end.x - start.x});
    const auto widen = [&](Spot spot, const Mark& mark) {
      const Vec half = side * widest * (1 - static_cast<double>(snapshot_.step - mark.step) / scene_.tempo.trail);
      left.push_back({spot.x + half.x, spot.y + half.y});
      right.push_back({spot.x - half.x, spot.y - half.y});
    };
    if (side == Vec{}) continue;
    if (left.empty()) widen(start, marks[index - 1]);
    widen(end, marks[index]);
  }
  finish_piece();
}

/// An agent that moves is a dart, and one at rest a disc.
void Painter::draw_body(Canvas& canvas, const Body& body) const {
  const auto [x, y, scale] = body.spot;
  if (body.rare) canvas.glow(body.spot, 3.2 * body.radius, body.colour, style_.theme == Theme::dark ? 0.55 : 0.3);
  if (body.radius < 1) {
    canvas.begin().box(x - body.radius, y - body.radius, 2 * body.radius, 2 * body.radius);
    canvas.fill(body.colour, body.opacity);
    return;
  }
  if (body.heading == Vec{}) {
    canvas.begin().circle(body.spot, body.radius).fill(body.colour, body.opacity);
    return;
  }
  const double seen = std::hypot(body.heading.x, body.heading.y);
  const Vec ahead = seen > 0 ? Vec{body.heading.x, -body.heading.y} / seen : Vec{1, 0};
  const auto at = [&](double forward, double aside) {
    const Vec offset = body.radius * (forward * std::max(seen, 0.45) * ahead + aside * Vec{-ahead.y, ahead.x});
    return Spot{body.spot.x + offset.x, body.spot.y + offset.y};
  };
  canvas.begin().trace(std::array{at(1.45, 0), at(-1, 0.82), at(-0.5, 0), at(-1, -0.82)});
  canvas.fill(body.colour, body.opacity);
  if (body.radius > 3) {
    canvas.begin().trace(std::array{at(1.45, 0), at(-1, std::copysign(0.82, ahead.x)), at(-0.5, 0)}).fill({}, 0.2);
  }
}

void Painter::draw(cairo_surface_t* surface) const {
  const auto [width, height] = style_.size;
  Canvas canvas(surface, lens());
  canvas.begin().box(0, 0, width, height).fill(look_.background);
  draw_scenery(canvas, scene_.geometry, look_, line());
  const std::vector<Body> all = bodies(canvas.lens());
  for (const Body& body : all) draw_trail(canvas, body);
  for (const Body& body : all) draw_body(canvas, body);
  if (style_.caption) Caption{scene_, snapshot_, look_, tints_, range_, 1.0 * width, 1.0 * height, line()}.draw(canvas);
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
  if (const std::string excess = svg_excess(snapshot_.count()); !excess.empty()) throw RunError(excess);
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
