#include "compiler/ir.h"

#include "base/invariant.h"

namespace covey::detail {
namespace {

std::vector<Ref> terms_under(const Graph& graph, std::span<const Guarded> roots) {
  std::vector<Ref> refs;
  for (const auto& [term, guard] : roots) refs.insert(refs.end(), {term, guard});
  return graph.reachable(refs);
}

void verify_term(const Ir& ir, Ref ref) {
  const Graph& graph = ir.graph;
  const Term& term = graph[ref];
  const Operation& row = operation(term.op);
  ensure(row.arity == Operation::any_arity || std::ssize(term.args) == row.arity, "a term has its operation's arity");
  for (const Ref arg : term.args) {
    ensure(arg < ref, "a term comes after its arguments");
    ensure(fits(graph[arg].kind, row.takes), "an argument is of a kind that its operation takes");
    ensure((graph[arg].op == Op::call || graph[arg].op == Op::loop) == (term.op == Op::result),
           "a call is read through its results");
  }
  if (term.op == Op::result) ensure(term.tag < graph[term.args[0]].length, "a call has the result that is read");
  if (term.op == Op::aggregate)
    ensure(graph[term.args[Aggregate::filter]].kind == ValueKind::mask, "a filter is a mask");
  if (term.op != Op::call) return;
  const Service service = ServiceCall::from(term.tag).service;
  if (service == Service::fetch || service == Service::lookup)
    ensure(fits(graph[term.args[0]].kind, ValueKind::index), "an agent is found by an index");
}

}  // namespace

std::vector<Guarded> IrJob::roots(Ref everywhere) const {
  std::vector<Guarded> all(outputs.begin(), outputs.end());
  for (const Check& check : checks) all.push_back(check.value);
  for (const auto& [column, term] : stores) all.push_back({term, everywhere});
  return all;
}

std::vector<Ref> Ir::terms_of(const IrJob& job) const { return terms_under(graph, job.roots(everywhere)); }

std::set<GlobalId> Ir::globals_read_by(std::span<const Guarded> roots) const {
  std::set<GlobalId> read;
  for (const Ref ref : terms_under(graph, roots)) {
    if (graph[ref].op == Op::global) read.emplace(graph[ref].tag);
  }
  return read;
}

void verify(const Ir& ir) {
  const Graph& graph = ir.graph;
  for (Ref ref = 0; ref < graph.size(); ++ref) verify_term(ir, ref);
  for (const IrJob& job : ir.jobs) {
    for (const auto& [term, guard] : job.roots(ir.everywhere)) {
      ensure(graph[guard].kind == ValueKind::mask, "a guard is a mask");
      ensure(!graph.is_of_pair(term) && !graph.is_of_pair(guard), "a term about a pair stays inside its aggregate");
      ensure(!graph.is_of_loop(term) && !graph.is_of_loop(guard), "a term about a pass stays inside its loop");
    }
    for (const auto& [column, term] : job.stores)
      ensure(fits(graph[term].kind, ir.model.schema.columns[column].kind), "a store is of its column's kind");
    if (!job.domain.is_world()) continue;
    for (const Ref ref : ir.terms_of(job))
      ensure(graph[ref].op != Op::own, "a job for the world reads no agent's column");
  }
}

}  // namespace covey::detail
