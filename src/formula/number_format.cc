#include "formula/number_format.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "base/value_text.h"

namespace covey::detail {
namespace {

std::string formatted_number(double number, std::string_view format) {
  // A NaN's sign differs between processors, and nobody wants to read of minus zero.
  if (std::isnan(number)) return "nan";
  number += 0.0;
  if (format.empty()) return number_text(number);
  const std::string layout(format.substr(0, format.size() - 1));
  if (format.back() == 'd') return fmt::format(fmt::runtime("{:" + layout + ".0f}"), number);
  if (format.back() == '%') return fmt::format(fmt::runtime("{:" + layout + "f}%"), 100 * number);
  return fmt::format(fmt::runtime("{:" + std::string(format) + "}"), number);
}

}  // namespace

bool is_number_format(std::string_view format) {
  const auto skip = [&](std::string_view signs, int most) {
    int skipped = 0;
    for (; skipped < most && !format.empty() && signs.find(format[0]) != std::string_view::npos; ++skipped) {
      format.remove_prefix(1);
    }
    return skipped;
  };
  constexpr std::string_view digits = "0123456789";
  skip("<>^", 1);
  skip("+", 1);
  skip("0", 1);
  if (skip("123456789", 1) > 0) skip(digits, 1);
  const bool precision = skip(".", 1) > 0;
  if (precision && skip(digits, 2) == 0) return false;
  skip(precision ? "efg%" : "defg%", 1);
  return format.empty();
}

std::string formatted(const Value& value, std::string_view format, int dimensions) {
  if (value.type == Type::agent && value.number() < 0) return "nobody";
  if (value.type == Type::truth && !format.empty()) return formatted_number(value.number(), format);
  return value_text(value, dimensions, "()", [&](double number) { return formatted_number(number, format); });
}

}  // namespace covey::detail
