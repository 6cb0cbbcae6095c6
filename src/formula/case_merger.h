#pragma once

#include <map>
#include <unordered_map>

#include "formula/graph.h"

namespace covey::detail {

/// Makes one term of a term for each case.
class CaseMerger {
 public:
  /// `number` is each row's case, from 0.
  CaseMerger(Graph& graph, Ref number) : graph_(graph), number_(number) {}

  Ref merged(const std::vector<Ref>& cases);

 private:
  using Shape = std::uint32_t;
  using Terms = std::vector<Ref>;

  bool is_opaque(Ref ref) const;
  /// Equal for terms that differ only in their constants and in the sites of their draws.
  Shape shape_of(Ref ref);
  std::vector<Ref> args_by_shape(Ref ref) const;
  Ref table_of(const std::vector<double>& values);
  /// Of terms of one shape, one for each case, whose arguments are merged already.
  Ref merge_roots(const Terms& terms, std::vector<Ref> args);
  Ref merge_alike(const Terms& terms);

  Graph& graph_;
  Ref number_;
  std::map<std::tuple<Op, std::uint64_t, std::vector<Shape>>, Shape> shapes_;
  std::unordered_map<Ref, Shape> shape_of_;
  std::map<Terms, Ref> merged_;
};

}  // namespace covey::detail
