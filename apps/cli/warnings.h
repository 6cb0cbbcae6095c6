#pragma once

#include <string>
#include <vector>

#include "covey/scenario.h"
#include "plot/figure.h"

namespace covey::cli {

/// These write to stderr.
void warn(const std::vector<Warning>& warnings);
void warn(const std::string& cause);

/// Warns if the font of pictures lacks any character of these words.
void warn_of_missing_glyphs(const std::string& words, bool bold = false);

/// `detail::write_figure`, with that warning unless `quiet`.
void write_plot(const detail::Figure& figure, const std::string& path, bool quiet);

}  // namespace covey::cli
