#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "covey/scenario.h"

namespace covey::detail {

/// Red, green and blue, from 0 to 1.
struct Rgb {
  double red = 0, green = 0, blue = 0;

  /// Reads `#rrggbb`; anything else is grey.
  static Rgb parse(std::string_view text);
  std::string text() const;
  /// From and to `0xffrrggbb`.
  static Rgb of(std::uint32_t pixel);
  std::uint32_t pixel() const;
  friend bool operator==(const Rgb&, const Rgb&) = default;
};

Rgb mix(Rgb from, Rgb to, double share);
/// The colour at `share`, from 0 to 1, along evenly spaced stops.
Rgb along(std::span<const Rgb> stops, double share);
/// The contrast ratio of WCAG 2, from 1 to 21.
double contrast(Rgb a, Rgb b);

enum class Theme : std::uint8_t { dark, light };

/// The colours of a theme, for the page and for pictures alike. None leans on telling red from green.
struct Look {
  Rgb background, floor, edge, rock, ink;
  /// The opacity at the centre of an agent's glow.
  double glow = 0;
  /// For headings, round the circle from +x and back to it: blue against amber one way, pale against deep the other.
  std::vector<Rgb> wheel;
  /// For numbers, from least to most.
  std::vector<Rgb> ramp;
  /// For things that only need to be told apart.
  std::vector<Rgb> palette;
};

const Look& look_of(Theme theme);

/// For each species, its colour and then its states'. Each is lightened or darkened until it shows against the floor,
/// and states that the scenario does not tell apart by colour are given colours that do.
std::vector<std::vector<Rgb>> tints_of(std::span<const SpeciesInfo> species, Theme theme);
/// The same for agents that stand on coloured cells. The floor does not matter there, so the colours that the scenario
/// gives are kept as they are.
std::vector<std::vector<Rgb>> tints_on_cells(std::span<const SpeciesInfo> species, Theme theme);

/// A link's own colour, made to show against the floor likewise, or else a grey.
Rgb tint_of(const LinkInfo& link, Theme theme);

}  // namespace covey::detail
