#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "covey/sweep.h"

// The lines of a sweep's table. This is the one place that writes them and reads them back.
namespace covey::detail {

/// The cells that are known before a run is done, and the comma after them.
std::string row_start(const Sweep& sweep, std::int64_t run);

/// The number that a row begins with, or -1.
std::int64_t run_of_row(std::string_view row);

/// The inverse of `Sweep::csv_row`. Nothing if the row is not whole.
std::optional<RunResult> result_of_row(const Sweep& sweep, std::string_view row);

}  // namespace covey::detail
