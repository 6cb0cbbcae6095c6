#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "covey/simulation.h"

namespace covey::server {

/// How many values lie in each of some equal bins. A bin holds its lower end.
struct Histogram {
  static constexpr std::size_t most_bins = 40;

  /// The width is 1, 2 or 5 times a power of ten, and the first bin starts at a multiple of it, so that the bins stay
  /// the same while the values change a little.
  double start = 0, width = 1;
  std::vector<std::int64_t> counts;
  /// All values are whole numbers, and then so is the width.
  bool whole = true;
  double least = 0, mean = 0, most = 0;
  /// The values that are not finite, which count nowhere else.
  std::int64_t left_out = 0;

  static Histogram of(std::span<const double> values);
  std::string json() const;
};

/// The fields of a species that have a histogram: its `offered_fields` but those that hold agents, then speed and size.
std::vector<std::string> histogram_fields(const SpeciesInfo& species);

/// One number for each agent or cell; of a vector, its length. Throws `InputError`.
std::vector<double> histogram_values(const Simulation& simulation, std::string_view species, std::string_view field);

}  // namespace covey::server
