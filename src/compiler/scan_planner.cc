// What a perception must hold for scans and for the other services.

#include <algorithm>

#include "compiler/search_planner.h"

namespace covey::detail {

/// See `kernel::Scan`.
bool SearchPlanner::needs_scan(const Neighbourhood& over) const {
  const IrJob& job = ir_.jobs[job_];
  const std::optional<int> grid = plan_.schema.grid;
  return over.pattern || over.finding != Finding{} || job.domain.species == grid ||
         std::ranges::count(over.of, grid) > 0 || ir_.in_random_order.contains(job.perception);
}

void SearchPlanner::list_by_cell(PerceptionId id, const std::vector<int>& species) {
  std::vector<int>& residents = plan_.perceptions[id].residents;
  for (const int each : species) {
    if (each != plan_.schema.grid) find_or_add(residents, each);
  }
  std::ranges::sort(residents);
}

void SearchPlanner::list_those_alone_in_cells(PerceptionId id) {
  for (int species = 0; species < plan_.schema.species_count(); ++species) {
    if (plan_.schema.species[species].one_per_cell) list_by_cell(id, {species});
  }
}

void SearchPlanner::plan_service(ServiceCall call) {
  if (call.service == Service::fetch) {
    const Fetch& fetch = ir_.fetches[FetchId(call.subject)];
    publish(members(fetch.of), fetch.term);
  } else if (call.service == Service::lookup) {
    perception().directory = members(ir_.stored);
    std::erase(perception().directory, plan_.schema.grid);
  } else if (call.service == Service::is_free || call.service == Service::free_cell) {
    list_those_alone_in_cells(ir_.jobs[job_].perception);
  } else if (call.service == Service::linked || call.service == Service::link_value) {
    const LinkQuery query = LinkQuery::from(call.subject);
    find_or_add(perception().links, std::pair(static_cast<int>(query.kind), query.incoming));
  }
}

/// Has the perception hold what a scan lists its candidates from.
void SearchPlanner::plan_finding(const Neighbourhood& over, kernel::Scan& scan) {
  const PerceptionId id = ir_.jobs[job_].perception;
  const Neighbours among = over.finding.among;
  scan.finding = over.finding;
  scan.in_random_order = ir_.in_random_order.contains(id);
  scan.cuts = !over.pattern && (among == Neighbours::near || graph_.constant_value(over.radius) != range::endless);
  if (among == Neighbours::near || scan.in_random_order) list_by_cell(id, over.of);
  if (is_by_links(among))
    find_or_add(perception().links, std::pair(over.finding.link, among == Neighbours::incoming_links));
  if (among != Neighbours::voronoi && among != Neighbours::visible) return;
  scan.tree = plan_.trees.find_or_add(over.of);
  find_or_add(perception().trees, scan.tree);
  publish(over.of, published_[published::id]);
  if (among == Neighbours::visible)
    find_or_add(
        perception().bodies,
        std::pair(scan.tree, publish(over.of, graph_.declare(Op::other, column::size.number(), ValueKind::real))));
}

/// Adds the rest of `scan_argument` to the reach and k.
std::vector<Ref> SearchPlanner::begin_scan(std::vector<Ref> args) {
  for (const Service service : {Service::own_handle, Service::row})
    args.push_back(graph_.call(ServiceCall{service}.tag(), {}, std::array{ValueKind::index})[0]);
  for (int axis = 0; axis < plan_.schema.dimensions; ++axis)
    args.push_back(graph_.declare(Op::own, (column::position + axis).number(), ValueKind::real));
  return args;
}

}  // namespace covey::detail
