#include "engine/finder.h"

#include <algorithm>

#include "engine/perception.h"
#include "engine/read_log.h"

namespace covey::detail {

namespace {

/// A spare lane of a program over pairs may hold any position.
bool is_a_searcher(const ScanCall& call, std::size_t row) {
  return call.sources.world.space().bounds().holds(call.position(row));
}

}  // namespace

void Finder::follow_links(const ScanCall& call, const kernel::Scan& scan, std::size_t row) {
  const Perception& perception = *call.sources.perception;
  found_.clear();
  for (const std::uint32_t handle :
       perception.links_of(scan.finding).neighbours(call.args[scan_argument::handle][row])) {
    if (handle == 0 || (scan.in_random_order && perception.residents.box_of(Handle(handle)) == Residents::nowhere))
      continue;
    found_.push_back(handle);
    if (call.sources.reads != nullptr)
      call.sources.reads->note(static_cast<std::size_t>(call.args[scan_argument::row][row]), Layer::agents, handle);
  }
}

std::span<const std::uint32_t> Finder::agents(const ScanCall& call, const kernel::Scan& scan, std::size_t row) {
  if (is_by_links(scan.finding.among)) {
    follow_links(call, scan, row);
    return found_;
  }
  if (!is_a_searcher(call, row)) return {};
  const Perception& perception = *call.sources.perception;
  const Handle own(static_cast<std::int64_t>(call.args[scan_argument::handle][row]));
  const bool is_member = std::ranges::binary_search(call.search.of, perception.species_of(own));
  const double own_id = is_member ? static_cast<double>(perception.id_of(own)) : -infinity;
  const Tree& tree = perception.trees[scan.tree];
  if (scan.finding.among == Neighbours::voronoi) {
    voronoi_.neighbours(tree, call.position(row), own_id, found_);
  } else {
    sight_.visible(tree, perception.bodies[scan.tree], call.plan.schema.dimensions, call.position(row), own_id,
                   call.args[scan_argument::reach][row], found_);
  }
  if (is_member && call.search.self) {
    const auto id_of = [&](std::uint32_t handle) { return perception.id_of(Handle(handle)); };
    found_.insert(std::ranges::lower_bound(found_, id_of(own.number()), {}, id_of), own.number());
  }
  return found_;
}

std::span<const std::uint32_t> Finder::walls(const ScanCall& call, std::size_t row, double radius) {
  if (!is_a_searcher(call, row)) return {};
  call.sources.world.space().walls().near(call.position(row), radius, found_);
  for (std::uint32_t& wall : found_) wall += first_wall_handle;
  return found_;
}

void test_links(const Sources& sources, LinkQuery query, std::span<const Operand> args, std::size_t count,
                double* out) {
  const LinkIndex& index = sources.perception->links[query.kind][query.incoming ? 1 : 0];
  for (std::size_t row = 0; row < count; ++row) out[row] = index.find(args[0][row], args[1][row]) ? 1 : 0;
}

void read_link_values(const Sources& sources, LinkQuery query, std::span<const Operand> args, std::size_t count,
                      double* out) {
  const LinkIndex& index = sources.perception->links[query.kind][query.incoming ? 1 : 0];
  for (std::size_t row = 0; row < count; ++row) {
    const std::optional<std::size_t> link = index.find(args[0][row], args[1][row]);
    out[row] = link ? sources.world.links[query.kind].values(*link)[query.variable] : 0;
  }
}

void find_wall_points(const Space& space, std::span<const Operand> args, std::size_t count,
                      std::span<double* const> out) {
  for (std::size_t row = 0; row < count; ++row) {
    const double wall = args[0][row] - first_wall_handle;
    Vec point{args[1][row], args[2][row], args[3][row]};
    if (wall >= 0 && wall < static_cast<double>(space.walls().size()))
      point = space.walls().nearest_point(static_cast<std::uint32_t>(wall), point);
    for (int axis = 0; axis < 3; ++axis) out[axis][row] = point[axis];
  }
}

}  // namespace covey::detail
