#include "plot/scale.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace covey::detail {

void AxisRange::include(double value) {
  // Beyond this, the width of a range could overflow.
  constexpr double largest = 1e300;
  if (!(std::abs(value) <= largest)) return;
  least = std::min(least, value);
  most = std::max(most, value);
}

Scale::Scale(AxisRange range, double margin) {
  if (range.least > range.most) range = {0, 1};
  const double size = std::max(std::abs(range.least), std::abs(range.most));
  if (range.most - range.least <= std::max(size * 1e-9, 1e-290)) {
    const double room = size > 1e-280 ? size / 10 : 1;
    range = {range.least - room, range.most + room};
  }
  low_ = range.least - margin * (range.most - range.least);
  high_ = range.most + margin * (range.most - range.least);

  constexpr double most_steps = 7;
  const double rough = (high_ - low_) / most_steps;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
  const bool plain = size < 1e7 && decimals <= 6;
  for (auto count = static_cast<long long>(std::ceil(low_ / step)); static_cast<double>(count) * step <= high_;
       ++count) {
    const double value = static_cast<double>(count) * step;
    ticks_.push_back({value, plain ? fmt::format("{:.{}f}", value, decimals) : fmt::format("{:.11g}", value)});
  }
}

Scale::Scale(const std::vector<std::string>& categories, std::size_t most_ticks)
    : low_(-0.5), high_(static_cast<double>(categories.size()) - 0.5) {
  const std::size_t stride = (categories.size() - 1) / std::max<std::size_t>(most_ticks, 1) + 1;
  for (std::size_t index = 0; index < categories.size(); index += stride) {
    ticks_.push_back({static_cast<double>(index), categories[index]});
  }
}

}  // namespace covey::detail
