#include "plot/figure.h"

#include <cairo-svg.h>
#include <cairo.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numbers>
#include <utility>

#include "base/text.h"
#include "covey/error.h"
#include "covey/geometry.h"
#include "io/column_name.h"
#include "io/output_file.h"
#include "plot/panel_scales.h"
#include "plot/scale.h"

namespace covey::detail {
namespace {

constexpr Vec ink{0.13, 0.13, 0.13}, faint_ink{0.4, 0.4, 0.4}, rule{0.9, 0.9, 0.9}, paper{1, 1, 1};
constexpr double panel_width = 560, top_margin = 40, caption_height = 26;

Vec color_of(const std::string& text) {
  const auto part = [&](std::size_t at) { return std::stoi(text.substr(at, 2), nullptr, 16) / 255.0; };
  return {part(1), part(3), part(5)};
}

/// Viridis (by van der Walt and Smith), which reads the same in grey and to colour-blind people.
Vec shade_of(double share) {
  constexpr std::array stops = {"#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c",
                                "#28ae80", "#5ec962", "#addc30", "#fde725"};
  const double along = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
  const auto below = std::min(static_cast<std::size_t>(along), stops.size() - 2);
  const double above = along - static_cast<double>(below);
  return color_of(stops[below]) * (1 - above) + color_of(stops[below + 1]) * above;
}

struct Rectangle {
  double left, top, width, height;

