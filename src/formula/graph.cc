#include "formula/graph.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <unordered_set>

namespace covey::detail {
namespace {

unsigned own_dependence(Op op) {
  switch (op) {
    case Op::global:
    case Op::draw:
      return depends::on_world;
    case Op::own:
    case Op::call:
    case Op::aggregate:
      return depends::on_agent;
    case Op::other:
      return depends::on_other;
    case Op::offset:
    case Op::squared_distance:
    case Op::other_handle:
    case Op::enclosing:
      return depends::on_pair;
    default:
      return 0;
  }
}

/// What a term takes over from the dependence of one of its arguments.
unsigned passed_on(Op op, unsigned of_argument) {
  const unsigned levels = of_argument & ~(depends::on_enclosing - 1);
  if (op == Op::enclosing) return depends::on_enclosing | levels << 1U;
  if (op != Op::aggregate) return of_argument;
  // The pair that encloses the aggregate's own is the present one for whatever uses the aggregate.
  return ((levels & depends::on_enclosing) != 0 ? depends::on_pair : 0) | (levels & ~depends::on_enclosing) >> 1U;
}

}  // namespace

double worked_out(Op op, const std::array<double, 3>& values) {
  std::array<std::array<double, chunk>, 4> columns{};
  std::array<Operand, 4> registers;
  for (std::size_t index = 0; index < registers.size(); ++index) {
    columns[index].fill(values[std::min<std::size_t>(index, 2)]);
    registers[index] = {columns[index].data(), 0};
  }
  kernels_for(Simd::scalar).of[static_cast<int>(op)]({op, 3, {0, 1, 2}}, registers.data(), 1, 0);
  return columns[3][0];
}

std::size_t Graph::Hash::operator()(const Term& term) const {
  constexpr std::uint64_t odd = 0x9E3779B97F4A7C15U;
  std::uint64_t hash = (term.tag ^ term.tag >> 32U) * odd + static_cast<std::uint64_t>(term.op);
  for (const Ref arg : term.args) hash = (std::rotl(hash, 23) ^ arg) * odd;
  return hash;
}

Ref Graph::constant(double value) {
  return add(Op::constant, {},
             std::bit_cast<std::uint64_t>(std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value));
}

std::optional<double> Graph::constant_value(Ref ref) const {
  if ((*this)[ref].op != Op::constant) return {};
  return std::bit_cast<double>((*this)[ref].tag);
}

std::optional<Ref> Graph::simplified(Op op, const std::vector<Ref>& args) {
  if (op < Op::copy || op == Op::draw) return {};
  std::array<double, 3> values{};
  std::size_t constants = 0;
  for (std::size_t index = 0; index < args.size(); ++index) {
    const auto value = constant_value(args[index]);
    values[index] = value.value_or(std::numeric_limits<double>::quiet_NaN());
    constants += value ? 1 : 0;
  }
  if (constants == args.size()) return constant(worked_out(op, values));
  if (op == Op::add || op == Op::multiply) {
    const double neutral = op == Op::add ? 0 : 1;
    if (values[0] == neutral || values[1] == neutral) return args[values[0] == neutral ? 1 : 0];
  }
  if ((op == Op::subtract && values[1] == 0) || ((op == Op::divide || op == Op::share) && values[1] == 1))
    return args[0];
  if (op == Op::negate && (*this)[args[0]].op == Op::negate) return (*this)[args[0]].args[0];
  if (op == Op::select && !std::isnan(values[0])) return args[values[0] != 0 ? 1 : 2];
  const Op condition = (*this)[args[0]].op;
  if (op == Op::select && values[1] == 1 && values[2] == 0 && condition >= Op::less && condition <= Op::not_equal) {
    return args[0];
  }
  return {};
}

Ref Graph::add(Op op, std::vector<Ref> args, std::uint64_t tag) {
  if (const auto simple = simplified(op, args)) return *simple;
  if (op == Op::add || op == Op::multiply || op == Op::equal || op == Op::not_equal) std::ranges::sort(args);
  unsigned dependence = own_dependence(op);
  for (const Ref arg : args) dependence |= passed_on(op, (*this)[arg].depends);
  const auto [entry, added] = known_.emplace(Term{op, tag, std::move(args), dependence}, terms_.size());
  if (added) terms_.push_back(&entry->first);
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
