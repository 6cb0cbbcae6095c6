// Any bytes as an edge list with two variables.
#include "scenario/edge_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "covey/error.h"
#include "target.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace covey;
  const std::array<std::string, 2> variables = {"weight", "age"};
  detail::EdgeList list;
  try {
    list = detail::read_edge_list(fuzz::text_of(data, size), "fuzz", variables);
  } catch (const InputError&) {
    return 0;
  }
  fuzz::require(list.lines.size() == list.rows.size() && std::ranges::is_sorted(list.lines), "each row has its line");
  for (const std::vector<double>& values : list.values) {
    fuzz::require(values.empty() || values.size() == list.rows.size(), "a column has a value for each row");
    fuzz::require(std::ranges::none_of(values, [](double value) { return std::isinf(value); }), "no value is infinite");
  }
  std::string plain;
  for (const auto& [from, to] : list.rows) plain += fmt::format("{},{}\n", from, to);
  fuzz::require(detail::read_edge_list(plain, "plain", {}).rows == list.rows, "the ids can be written and read again");
  return 0;
}
