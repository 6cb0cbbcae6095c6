#pragma once

#include <functional>
#include <unordered_map>

#include "formula/graph.h"

// A long chain of choices on one whole number, as many states and their rules make, costs every row the whole chain.
// Here it is split into its cases. Those that differ only in their constants and in the sites of their draws become one
// term, which reads these from tables. The cost then follows the kinds of case, and not their number.
namespace covey::detail {

/// Shorter chains are left as they are.
inline constexpr std::size_t fewest_tabulated_cases = 16;

/// Adds to `replaced` a term for each such chain under `roots`. It and `is_number` are as in `ProgramOptions`.
void tabulate_cases(Graph& graph, std::span<const Ref> roots, const std::function<bool(Ref)>& is_number,
                    std::unordered_map<Ref, Ref>& replaced);

}  // namespace covey::detail
