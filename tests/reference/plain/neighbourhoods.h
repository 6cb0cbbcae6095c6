#pragma once

#include "world.h"

// Who is a neighbour by Voronoi cells, and who by sight. Both choose among `group`, which may hold the agent itself.
namespace covey::plain {

using Group = std::vector<const Agent*>;

Group voronoi_neighbours(const World& world, const Agent& self, const Group& group);
Group visible_neighbours(const World& world, const Agent& self, const Group& group);

}  // namespace covey::plain
