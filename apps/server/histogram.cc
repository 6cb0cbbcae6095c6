#include "server/histogram.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "io/list_values.h"
#include "render/page_data.h"

namespace covey::server {
namespace {

/// The least of 1, 2, 5, 10, 20... that is no less than `width`.
double round_width(double width) {
  const double decade = std::pow(10, std::floor(std::log10(width)));
  return decade * (width <= decade ? 1 : width <= 2 * decade ? 2 : width <= 5 * decade ? 5 : 10);
}

}  // namespace

Histogram Histogram::of(std::span<const double> values) {
  Histogram made;
  double least = std::numeric_limits<double>::infinity(), most = -least;
  for (const double value : values) {
    if (!std::isfinite(value)) {
      ++made.left_out;
      continue;
    }
    least = std::min(least, value);
    most = std::max(most, value);
    made.whole = made.whole && value == std::floor(value);
  }
  if (least > most) return made;
  made.least = least;
  made.most = most;

  // Values that differ only by rounding share a bin. One bin is spare, as the first starts below the least.
  const double size = std::max(-least, most);
  const double finest = made.whole ? 1 : least == most ? size / 100 : size * 1e-5;
  made.width = round_width(std::max({most / (most_bins - 1) - least / (most_bins - 1), finest, size * 1e-12, 1e-300}));
  // The nudge puts 0.3, which is a little less than three times 0.1, in the bin that is named after it.
  const double nudge = made.whole ? 0 : 1e-9;
  const auto bin_of = [&](double value) { return std::floor(value / made.width + nudge); };
  const double first = bin_of(least);
  made.start = std::max(first * made.width, std::numeric_limits<double>::lowest());
  made.counts.resize(static_cast<std::size_t>(bin_of(most) - first) + 1);
  const double share = 1 / static_cast<double>(std::ssize(values) - made.left_out);
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    ++made.counts[static_cast<std::size_t>(bin_of(value) - first)];
    made.mean += value * share;
  }
  made.mean = std::clamp(made.mean, least, most);
  return made;
}

std::string Histogram::json() const {
  return detail::json_for_page({{"start", start},
                                {"width", width},
                                {"counts", counts},
                                {"whole", whole},
                                {"least", least},
                                {"mean", mean},
                                {"most", most},
                                {"leftOut", left_out}});
}

std::vector<std::string> histogram_fields(const SpeciesInfo& species) {
  std::vector<std::string> fields;
  for (const FieldInfo& variable : detail::offered_fields(species)) {
    if (variable.type != Type::agent) fields.push_back(variable.name);
  }
  if (!species.is_grid) fields.insert(fields.end(), {"speed", "size"});
  return fields;
}

std::vector<double> histogram_values(const Simulation& simulation, std::string_view species, std::string_view field) {
  const Scenario& scenario = simulation.scenario();
  const int index = scenario.species_index(species);
  const std::vector<std::string> fields = histogram_fields(scenario.species()[index]);
  if (std::ranges::count(fields, field) == 0)
    throw InputError(
        fmt::format("'{}' has no histogram of '{}'.{}", species, field, detail::hint_among(field, fields)));
  std::vector<double> values = simulation.read(index, field, Order::any);
  if (simulation.field_type(field) != Type::vector) return values;
  const std::size_t axes = scenario.dimensions(), count = values.size() / axes;
  for (std::size_t row = 0; row < count; ++row)
    values[row] = length({values[row * axes], values[row * axes + 1], axes == 3 ? values[row * axes + 2] : 0});
  values.resize(count);
  return values;
}

}  // namespace covey::server
