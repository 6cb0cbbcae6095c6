#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "covey/recorded_start.h"
#include "covey/scenario.h"

namespace covey::detail {

/// How a page of the studio begins its scenario.
struct PageStart {
  std::optional<std::uint64_t> seed;
  std::optional<std::int64_t> pause_at;
  /// The file of the first agents, or empty. Of its options the page keeps the frame, the id column and the frame rate.
  std::string start_file;
  StartOptions start_options;
};

/// A copy of the studio that opens on this scenario, with its overrides and maps. Throws `InputError` for a start file
/// that cannot be read, and `RunError` where this build of covey does not hold the studio.
std::string studio_page(const Scenario& scenario, const PageStart& start);

}  // namespace covey::detail
