#include "render/look.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace covey::detail {
namespace {

constexpr double least_contrast = 3;

Rgb rgb(unsigned bits) { return {(bits >> 16 & 255) / 255.0, (bits >> 8 & 255) / 255.0, (bits & 255) / 255.0}; }

std::vector<Rgb> rgbs(std::initializer_list<unsigned> all) {
  std::vector<Rgb> colours;
  for (const unsigned bits : all) colours.push_back(rgb(bits));
  return colours;
}

double luminance(Rgb colour) {
  const auto linear = [](double part) {
    return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
  };
  return 0.2126 * linear(colour.red) + 0.7152 * linear(colour.green) + 0.0722 * linear(colour.blue);
}

Rgb legible(Rgb colour, Theme theme) {
  const Rgb floor = look_of(theme).floor;
  // Thin marks on a dark ground need more than large ones do. They are raised in proportion, since a colour-blind
  // person may tell two colours apart by lightness alone.
  const double raised = std::clamp(1.35 * contrast(colour, floor), 1.3 * least_contrast, 3 * least_contrast);
  const double wanted = theme == Theme::dark ? raised : least_contrast;
  while (contrast(colour, floor) < wanted) {
    // Scaling keeps the colour vivid for as long as there is room; only then is white added.
    const double most = std::max({colour.red, colour.green, colour.blue});
    const double factor = theme == Theme::dark ? 1.04 : 0.96;
    colour = theme == Theme::dark && (most * factor > 1 || most < 0.1) ? mix(colour, {1, 1, 1}, 0.04)
                                                                       : mix({}, colour, factor);
  }
  return colour;
}

/// The index in the palette of the colour that is least like any in use.
std::size_t most_distinct(std::span<const Rgb> palette, std::span<const Rgb> used) {
  const auto clearance = [&](Rgb colour) {
    double least = 0.4;
    for (const Rgb other : used) {
      least = std::min(least, std::hypot(colour.red - other.red, colour.green - other.green, colour.blue - other.blue));
    }
    return least;
  };
  const auto nearer = [&](Rgb a, Rgb b) { return clearance(a) < clearance(b); };
  return std::max_element(palette.begin(), palette.end(), nearer) - palette.begin();
}

}  // namespace

Rgb Rgb::parse(std::string_view text) {
  unsigned bits = 0x888888;
  if (text.size() == 7) std::from_chars(text.data() + 1, text.data() + 7, bits, 16);
  return rgb(bits);
}

std::string Rgb::text() const { return fmt::format("#{:06x}", pixel() & 0xffffffU); }

Rgb Rgb::of(std::uint32_t pixel) { return rgb(pixel); }

std::uint32_t Rgb::pixel() const {
  const auto byte = [](double part) {
    return static_cast<std::uint32_t>(std::lround(255 * std::clamp(part, 0.0, 1.0)));
  };
  return 0xff000000U | byte(red) << 16U | byte(green) << 8U | byte(blue);
}

Rgb mix(Rgb from, Rgb to, double share) {
  return {std::lerp(from.red, to.red, share), std::lerp(from.green, to.green, share),
          std::lerp(from.blue, to.blue, share)};
}

Rgb along(std::span<const Rgb> stops, double share) {
  const double scaled = std::clamp(share, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
  const std::size_t before = std::min(static_cast<std::size_t>(scaled), stops.size() - 2);
  return mix(stops[before], stops[before + 1], scaled - static_cast<double>(before));
}

double contrast(Rgb a, Rgb b) {
  const double ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
  return std::max(ratio, 1 / ratio);
}

const Look& look_of(Theme theme) {
  // The palettes follow the hues of Okabe and Ito's, which people with any kind of colour blindness can tell apart.
  static const Look dark{
      .background = rgb(0x090d16),
      .floor = rgb(0x0e1524),
      .edge = rgb(0x4a5b7c),
      .rock = rgb(0x28334a),
      .ink = rgb(0xe8edf6),
      .glow = 0.55,
      .wheel = rgbs({0xffb03a, 0xf5e08a, 0xc4f5e4, 0x5fd0f5, 0x4593ff, 0x8272f2, 0xc85ab4, 0xf7746a, 0xffb03a}),
      .ramp = rgbs({0x5560d8, 0x2f9be0, 0x35cdb4, 0xa8e469, 0xffe94d}),
      .palette = rgbs({0x56b4e9, 0xffa928, 0x2fd0a0, 0xf08fc0, 0xf0e442, 0xff7043, 0xa596ff})};
  static const Look light{
      .background = rgb(0xf1efe9),
      .floor = rgb(0xfdfcf9),
      .edge = rgb(0x9a9588),
      .rock = rgb(0xd9d5c9),
      .ink = rgb(0x1c2330),
      .glow = 0.3,
      .wheel = rgbs({0xdb7c00, 0xa89a1e, 0x3fa58c, 0x1793c4, 0x1a5fd0, 0x4338a8, 0x7d1f6e, 0xbf3f36, 0xdb7c00}),
      .ramp = rgbs({0xd1a400, 0x5aa84a, 0x15908c, 0x2b5a9e, 0x3d1766}),
      .palette = rgbs({0x0072b2, 0xc97a00, 0x008a63, 0xb8508c, 0x8a8000, 0xc94a00, 0x5b48c4})};
  return theme == Theme::dark ? dark : light;
}

std::vector<std::vector<Rgb>> tints_of(std::span<const SpeciesInfo> species, Theme theme) {
  std::vector<std::vector<Rgb>> tints;
  std::vector<Rgb> used;
  for (const SpeciesInfo& each : species) {
    auto& own = tints.emplace_back(1, Rgb::parse(each.color));
    for (const StateInfo& state : each.states) own.push_back(Rgb::parse(state.color));
    for (Rgb& tint : own) {
      used.push_back(legible(tint, Theme::dark));
      tint = legible(tint, theme);
    }
  }
  // The choice is made among the dark theme's colours, so that a state keeps its hue in both.
  const std::vector<Rgb>& choices = look_of(Theme::dark).palette;
  for (auto& own : tints) {
    if (!std::all_of(own.begin(), own.end(), [&](Rgb tint) { return tint == own.front(); })) continue;
    for (std::size_t state = 2; state < own.size(); ++state) {
      const std::size_t choice = most_distinct(choices, used);
      used.push_back(choices[choice]);
      own[state] = look_of(theme).palette[choice];
    }
  }
  return tints;
}

std::vector<std::vector<Rgb>> tints_on_cells(std::span<const SpeciesInfo> species, Theme theme) {
  std::vector<std::vector<Rgb>> tints = tints_of(species, theme);
  for (std::size_t index = 0; index < species.size(); ++index) {
    const SpeciesInfo& each = species[index];
    std::vector<Rgb>& own = tints[index];
    const Rgb adjusted = own[0];
    if (each.has_own_color) std::replace(own.begin(), own.end(), adjusted, Rgb::parse(each.color));
    for (std::size_t state = 0; state < each.states.size(); ++state) {
      if (each.states[state].color != each.color) own[state + 1] = Rgb::parse(each.states[state].color);
    }
  }
  return tints;
}

Rgb tint_of(const LinkInfo& link, Theme theme) {
  const Look& look = look_of(theme);
  return link.color.empty() ? mix(look.floor, look.ink, 0.55) : legible(Rgb::parse(link.color), theme);
}

}  // namespace covey::detail
