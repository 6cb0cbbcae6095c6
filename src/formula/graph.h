#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "formula/operations.h"

namespace covey::detail {

/// A term of a `Graph`. A term's arguments always have lower numbers.
using Ref = std::uint32_t;

/// What a term's value changes with.
namespace depends {
inline constexpr unsigned on_world = 1, on_agent = 2, on_other = 4, on_pair = 8;
inline constexpr unsigned on_neighbour = on_other | on_pair;
/// On the pair of the aggregate around the present one. Each higher bit is for one aggregate further out.
inline constexpr unsigned on_enclosing = 16;
}  // namespace depends

struct Term {
  Op op = Op::constant;
  std::uint64_t tag = 0;
  std::vector<Ref> args;
  unsigned depends = 0;

  friend bool operator==(const Term&, const Term&) = default;
};

/// The result of an operation on columns, by the same kernels as at run time, so that folding never changes a bit.
double worked_out(Op op, const std::array<double, 3>& values);

/// All formulas of a model as operations on single numbers. Equal terms are one term, and constants are worked out.
class Graph {
 public:
  Ref constant(double value);
  Ref add(Op op, std::vector<Ref> args, std::uint64_t tag = 0);

  const Term& operator[](Ref ref) const { return *terms_[ref]; }
  std::size_t size() const { return terms_.size(); }
  std::optional<double> constant_value(Ref ref) const;
  bool is_uniform(Ref ref) const { return (*this)[ref].depends <= depends::on_world; }
  bool is_of_pair(Ref ref) const { return ((*this)[ref].depends & depends::on_neighbour) != 0; }

  /// The terms that these rest on, themselves included, ascending.
  std::vector<Ref> reachable(std::span<const Ref> roots) const;

 private:
  struct Hash {
    std::size_t operator()(const Term& term) const;
  };

  std::optional<Ref> simplified(Op op, const std::vector<Ref>& args);

  std::unordered_map<Term, Ref, Hash> known_;
  std::vector<const Term*> terms_;
};

}  // namespace covey::detail
