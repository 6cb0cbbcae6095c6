#include <fmt/format.h>

#include <functional>
#include <numeric>

#include "covey/value.h"

namespace covey {

std::size_t ListInfo::size() const {
  return std::accumulate(lengths.begin(), lengths.end(), std::size_t{1}, std::multiplies{});
}

std::string ListInfo::item_name(std::size_t item) const {
  std::string text = name;
  for (std::size_t stride = size(); const std::size_t length : lengths) {
    stride /= length;
    text += fmt::format("_{}", item / stride % length);
  }
  return text;
}

}  // namespace covey
