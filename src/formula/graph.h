#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "formula/loops.h"
#include "formula/operations.h"

namespace covey::detail {

/// A term of a `Graph`. A term's arguments always have lower numbers.
using Ref = std::uint32_t;

struct Term {
  Op op = Op::constant;
  std::uint64_t tag = 0;
  std::vector<Ref> args;
  ValueKind kind = ValueKind::real;
  /// The columns that it gives. Only a call or a loop gives more than one.
  std::uint32_t length = 1;
  unsigned depends = 0;
  /// It may be the address of a list that a loop has collected, which only the same thread can read, and not for long.
  bool is_temporary = false;

  friend bool operator==(const Term&, const Term&) = default;
};

/// The result of an operation on columns, by the same kernels as at run time, so that folding never changes a bit.
double folded(Op op, const std::array<double, 3>& values);

/// All formulas of a model as operations on single numbers. Equal terms are one term, and constants are folded.
class Graph {
 public:
  Graph() = default;
  Graph(Graph&&) = default;
  Graph& operator=(Graph&&) = default;
  ~Graph() = default;

  Ref constant(double value);
  /// Of an operation whose kind follows from its arguments.
  Ref add(Op op, std::vector<Ref> args, std::uint64_t tag = 0);
  /// A leaf or an aggregate, whose kind is declared.
  Ref declare(Op op, std::uint64_t tag, ValueKind kind, std::vector<Ref> args = {});
  /// A call, and a result of each of these kinds. Gives the results.
  std::vector<Ref> call(std::uint64_t tag, std::vector<Ref> args, std::span<const ValueKind> results);

  /// A loop whose passes give these terms. Gives its results.
  std::vector<Ref> loop(LoopTag how, Ref counter, std::span<const Ref> terms);
  /// The number of a table with these entries, each a double's bits or a draw's site. Equal tables are one.
  std::uint64_t add_table(const std::vector<std::uint64_t>& entries);
  const std::vector<std::uint64_t>& table(std::uint64_t number) const { return *tables_[number]; }

  const Term& operator[](Ref ref) const { return *terms_[ref]; }
  std::size_t size() const { return terms_.size(); }
  std::optional<double> constant_value(Ref ref) const;
  /// The same for all rows, though it may differ for each pass of a loop.
  bool is_uniform(Ref ref) const { return ((*this)[ref].depends & ~depends::on_any_loop) <= depends::on_world; }
  bool is_of_loop(Ref ref) const { return ((*this)[ref].depends & depends::on_any_loop) != 0; }
  /// The counter on which a term rests by one bit of its `depends`.
  Ref counter_of(Ref ref, unsigned bit) const;
  bool is_of_pair(Ref ref) const { return ((*this)[ref].depends & depends::on_neighbour) != 0; }

  /// The terms that these rest on, themselves included, ascending.
  std::vector<Ref> reachable(std::span<const Ref> roots) const;

 private:
  struct Hash {
    std::size_t operator()(const Term& term) const;
  };

  Ref intern(Term term);
  ValueKind kind_of(Op op, std::span<const Ref> args) const;
  std::optional<Ref> simplified(Op op, const std::vector<Ref>& args);

  std::unordered_map<Term, Ref, Hash> known_;
  std::vector<const Term*> terms_;
  std::map<std::vector<std::uint64_t>, std::uint64_t> known_tables_;
  std::vector<const std::vector<std::uint64_t>*> tables_;
};

}  // namespace covey::detail
