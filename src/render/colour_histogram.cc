#include "render/colour_histogram.h"

#include <cmath>

namespace covey::detail {
namespace {

constexpr std::size_t pixel_bytes = 4;

}  // namespace

void ColourHistogram::add(std::string_view pixels) {
  const auto* const bytes = reinterpret_cast<const unsigned char*>(pixels.data());
  for (const unsigned char* pixel = bytes; pixel < bytes + pixels.size(); pixel += pixel_bytes) {
    Bin& bin = bins_[(pixel[0] >> 2) << 12 | (pixel[1] >> 2) << 6 | pixel[2] >> 2];
    ++bin.count;
    for (std::size_t part = 0; part < bin.sums.size(); ++part) bin.sums[part] += pixel[part];
  }
}

std::string ColourHistogram::swatches() const {
  std::string picture, pixel(pixel_bytes, '\0');
  for (const auto& [count, sums] : bins_) {
    if (count == 0) continue;
    for (std::size_t part = 0; part < sums.size(); ++part)
      pixel[part] = static_cast<char>((sums[part] + count / 2) / count);
    for (long copies = std::lround(std::sqrt(std::sqrt(count))); copies > 0; --copies) picture += pixel;
  }
  while (picture.size() % (swatch_width * pixel_bytes) != 0) picture += pixel;
  return picture;
}

}  // namespace covey::detail
