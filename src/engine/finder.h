#pragma once

#include <span>
#include <vector>

#include "engine/pair_batch.h"
#include "space/sight.h"
#include "space/voronoi.h"

namespace covey::detail {

/// One thread's means of listing the candidates of a scan that do not come from boxes.
class Finder {
 public:
  /// The handles of a row's Voronoi, visible or linked neighbours, in order of id. They last until the next call.
  std::span<const std::uint32_t> agents(const ScanCall& call, const kernel::Scan& scan, std::size_t row);
  /// Likewise for the walls within a radius.
  std::span<const std::uint32_t> walls(const ScanCall& call, std::size_t row, double radius);

 private:
  void follow_links(const ScanCall& call, const kernel::Scan& scan, std::size_t row);

  VoronoiSearch voronoi_;
  SightSearch sight_;
  std::vector<std::uint32_t> found_;
};

// These answer `Service::linked`, `Service::link_value` and `Service::wall_point`.

void test_links(const Sources& sources, LinkQuery query, std::span<const Operand> args, std::size_t count, double* out);
void read_link_values(const Sources& sources, LinkQuery query, std::span<const Operand> args, std::size_t count,
                      double* out);
void find_wall_points(const Space& space, std::span<const Operand> args, std::size_t count,
                      std::span<double* const> out);

}  // namespace covey::detail
