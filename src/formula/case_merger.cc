#include "formula/case_merger.h"

#include <algorithm>
#include <bit>

namespace covey::detail {

bool CaseMerger::is_opaque(Ref ref) const {
  const Term& term = graph_[ref];
  if (term.op == Op::draw) return graph_.constant_value(term.args[1]) != -1;
  return term.op == Op::place || (term.op != Op::constant && !operation(term.op).has_kernel());
}

std::vector<Ref> CaseMerger::args_by_shape(Ref ref) const {
  std::vector<Ref> args = is_opaque(ref) ? std::vector<Ref>() : graph_[ref].args;
  if (operation(graph_[ref].op).commutative && shape_of_.at(args[0]) > shape_of_.at(args[1]))
    std::swap(args[0], args[1]);
  return args;
}

// This and `merge_alike` go by a loop, as a long sum is a deep graph.
CaseMerger::Shape CaseMerger::shape_of(Ref ref) {
  for (std::vector<Ref> stack{ref}; !shape_of_.contains(ref);) {
    const Ref next = stack.back();
    const Term& term = graph_[next];
    const auto open = std::ranges::find_if(term.args, [&](Ref arg) { return !shape_of_.contains(arg); });
    if (!is_opaque(next) && open != term.args.end()) {
      stack.push_back(*open);
      continue;
    }
    std::vector<Shape> args;
    for (const Ref arg : args_by_shape(next)) args.push_back(shape_of_.at(arg));
    const std::uint64_t identity = is_opaque(next) ? next : 0;
    shape_of_[next] = shapes_.try_emplace({term.op, identity, std::move(args)}, shapes_.size()).first->second;
    stack.pop_back();
  }
  return shape_of_.at(ref);
}

Ref CaseMerger::table_of(const std::vector<double>& values) {
  ValueKind kind = ValueKind::mask;
  std::vector<std::uint64_t> entries;
  for (const double value : values) {
    kind = widest(kind, graph_[graph_.constant(value)].kind);
    entries.push_back(std::bit_cast<std::uint64_t>(value));
  }
  return graph_.declare(Op::table, graph_.add_table(entries), kind, {number_});
}

Ref CaseMerger::merge_roots(const Terms& terms, std::vector<Ref> args) {
  const Term& first = graph_[terms[0]];
  if (first.op == Op::constant) {
    std::vector<double> values;
    for (const Ref term : terms) values.push_back(*graph_.constant_value(term));
    return table_of(values);
  }
  std::vector<std::uint64_t> sites;
  for (const Ref term : terms) sites.push_back(graph_[term].tag);
  if (std::ranges::count(sites, first.tag) == std::ssize(sites))
    return graph_.add(first.op, std::move(args), first.tag);
  return graph_.declare(Op::draw_by_table, graph_.add_table(sites), ValueKind::real, {args[0], number_, args[2]});
}

Ref CaseMerger::merge_alike(const Terms& terms) {
  const auto known = [&](const Terms& each) -> std::optional<Ref> {
    if (std::ranges::count(each, each[0]) == std::ssize(each)) return each[0];
    const auto found = merged_.find(each);
    return found != merged_.end() ? std::optional(found->second) : std::nullopt;
  };
  for (std::vector<Terms> stack{terms}; !known(terms);) {
    const Terms next = stack.back();
    std::vector<Terms> of_args(graph_[next[0]].args.size());
    for (const Ref term : next) {
      const std::vector<Ref> args = args_by_shape(term);
      for (std::size_t index = 0; index < args.size(); ++index) of_args[index].push_back(args[index]);
    }
    if (const auto open = std::ranges::find_if_not(of_args, [&](const Terms& arg) { return known(arg).has_value(); });
        open != of_args.end()) {
      stack.push_back(*open);
      continue;
    }
    std::vector<Ref> args;
    for (const Terms& arg : of_args) args.push_back(*known(arg));
    merged_[next] = merge_roots(next, std::move(args));
    stack.pop_back();
  }
  return *known(terms);
}

Ref CaseMerger::merged(const std::vector<Ref>& cases) {
  std::map<Shape, std::vector<std::size_t>> by_shape;
  for (std::size_t index = 0; index < cases.size(); ++index) by_shape[shape_of(cases[index])].push_back(index);
  std::optional<Ref> result;
  for (const auto& [shape, members] : by_shape) {
    // The other cases never read this shape's term, so any of its members may stand in for them.
    Terms terms(cases.size(), cases[members[0]]);
    std::vector<double> is_member(cases.size());
    for (const std::size_t member : members) {
      terms[member] = cases[member];
      is_member[member] = 1;
    }
    const Ref term = merge_alike(terms);
    if (!result) {
      result = term;
      continue;
    }
    const Ref applies = members.size() == 1
                            ? graph_.add(Op::equal, {number_, graph_.constant(static_cast<double>(members[0]))})
                            : table_of(is_member);
    result = graph_.add(Op::select, {applies, term, *result});
  }
  return *result;
}

}  // namespace covey::detail
