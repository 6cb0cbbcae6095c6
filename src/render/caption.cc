#include "render/caption.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "render/scenery.h"

namespace covey::detail {
namespace {

constexpr double side_margin = 20, word_size = 13, title_size = 20;

struct LegendEntry {
  std::string words;
  /// Null for a heading that the next entries belong to.
  const Rgb* tint = nullptr;
};

std::vector<LegendEntry> legend_entries(const Caption& caption) {
  const auto& [scene, frame, look, tints, range, width, height, line] = caption;
  std::vector<LegendEntry> entries;
  auto first = frame.states.begin();
  for (std::size_t index = 0; index < scene.species.size(); ++index) {
    const SpeciesInfo& species = scene.species[index];
    const std::size_t count = frame.counts[index];
    const auto last = frame.states.empty() ? first : first + static_cast<std::ptrdiff_t>(count);
    if (scene.colouring == "state" && !species.states.empty()) {
      entries.push_back({species.name + ":"});
      for (std::size_t state = 1; state <= species.states.size(); ++state) {
        const auto members = std::count(first, last, state);
        entries.push_back({fmt::format("{} {}", species.states[state - 1].name, members), &tints[index][state]});
      }
    } else {
      const bool tinted = scene.colouring == "species" || scene.colouring == "state";
      entries.push_back({fmt::format("{} {}", species.name, count), tinted ? tints[index].data() : nullptr});
    }
    first = last;
  }
  return entries;
}

/// Shortens text until it fits, at a whole character.
std::string fitted(Canvas& canvas, std::string words, double room, double size) {
  constexpr std::size_t longest = 400;
  if (words.size() <= longest && canvas.text_width(words, size, true) <= room) return words;
  words.resize(std::min(words.size(), longest));
  do {
    while (!words.empty() && (static_cast<unsigned char>(words.back()) & 0xc0) == 0x80) words.pop_back();
    if (!words.empty()) words.pop_back();
  } while (!words.empty() && canvas.text_width(words + "…", size, true) > room);
  return words + "…";
}

void draw_wheel(Canvas& canvas, const Look& look, Spot centre, double radius) {
  constexpr int parts = 32;
  const auto rim = [&](int part) {
    const double angle = 2 * std::numbers::pi * part / parts;
    return Spot{centre.x + radius * std::cos(angle), centre.y - radius * std::sin(angle)};
  };
  for (int part = 0; part < parts; ++part) {
    canvas.begin()
        .trace(std::array{rim(part), rim(part + 1)})
        .stroke(along(look.wheel, (part + 0.5) / parts), radius / 2);
  }
}

/// Draws the scale at the right of the lower line, and returns where it begins.
double draw_scale(Canvas& canvas, const Caption& caption, double baseline, Rgb colour) {
  const double line = caption.line, scale = canvas.projection().centre.scale;
  const double length = round_length(80 * line / scale);
  const double right = caption.width - side_margin * line, left = right - length * scale;
  const double top = baseline - 7 * line, bottom = baseline - 2 * line;
  canvas.begin().trace(std::array<Spot, 4>{{{left, top}, {left, bottom}, {right, bottom}, {right, top}}});
  canvas.stroke(colour, line);
  const std::string words = fmt::format("{:g}", length);
  const double start = left - 6 * line - canvas.text_width(words, word_size * line);
  canvas.text(words, start, baseline, word_size * line, colour);
  return start;
}

/// Words that do not fit are made smaller, down to a limit, and then left out.
void draw_legend(Canvas& canvas, const Caption& caption, double x, double end, double baseline) {
  const std::vector<LegendEntry> entries = legend_entries(caption);
  // Digits are equally wide, so room for the greatest count keeps the legend still in a film.
  const std::string digits(std::to_string(caption.frame.count()).size(), '0');
  const auto room_for = [&](const LegendEntry& entry, double size) {
    const std::size_t space = entry.words.find(' ');
    const std::string widest = space == std::string::npos ? entry.words : entry.words.substr(0, space + 1) + digits;
    return canvas.text_width(widest, size) + (entry.tint != nullptr ? 1.8 : 0.7) * size;
  };
  double size = word_size * caption.line, needed = 0;
  for (const LegendEntry& entry : entries) needed += room_for(entry, size);
  size *= std::clamp(0.99 * (end - x) / needed, 0.65, 1.0);

  for (const LegendEntry& entry : entries) {
    if (x + room_for(entry, size) > end) return canvas.text("…", x, baseline, size, caption.look.ink);
    if (entry.tint != nullptr)
      canvas.begin().circle({x + 0.35 * size, baseline - 0.35 * size}, 0.35 * size).fill(*entry.tint);
    canvas.text(entry.words, entry.tint != nullptr ? x + 1.1 * size : x, baseline, size, caption.look.ink);
    x += room_for(entry, size);
  }
}

}  // namespace

void Caption::draw(Canvas& canvas) const {
  const Rgb quiet = mix(look.ink, look.background, 0.3);
  const double size = word_size * line, left = side_margin * line;
  const double top_line = 31 * line, baseline = height - 18 * line, middle = baseline - 0.35 * size;

  std::string clock = fmt::format("step {}", frame.step);
  if (frame.time != static_cast<double>(frame.step)) clock += fmt::format(" · time {:.1f}", frame.time);
  const double clock_start = width - left - canvas.text_width(clock, size);
  canvas.text(clock, clock_start, top_line, size, quiet);
  const std::string title = fitted(canvas, scene.title, clock_start - 2 * left, title_size * line);
  canvas.text(title, left, top_line, title_size * line, look.ink, true);

  const double end = draw_scale(canvas, *this, baseline, quiet) - left;
  double x = left;
  const auto write = [&](const std::string& words, Rgb colour, double gap) {
    canvas.text(words, x, baseline, size, colour);
    x += canvas.text_width(words, size) + gap * line;
  };
  if (scene.colouring == "heading") {
    draw_wheel(canvas, look, {x + 8 * line, middle}, 7 * line);
    x += 23 * line;
    write("heading", quiet, 18);
  } else if (!frame.field.empty()) {
    write(fmt::format("{} {:.3g}", frame.field, range.least), quiet, 6);
    constexpr int parts = 40;
    for (int part = 0; part < parts; ++part, x += 2 * line) {
      canvas.begin().box(x, middle - 4 * line, 3 * line, 8 * line).fill(along(look.ramp, part / (parts - 1.0)));
    }
    x += 7 * line;
    write(fmt::format("{:.3g}", range.most), quiet, 18);
  }
  draw_legend(canvas, *this, x, end, baseline);
}

}  // namespace covey::detail
