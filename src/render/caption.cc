#include "render/caption.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "render/cell_painter.h"
#include "render/link_painter.h"
#include "render/scenery.h"

namespace covey::detail {
namespace {

constexpr double side_margin = 20, word_size = 13, title_size = 20;

struct LegendEntry {
  std::string words;
  /// Of a swatch. A heading that the next entries belong to has none.
  std::optional<Rgb> tint;
  std::optional<std::size_t> count;
  /// Of an item that is not a swatch of agents.
  const KeyItem* item = nullptr;
  /// Of a kind of link, whose swatch is a line.
  const LinkInfo* link = nullptr;
};

void add_agent_entries(const Caption& caption, std::size_t index, std::size_t first,
                       std::vector<LegendEntry>& entries) {
  const auto& [scene, frame, look, tints, range, width, height, line, theme] = caption;
  const SpeciesInfo& species = scene.species[index];
  const std::size_t count = frame.counts[index];
  const bool by_look = scene.shows_looks() && std::ranges::any_of(species.looks, &LookInfo::gives_color);
  const bool by_state = scene.shows_states() && !species.states.empty();
  // Those that a look leaves as they are, by state.
  std::vector<std::size_t> tally(species.states.size() + 1);
  std::size_t hidden = 0;
  for (std::size_t agent = first; agent < first + count; ++agent) {
    if (!frame.looks.empty() && frame.looks[agent].shape() == Marker::none) ++hidden;
    if (!by_look || !frame.looks[agent].has_colour()) ++tally[by_state ? frame.states[agent] : 0];
  }
  if (count > 0 && hidden == count) return entries.push_back({species.name, {}, count});

  const std::size_t heading = entries.size();
  const bool tinted = (scene.colouring == "species" || scene.shows_states()) && (!by_look || tally[0] > 0);
  entries.push_back({species.name, tinted ? std::optional(tints[index][0]) : std::nullopt, count});
  for (std::size_t state = 1; by_state && state < tally.size(); ++state) {
    entries[heading] = {species.name + ":"};
    if (!by_look || tally[state] > 0)
      entries.push_back({species.states[state - 1].name, tints[index][state], tally[state]});
  }
  std::optional<LegendEntry> others;
  for (const KeyItem& item : frame.key) {
    if (!by_look || item.species != static_cast<int>(index)) continue;
    if (item.kind != KeyItem::Kind::swatch) {
      entries.push_back({.words = item.label, .item = &item});
    } else if (item.label.empty() && item.count == count) {
      entries[heading] = {species.name, Rgb::parse(item.colours[0]), count};
    } else if (item.label.empty()) {
      others = {"others:", Rgb::parse(item.colours[0]), item.count};
    } else {
      entries.push_back({item.label + ":", Rgb::parse(item.colours[0]), item.count});
    }
  }
  if (others) entries.push_back(*others);
}

std::vector<LegendEntry> legend_entries(const Caption& caption) {
  const Scene& scene = caption.scene;
  std::vector<LegendEntry> entries;
  for (const KeyItem& item : caption.frame.key) {
    if (!scene.species[item.species].is_grid || item.label.empty()) continue;
    entries.push_back({.words = item.label, .item = &item});
    if (item.kind == KeyItem::Kind::swatch)
      entries.back().tint = item.colours.empty() ? caption.look.floor : Rgb::parse(item.colours[0]);
  }
  if (scene.grid && scene.geometry.dimensions() == 3 && !entries.empty()) {
    const double z = scene.grid->origin.z + (static_cast<double>(caption.frame.cells.layer) + 0.5) * scene.grid->side;
    entries.insert(entries.begin(), {fmt::format("at z = {:g}:", z)});
  }
  std::size_t first = 0;
  for (std::size_t index = 0; index < scene.species.size(); ++index) {
    if (!scene.species[index].is_grid) add_agent_entries(caption, index, first, entries);
    first += caption.frame.counts[index];
  }
  for (std::size_t kind = 0; kind < caption.frame.links.kinds.size(); ++kind) {
    const LinkInfo& link = scene.links[kind];
    const auto [count, drawn] = caption.frame.links.kinds[kind];
    if (!link.shown) continue;
    entries.push_back({.words = link.name, .tint = tint_of(link, caption.theme), .count = count, .link = &link});
    if (drawn < count) entries.push_back({fmt::format("({} drawn)", drawn)});
  }
  return entries;
}

/// Three figures, but all of a whole number that is short.
std::string figure_text(double value) {
  return std::abs(value) >= 100 && std::abs(value) < 1e6 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

/// Writes an entry from `x` on, or only measures it. Gives the room that it takes, with the gap after it.
double write_entry(Canvas& canvas, const Caption& caption, const LegendEntry& entry, Spot at, double size, bool draws) {
  const Look& look = caption.look;
  const Rgb quiet = mix(look.ink, look.background, 0.3);
  const double middle = at.y - 0.35 * size;
  double x = at.x;
  const auto write = [&](const std::string& words, Rgb colour, const std::string& widest) {
    if (draws) canvas.text(words, x, at.y, size, colour);
    x += std::max(canvas.text_width(words, size), canvas.text_width(widest, size));
  };
  if (entry.link != nullptr) {
    const Spot from{x, middle}, to{x + 1.4 * size, middle};
    if (draws) canvas.begin().trace(std::array{from, to}).stroke(*entry.tint, 1.5 * caption.line);
    if (draws && entry.link->directed) trace_link_head(canvas.begin(), from, to, 0.6, 0.65 * size).fill(*entry.tint);
    x += 1.8 * size;
  } else if (entry.tint) {
    const bool of_cells = entry.item != nullptr;
    of_cells ? canvas.begin().box(x, middle - 0.4 * size, 0.8 * size, 0.8 * size)
             : canvas.begin().circle({x + 0.35 * size, middle}, 0.35 * size);
    if (draws && contrast(*entry.tint, look.background) < 2) canvas.stroke(look.edge, 1.5 * caption.line);
    if (draws) canvas.fill(*entry.tint);
    x += 1.1 * size;
  }
  // Digits are equally wide, so room for the greatest count keeps the legend still in a film.
  const std::string digits(std::to_string(caption.frame.count()).size(), '0');
  write(entry.count ? fmt::format("{} {}", entry.words, *entry.count) : entry.words, look.ink,
        entry.count ? entry.words + ' ' + digits : "");
  if (entry.item == nullptr || entry.tint) return x - at.x + 0.7 * size;

  const KeyItem& item = *entry.item;
  const bool is_bar = item.kind == KeyItem::Kind::bar;
  if (is_bar) write((item.logarithmic ? " (log)  " : "  ") + figure_text(item.start), quiet, "");
  x += 0.45 * size;
  const double length = (is_bar ? 7 : 1.6) * size;
  if (draws && is_bar) {
    std::vector<Rgb> stops;
    for (const std::string& colour : item.colours) stops.push_back(Rgb::parse(colour));
    canvas.gradient(stops, x, middle - 0.38 * size, length, 0.76 * size);
    canvas.stroke(look.edge, 0.6 * caption.line);
  } else if (draws) {
    trace_arrow(canvas.begin(), {x, middle}, {x + length, middle}, 0.35 * size).stroke(quiet, caption.line);
  }
  x += length + 0.45 * size;
  write(is_bar ? figure_text(item.end) : "up to " + figure_text(item.end), quiet, "");
  return x - at.x + 1.3 * size;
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
  constexpr std::size_t most_entries = 100;
  std::vector<LegendEntry> entries = legend_entries(caption);
  entries.resize(std::min(entries.size(), most_entries));
  const auto room_for = [&](const LegendEntry& entry, double size) {
    return write_entry(canvas, caption, entry, {}, size, false);
  };
  double size = word_size * caption.line, needed = 0;
  for (const LegendEntry& entry : entries) needed += room_for(entry, size);
  size *= std::clamp(0.99 * (end - x) / needed, 0.65, 1.0);

  for (const LegendEntry& entry : entries) {
    if (x + room_for(entry, size) > end) return canvas.text("…", x, baseline, size, caption.look.ink);
    x += write_entry(canvas, caption, entry, {x, baseline}, size, true);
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
