#pragma once

#include <span>
#include <string>
#include <string_view>

namespace covey::detail {

/// Advice on a name or function that covey lacks, to follow a sentence. A word of NetLogo, NumPy or Python gets covey's
/// way to say it, and not a name that merely looks like it. Any other gets `did_you_mean`.
std::string advice_on_word(std::string_view word, std::span<const std::string> known);

}  // namespace covey::detail
