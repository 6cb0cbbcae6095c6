#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace covey::detail {

/// The colours of all frames of a film, from which a GIF's palette is chosen.
class ColourHistogram {
 public:
  static constexpr int swatch_width = 256;

  /// Takes `Painter::pixels()`.
  void add(std::string_view pixels);

  /// A picture in the same layout, `swatch_width` wide, that has each colour by the fourth root of its count. A palette
  /// that weighed them by the count itself would spend nothing on one agent that turns red for a moment.
  std::string swatches() const;

 private:
  /// One bin: the colours that agree in the top six bits of red, of green and of blue.
  struct Bin {
    std::uint64_t count = 0;
    std::array<std::uint64_t, 3> sums{};
  };

  std::vector<Bin> bins_ = std::vector<Bin>(std::size_t{1} << 18U);
};

}  // namespace covey::detail
