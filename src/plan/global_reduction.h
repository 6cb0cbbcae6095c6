#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "plan/job_outputs.h"

namespace covey::detail {

/// A value over a whole species, which programs read as a global.
struct GlobalReduction {
  enum class Kind : std::uint8_t {
    count,
    sum,
    mean,
    lowest,
    highest,
    quantile,
    gini,
    centroid,
    polarization,
    milling,
    nearest_distance,
    extent,
    groups,
    largest_group,
    /// The number of links of a kind, whose index stands in place of a species.
    links,
    /// A world formula that reads cells, which may change while agents still read its value.
    held
  };
  /// A value for each member or, from a job for the world, the link distance of groups or a value to hold.
  struct Argument {
    JobId job;
    Output value;
    /// Of a quantile. It is the same for all members.
    std::optional<OutputId> q;
  };

  Kind kind = Kind::count;
  int species = 0;
  std::optional<Argument> argument;
  GlobalId result;
  /// Where the argument is a list: its numbers. Each is reduced apart, and the result is a list in the heap.
  std::size_t list_size = 0;
};

constexpr std::string_view name_of(GlobalReduction::Kind kind) {
  return std::array{"count",  "sum",           "mean",         "lowest",  "highest",          "quantile",
                    "gini",   "centroid",      "polarization", "milling", "nearest_distance", "extent",
                    "groups", "largest_group", "links",        "held"}[static_cast<std::size_t>(kind)];
}

}  // namespace covey::detail