  double right() const { return left + width; }
  double bottom() const { return top + height; }
};

struct TextStyle {
  double size = 11;
  /// Which point of the text stands at the given position: 0 its start, 0.5 its middle, 1 its end.
  double anchor = 0.5;
  /// Longer text is set smaller.
  double room = panel_width;
  Vec color = ink;
  bool upright = false;
};

/// Cairo, in the few strokes that a plot needs.
class Pen {
 public:
  explicit Pen(cairo_surface_t* surface) : owned_(cairo_create(surface), cairo_destroy), cairo_(owned_.get()) {
    cairo_select_font_face(cairo_, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_line_join(cairo_, CAIRO_LINE_JOIN_ROUND);
    cairo_font_options_t* grey = cairo_font_options_create();
    cairo_font_options_set_antialias(grey, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_metrics(grey, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(cairo_, grey);
    cairo_font_options_destroy(grey);
  }

  void line(const std::vector<Vec>& points, Vec color, double width) {
    for (const Vec& point : points) cairo_line_to(cairo_, point.x, point.y);
    use(color);
    cairo_set_line_width(cairo_, width);
    cairo_stroke(cairo_);
  }

  void dot(Vec at, Vec color, double radius) {
    cairo_arc(cairo_, at.x, at.y, radius, 0, 2 * std::numbers::pi);
    use(color);
    cairo_fill(cairo_);
  }

  void tile(Rectangle box, Vec color) {
    // Smoothed edges would leave seams between tiles.
    cairo_set_antialias(cairo_, CAIRO_ANTIALIAS_NONE);
    cairo_rectangle(cairo_, box.left, box.top, box.width, box.height);
    use(color);
    cairo_fill(cairo_);
    cairo_set_antialias(cairo_, CAIRO_ANTIALIAS_DEFAULT);
  }

  /// Returns the width of the text.
  double text(Vec at, const std::string& words, TextStyle style) {
    constexpr std::size_t longest = 200;
    const std::string shown = printable(words.substr(0, longest));
    cairo_set_font_size(cairo_, style.size);
    cairo_text_extents_t extents;
    cairo_text_extents(cairo_, shown.c_str(), &extents);
    const double width = std::min(extents.x_advance, style.room);
    if (width < extents.x_advance) style.size *= width / extents.x_advance;
    cairo_save(cairo_);
    cairo_set_font_size(cairo_, style.size);
    cairo_translate(cairo_, at.x, at.y);
    if (style.upright) cairo_rotate(cairo_, -std::numbers::pi / 2);
    cairo_move_to(cairo_, -width * style.anchor, style.size * 0.36);
    use(style.color);
    cairo_show_text(cairo_, shown.c_str());
    cairo_new_path(cairo_);
    cairo_restore(cairo_);
    return width;
  }

  cairo_status_t status() const { return cairo_status(cairo_); }

 private:
  void use(Vec color) { cairo_set_source_rgb(cairo_, color.x, color.y, color.z); }

  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> owned_;
  cairo_t* cairo_;
};

class PanelPainter {
 public:
  PanelPainter(Pen& pen, const Panel& panel, Rectangle area)
      : pen_(pen),
        panel_(panel),
        box_{area.left + 76, area.top + 26, area.width - (panel.map ? 160 : 100), area.height - 72},
        x_(x_scale(panel)),
        y_(y_scale(panel)) {}

  void paint() {
    axes();
    if (panel_.map) return map(panel_.series.front());
    for (const PlotSeries& series : panel_.series) curve(series);
    legend();
  }

 private:
  double across(double x) const { return box_.left + box_.width * x_.share(x); }
  double down(double y) const { return box_.bottom() - box_.height * std::clamp(y_.share(y), 0.0, 1.0); }

  void axes() {
    const double tick_room = box_.width / static_cast<double>(std::max<std::size_t>(x_.ticks().size(), 1)) - 4;
    for (const auto& [value, text] : x_.ticks()) {
      pen_.line({{across(value), box_.bottom()}, {across(value), box_.bottom() + 4}}, faint_ink, 1);
      pen_.text({across(value), box_.bottom() + 14}, text, {.room = tick_room});
    }
    for (const auto& [value, text] : y_.ticks()) {
      pen_.line({{box_.left, down(value)}, {box_.right(), down(value)}}, rule, 1);
      pen_.text({box_.left - 6, down(value)}, text, {.anchor = 1, .room = 46});
    }
    pen_.line({{box_.left, box_.top}, {box_.left, box_.bottom()}, {box_.right(), box_.bottom()}}, faint_ink, 1);
    const Vec middle{box_.left + box_.width / 2, box_.top + box_.height / 2};
    pen_.text({middle.x, box_.bottom() + 33}, panel_.x.label, {.size = 13, .room = box_.width});
    pen_.text({box_.left - 62, middle.y}, panel_.y.label, {.size = 13, .room = box_.height, .upright = true});
    pen_.text({middle.x, box_.top - 12}, panel_.title, {.size = 13, .room = box_.width});
  }

  void curve(const PlotSeries& series) {
    const Vec color = color_of(series.color);
    std::vector<Vec> stretch;
    const auto end_stretch = [&] {
      if (stretch.size() == 1) pen_.dot(stretch.front(), color, 1.2);
      pen_.line(std::exchange(stretch, {}), color, 1.5);
    };
    for (const PlotPoint& point : series.points) {
      if (!std::isfinite(point.x) || !std::isfinite(point.y)) {
        end_stretch();
        continue;
      }
      const Vec at{across(point.x), down(point.y)};
      if (series.line) stretch.push_back(at);
      if (series.dots) pen_.dot(at, color, 2.6);
      if (!(point.z > 0)) continue;
      for (const double end : {down(point.y - point.z), down(point.y + point.z)}) {
        pen_.line({at, {at.x, end}, {at.x - 3.5, end}, {at.x + 3.5, end}}, color, 1);
      }
    }
    end_stretch();
  }

  void legend() {
    const double room = box_.width / static_cast<double>(panel_.series.size());
    for (double left = box_.left; const PlotSeries& series : panel_.series) {
      if (series.name.empty()) continue;
      pen_.dot({left + 4, box_.top - 12}, color_of(series.color), 4);
      left += 22 + pen_.text({left + 12, box_.top - 12}, series.name, {.anchor = 0, .room = std::max(room - 22, 4.0)});
    }
  }

  void map(const PlotSeries& series) {
    const Scale shades = shade_scale(panel_);
    const bool tiled = !panel_.x.categories.empty() && !panel_.y.categories.empty();
    for (const auto& [x, y, z] : series.points) {
      if (!std::isfinite(z)) continue;
      const Vec color = shade_of(shades.share(z));
      if (tiled) {
        pen_.tile({across(x - 0.5), down(y + 0.5), across(x + 0.5) - across(x - 0.5), down(y - 0.5) - down(y + 0.5)},
                  color);
      } else {
        pen_.dot({across(x), down(y)}, color, 4.5);
      }
    }
    constexpr int bands = 64;
    for (int band = 0; band < bands; ++band) {
      const double top = box_.bottom() - box_.height * (band + 1) / bands;
      pen_.tile({box_.right() + 14, top, 12, box_.height / bands}, shade_of((band + 0.5) / bands));
    }
    for (const auto& [value, text] : shades.ticks()) {
      pen_.text({box_.right() + 31, box_.bottom() - box_.height * shades.share(value)}, text,
                {.anchor = 0, .room = 48});
    }
  }

  Pen& pen_;
  const Panel& panel_;
  Rectangle box_;
  Scale x_, y_;
};

cairo_status_t append_bytes(void* bytes, const unsigned char* more, unsigned count) {
  static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(more), count);
  return CAIRO_STATUS_SUCCESS;
}

bool is_png(const std::string& path) { return lower_case(path).ends_with(".png"); }

}  // namespace

void check_plot_name(const std::string& path) {
  if (!is_png(path) && !lower_case(path).ends_with(".svg")) {
    throw InputError(fmt::format("a plot's name ends in .png or .svg, which '{}' does not", path));
  }
}

void write_figure(const Figure& figure, const std::string& path) {
  check_plot_name(path);
  const int rows = (static_cast<int>(figure.panels.size()) + figure.columns - 1) / figure.columns;
  const double panel_height = rows == 1 || (rows > 0 && figure.panels.front().map) ? 380 : 240;
  const double width = panel_width * figure.columns;
  const double height = top_margin + panel_height * rows + caption_height;

  // Twice the nominal size stays sharp in print and on dense screens.
  constexpr int density = 2;
  std::string bytes;
  const std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)> surface(
      is_png(path) ? cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(width) * density,
                                                static_cast<int>(height) * density)
                   : cairo_svg_surface_create_for_stream(append_bytes, &bytes, width, height),
      cairo_surface_destroy);
  if (is_png(path)) cairo_surface_set_device_scale(surface.get(), density, density);

  Pen pen(surface.get());
  pen.tile({0, 0, width, height}, paper);
  pen.text({width / 2, 22}, figure.title, {.size = 16, .room = width - 20});
  pen.text({width / 2, height - 14}, figure.caption, {.size = 10.5, .room = width - 20, .color = faint_ink});
  for (int index = 0; const Panel& panel : figure.panels) {
    const int row = index / figure.columns;
    const int column = index++ % figure.columns;
    PanelPainter(pen, panel, {panel_width * column, top_margin + panel_height * row, panel_width, panel_height})
        .paint();
  }

  cairo_status_t status = pen.status();
  if (status == CAIRO_STATUS_SUCCESS && is_png(path)) {
    status = cairo_surface_write_to_png_stream(surface.get(), append_bytes, &bytes);
  }
  cairo_surface_finish(surface.get());
  if (status != CAIRO_STATUS_SUCCESS) {
    throw RunError(fmt::format("cannot draw {}: {}", printable(path), cairo_status_to_string(status)));
  }
  replace_file(path, bytes);
}

}  // namespace covey::detail
