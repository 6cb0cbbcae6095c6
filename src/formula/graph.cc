#include "formula/graph.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <unordered_set>

#include "formula/kernels.h"

namespace covey::detail {
namespace {

/// What a term takes over from the dependence of one of its arguments.
unsigned passed_on(Op op, unsigned of_argument) {
  const unsigned levels = of_argument & depends::on_any_enclosing, loops = of_argument & depends::on_any_loop;
  if (op == Op::enclosing) return depends::on_enclosing | levels << 1U | loops;
  if (op != Op::aggregate) return of_argument;
  // The pair that encloses the aggregate's own is the present one for whatever uses the aggregate.
  return ((levels & depends::on_enclosing) != 0 ? depends::on_pair : 0) | (levels & ~depends::on_enclosing) >> 1U |
         loops;
}

}  // namespace

double folded(Op op, const std::array<double, 3>& values) {
  std::array<std::array<double, chunk>, 4> columns{};
  std::array<Operand, 4> registers;
  for (std::size_t index = 0; index < registers.size(); ++index) {
    columns[index].fill(values[std::min<std::size_t>(index, 2)]);
    registers[index] = {columns[index].data(), 0};
  }
  kernels_for(Simd::scalar).run({op, 3, {0, 1, 2}}, registers.data(), 1, 0);
  return columns[3][0];
}

std::size_t Graph::Hash::operator()(const Term& term) const {
  constexpr std::uint64_t odd = 0x9E3779B97F4A7C15U;
  std::uint64_t hash = (term.tag ^ term.tag >> 32U) * odd + static_cast<std::uint64_t>(term.op);
  for (const Ref arg : term.args) hash = (std::rotl(hash, 23) ^ arg) * odd;
  return hash;
}

Ref Graph::constant(double value) {
  if (std::isnan(value)) value = std::numeric_limits<double>::quiet_NaN();
  const bool is_mask = (value == 0 && !std::signbit(value)) || value == 1 || std::isnan(value);
  const ValueKind kind = is_mask                                              ? ValueKind::mask
                         : std::isfinite(value) && value == std::floor(value) ? ValueKind::index
                                                                              : ValueKind::real;
  return declare(Op::constant, std::bit_cast<std::uint64_t>(value), kind);
}

std::optional<double> Graph::constant_value(Ref ref) const {
  if ((*this)[ref].op != Op::constant) return {};
  return std::bit_cast<double>((*this)[ref].tag);
}

std::optional<Ref> Graph::simplified(Op op, const std::vector<Ref>& args) {
  if (!operation(op).has_kernel() || operation(op).depends != 0) return {};
  std::array<double, 3> values{};
  std::size_t constants = 0;
  for (std::size_t index = 0; index < args.size(); ++index) {
    const auto value = constant_value(args[index]);
    values[index] = value.value_or(std::numeric_limits<double>::quiet_NaN());
    constants += value ? 1 : 0;
  }
  // A bad index stays a term, so that it can be blamed.
  if (constants == args.size() && (op != Op::place || !std::isnan(folded(op, values))))
    return constant(folded(op, values));
  if (op == Op::add || op == Op::multiply || op == Op::mask_and || op == Op::mask_or) {
    const double neutral = op == Op::add || op == Op::mask_or ? 0 : 1;
    if (values[0] == neutral || values[1] == neutral) return args[values[0] == neutral ? 1 : 0];
  }
  if ((op == Op::subtract || op == Op::mask_and_not) && values[1] == 0) return args[0];
  if ((op == Op::divide || op == Op::share) && values[1] == 1) return args[0];
  if (op == Op::negate && (*this)[args[0]].op == Op::negate) return (*this)[args[0]].args[0];
  if (op == Op::select && !std::isnan(values[0])) return args[values[0] != 0 ? 1 : 2];
  const bool of_test = operation((*this)[args[0]].op).gives == Operation::Gives::mask;
  if (op == Op::select && of_test && values[1] == 1 && values[2] == 0) return args[0];
  return {};
}

ValueKind Graph::kind_of(Op op, std::span<const Ref> args) const {
  using Gives = Operation::Gives;
  const Gives gives = operation(op).gives;
  if (gives == Gives::mask) return ValueKind::mask;
  if (gives == Gives::real || gives == Gives::declared) return ValueKind::real;
  ValueKind kind = gives == Gives::whole_or_real ? ValueKind::index : ValueKind::mask;
  for (const Ref arg : args.subspan(gives == Gives::widest_branch ? 1 : 0)) kind = widest(kind, (*this)[arg].kind);
  return kind;
}

Ref Graph::intern(Term term) {
  term.depends = operation(term.op).depends;
  for (const Ref arg : term.args) term.depends |= passed_on(term.op, (*this)[arg].depends);
  // It is worked out for each pair, and not once for each neighbour, so that a bad index can be traced to its reader.
  if (term.op == Op::place && (term.depends & depends::on_other) != 0) term.depends |= depends::on_pair;
  if (term.op == Op::counter) term.depends = depends::on_loop << CounterTag::from(term.tag).level;
  if (term.op == Op::loop) {
    term.depends &= ~(*this)[term.args[0]].depends;
    term.is_temporary = LoopTag::from(term.tag).fold == Fold::collect;
  } else if (operation(term.op).has_kernel() || term.op == Op::result || term.op == Op::whole ||
             term.op == Op::enclosing) {
    term.is_temporary = std::ranges::any_of(term.args, [&](Ref arg) { return (*this)[arg].is_temporary; });
  }
  const auto [entry, added] = known_.emplace(std::move(term), terms_.size());
  if (added) terms_.push_back(&entry->first);
  return entry->second;
}

Ref Graph::add(Op op, std::vector<Ref> args, std::uint64_t tag) {
  if (const auto simple = simplified(op, args)) return *simple;
  if (operation(op).commutative) std::ranges::sort(args);
  const ValueKind kind = kind_of(op, args);
  return intern({op, tag, std::move(args), kind});
}

Ref Graph::declare(Op op, std::uint64_t tag, ValueKind kind, std::vector<Ref> args) {
  return intern({op, tag, std::move(args), kind});
}

std::vector<Ref> Graph::call(std::uint64_t tag, std::vector<Ref> args, std::span<const ValueKind> results) {
  const Ref call =
      intern({Op::call, tag, std::move(args), ValueKind::real, static_cast<std::uint32_t>(results.size())});
  std::vector<Ref> refs;
  for (const ValueKind kind : results) refs.push_back(intern({Op::result, refs.size(), {call}, kind}));
  return refs;
}

std::vector<Ref> Graph::loop(LoopTag how, Ref counter, std::span<const Ref> terms) {
  std::vector<Ref> args = {counter};
  args.insert(args.end(), terms.begin(), terms.end());
  const auto length = static_cast<std::uint32_t>(how.fold == Fold::collect ? 1 : terms.size());
  const Ref loop = intern({Op::loop, how.tag(), std::move(args), ValueKind::real, length});
  std::vector<Ref> results;
  while (results.size() < length) results.push_back(intern({Op::result, results.size(), {loop}}));
  return results;
}

Ref Graph::counter_of(Ref ref, unsigned bit) const {
  while ((*this)[ref].op != Op::counter)
    ref = *std::ranges::find_if((*this)[ref].args, [&](Ref arg) { return ((*this)[arg].depends & bit) != 0; });
  return ref;
}

std::uint64_t Graph::add_table(const std::vector<std::uint64_t>& entries) {
  const auto [entry, added] = known_tables_.try_emplace(entries, tables_.size());
  if (added) tables_.push_back(&entry->first);
  return entry->second;
}

std::vector<Ref> Graph::reachable(std::span<const Ref> roots) const {
  std::unordered_set<Ref> seen(roots.begin(), roots.end());
  std::vector<Ref> found(seen.begin(), seen.end());
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const Ref arg : (*this)[found[next]].args) {
      if (seen.insert(arg).second) found.push_back(arg);
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace covey::detail
