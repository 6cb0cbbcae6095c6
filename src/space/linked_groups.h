#pragma once

#include <vector>

#include "space/tree.h"

namespace covey::detail {

/// The sizes, in no fixed order, of the groups that form when points within `link_distance` of each other are linked.
std::vector<std::size_t> linked_group_sizes(const Tree& tree, double link_distance);

}  // namespace covey::detail
