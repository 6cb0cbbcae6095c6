#include "compiler/search_planner.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/filter_terms.h"
#include "compiler/search_demand.h"
#include "formula/algebra.h"

namespace covey::detail {
namespace {

/// A search among fewer species looks in each one's own grid.
constexpr std::size_t fewest_species_in_joint_grid = 9;

/// Such as `heading.x`, `multiply(speed, heading.x)`, or for a longer term `formula(speed, vars.mass)`.
std::string published_name(const Graph& graph, const Schema& schema, Ref term) {
  std::vector<std::string_view> columns;
  for (const Ref ref : graph.reachable({&term, 1})) {
    if (graph[ref].op == Op::other) columns.emplace_back(schema.columns[ColumnId(graph[ref].tag)].name);
  }
  if (graph[term].op == Op::other) return std::string(columns[0]);
  const bool is_short = std::ranges::all_of(graph[term].args, [&](Ref arg) { return graph[arg].op == Op::other; }) &&
                        columns.size() == graph[term].args.size() && operation(graph[term].op).commutative;
  return fmt::format("{}({})", is_short ? operation(graph[term].op).name : "formula", fmt::join(columns, ", "));
}

/// Only one that merely follows links can do without.
bool reads_positions(const Search& search) {
  const auto* const scan = std::get_if<kernel::Scan>(&search.kernel);
  return scan == nullptr || !is_by_links(scan->finding.among) || scan->cuts || scan->nearest ||
         scan->terms.needs_measuring();
}

/// See `ProgramOptions::cost_of_call`.
std::optional<double> cost_of_call(std::uint64_t tag) {
  switch (ServiceCall::from(tag).service) {
    case Service::fetch:
      return 7;
    case Service::lookup:
    case Service::is_free:
      return 8;
    case Service::linked:
    case Service::link_value:
    case Service::wall_point:
      return 20;
    case Service::free_cell:
    case Service::in_sight:
    case Service::surface_ahead:
      return 100;
    default:
      return {};
  }
}

}  // namespace

Routine add_routine(Plan& plan, const Graph& graph, std::span<const Ref> outputs, const ProgramOptions& options) {
  return {build_program(graph, outputs, options), RoutineId(plan.routine_count++)};
}

SearchPlanner::SearchPlanner(Ir& ir, Plan& plan)
    : ir_(ir),
      graph_(ir.graph),
      plan_(plan),
      of_living_(ir, true),
      of_newborn_(ir, false),
      publications_(ir.perception_count) {
  plan.perceptions = IndexedVector<PerceptionId, PerceptionPlan>(ir.perception_count);
  plan.list_count = ir.list_count;
  // These are `published::id` and `published::position`.
  for (const ColumnId column : {column::id, column::position, column::position + 1, column::position + 2})
    published_.add(graph_.declare(Op::other, column.number(), plan.schema.columns[column].kind));
  for (const Fetch& fetch : ir.fetches) {
    const std::vector<int> of = members(fetch.of);
    const auto cells = std::ranges::count(of, plan.schema.grid);
    plan.fetches.add({published_.find_or_add(fetch.term), cells == 0 || std::ssize(of) > cells, cells > 0});
  }
}

bool SearchPlanner::is_of_living(JobId job) const {
  const Domain domain = ir_.jobs[job].domain;
  if (domain.is_world()) return false;
  const SpeciesModel& species = plan_.species[domain.species];
  const auto is_its_argument = [&](const GlobalReduction& each) { return each.argument && each.argument->job == job; };
  return std::ranges::any_of(plan_.parts, [&](const Part& part) { return part.act.job == job; }) ||
         std::ranges::any_of(plan_.reductions, is_its_argument) || (species.eating && job == species.eating->prey_job);
}

ProgramOptions SearchPlanner::options_for(JobId job) {
  NanAnalysis& analysis = is_of_living(job) ? of_living_ : of_newborn_;
  return {.is_number = [&analysis](Ref ref) { return analysis.is_number(ref); }, .cost_of_call = cost_of_call};
}

SearchPlanner::Neighbourhood SearchPlanner::neighbourhood_of(Ref aggregate, int depth) const {
  const Aggregate& kind = kind_of(aggregate);
  const std::vector<Ref>& args = graph_[aggregate].args;
  return {depth,
          kind.of,
          kind.self,
          kind.nearest,
          args[Aggregate::radius],
          args[Aggregate::k],
          args[Aggregate::filter],
          kind.pattern,
          kind.finding,
          counters_of(aggregate)};
}

std::set<Ref> SearchPlanner::counters_of(Ref ref) const {
  std::set<Ref> counters;
  for (unsigned loops = graph_[ref].depends & depends::on_any_loop; loops != 0; loops &= loops - 1)
    counters.insert(graph_.counter_of(ref, loops & (0U - loops)));
  return counters;
}

bool SearchPlanner::is_inner(Ref ref) const {
  return graph_.is_of_pair(ref) ||
         std::ranges::any_of(counters_of(ref), [&](Ref counter) { return counters_in_pairs_.contains(counter); });
}

/// Whether `kernel::FusedSums` can serve it.
bool SearchPlanner::has_plain_sums(const Group& group) const {
  std::size_t columns = 0;
  for (const Ref aggregate : group.aggregates) {
    const Ref term = term_of(aggregate);
    columns += is_of_other_alone(term) ? 1 : 0;
    const bool simple = is_of_other_alone(term) || graph_[term].op == Op::offset || graph_.constant_value(term) == 1;
    if (!simple || kind_of(aggregate).how != Combine::sum) return false;
  }
  return !group.over.nearest && !needs_scan(group.over) && columns <= kernel::FusedSums::most_columns;
}

bool SearchPlanner::may_share_candidates(const Group& a, const Group& b) const {
  return a.over.depth == b.over.depth && a.over.counters == b.over.counters && a.over.of == b.over.of &&
         a.over.self == b.over.self && has_plain_sums(a) && has_plain_sums(b) && graph_.is_uniform(a.over.radius) &&
         graph_.is_uniform(b.over.radius);
}

std::vector<int> SearchPlanner::members(SpeciesSet set) const {
  if (set[any_stored]) set |= ir_.stored;
  std::vector<int> species;
  for (int each = 0; each < plan_.schema.species_count(); ++each) {
    if (set[each]) species.push_back(each);
  }
  return species;
}

PublishedId SearchPlanner::publish(const std::vector<int>& species, Ref term) {
  const PublishedId column = published_.find_or_add(term);
  for (const int each : species) {
    if (each != plan_.schema.grid) publications_[ir_.jobs[job_].perception][each].insert(column);
  }
  return column;
}

/// The radius without its guard, if it can be known before the grid is arranged.
std::optional<Routine> SearchPlanner::plan_radius(Ref radius) {
  while (graph_[radius].op == Op::select && graph_.constant_value(graph_[radius].args[2]) == Aggregate::no_search)
    radius = graph_[radius].args[1];
  for (const Ref ref : graph_.reachable({&radius, 1})) {
    if (operation(graph_[ref].op).kernel == Operation::Kernel::service) return {};
  }
  return add_routine(plan_, graph_, {&radius, 1});
}

kernel::FusedSums::Sums SearchPlanner::plan_sums(const Group& group, std::size_t first_result) {
  kernel::FusedSums::Sums sums;
  std::size_t result = first_result;
  for (const Ref aggregate : group.aggregates) {
    const Ref term = term_of(aggregate);
    if (is_of_other_alone(term)) {
      sums.columns.emplace_back(result++, publish(group.over.of, term));
    } else {
      (graph_[term].op == Op::offset ? sums.offset[graph_[term].tag] : sums.count) = result++;
    }
  }
  return sums;
}

/// An aggregate that rests on the pair of the one around it takes a search for each such pair.
void SearchPlanner::plan_inner_searches(std::span<const Ref> terms, ProgramOptions& options) {
  std::set<Ref> left(terms.begin(), terms.end());
  while (!left.empty()) {
    Ref ref = left.extract(std::prev(left.end())).value();
    if (options.is_input(ref)) continue;
    if (graph_[ref].op == Op::aggregate) {
      const Group group{neighbourhood_of(ref, 0), {ref}};
      ref = plan_search({&group, 1}, options.replaced);
    }
    left.insert(graph_[ref].args.begin(), graph_[ref].args.end());
  }
}

/// What the terms read of the searching agent is added to `args`, the arguments of the search's call.
PairProgram SearchPlanner::plan_pairs(const Neighbourhood& over, std::span<const Ref> terms, std::vector<Ref>& args) {
  const bool scans = needs_scan(over);
  const auto is_published = [&](Ref ref) { return scans ? graph_[ref].op == Op::other : is_of_other_alone(ref); };
  const auto is_distance = [&](const Term& term) {
    return term.op == Op::sqrt && graph_[term.args[0]].op == Op::squared_distance;
  };
  ProgramOptions options = options_for(job_);
  options.keep_lanes_together = true;
  options.replaced = results_in_loops_;
  // What does not change from pair to pair is computed once for each agent, outside this program.
  options.is_input = [&](Ref ref) {
    const Term& term = graph_[ref];
    if (term.op == Op::enclosing || is_distance(term)) return true;
    return term.op != Op::constant && (!graph_.is_of_pair(ref) || is_published(ref));
  };
  plan_inner_searches(terms, options);
  const auto source_of = [&](Ref ref) -> PairInput {
    const Term& term = graph_[ref];
    if (is_published(ref)) return pair_input::Published{publish(over.of, ref)};
    if (term.op == Op::enclosing) return pair_input::Argument{find_or_add(args, term.args[0])};
    if (!graph_.is_of_pair(ref)) return pair_input::Argument{find_or_add(args, ref)};
    if (is_distance(term)) return pair_input::Distance{};
    if (term.op == Op::offset) return pair_input::Offset{static_cast<int>(term.tag)};
    if (term.op == Op::other_handle) return pair_input::OtherHandle{};
    return pair_input::SquaredDistance{};
  };
  PairProgram pairs{add_routine(plan_, graph_, terms, options)};
  for (const Program::Input& input : pairs.routine.program.inputs) pairs.inputs.push_back(source_of(input.ref));
  return pairs;
}

PairProgram SearchPlanner::plan_aggregates(const Group& group, std::vector<Ref>& args) {
  std::vector<Ref> terms;
  for (const Ref aggregate : group.aggregates) terms.push_back(term_of(aggregate));
  PairProgram pairs = plan_pairs(group.over, terms, args);
  for (const Ref aggregate : group.aggregates) {
    const Aggregate& kind = kind_of(aggregate);
    pairs.aggregates.push_back({kind.how, kind.list});
    // Ties go by id, and so do the messages and meals that follow from a list.
    if (kind.how == Combine::best || kind.how == Combine::list) publish(group.over.of, published_[published::id]);
  }
  return pairs;
}

decltype(Search::kernel) SearchPlanner::choose_kernel(std::span<const Group> groups, std::vector<Ref>& args) {
  const Group& first = groups[0];
  if (has_plain_sums(first)) {
    kernel::FusedSums fused{plan_sums(first, 0)};
    if (groups.size() == 2) fused.second = plan_sums(groups[1], first.aggregates.size());
    return fused;
  }
  if (needs_scan(first.over)) {
    kernel::Scan scan;
    plan_finding(first.over, scan);
    scan.pattern = first.over.pattern;
    scan.nearest = first.over.nearest;
    if (first.over.nearest) publish(first.over.of, published_[published::id]);
    if (graph_.constant_value(first.over.filter) != 1)
      scan.filter = plan_pairs(first.over, {&first.over.filter, 1}, args);
    scan.terms = plan_aggregates(first, args);
    return scan;
  }
  if (!first.over.nearest) return kernel::PairLists{plan_aggregates(first, args)};

  kernel::Nearest nearest;
  nearest.tree = plan_.trees.find_or_add(first.over.of);
  find_or_add(perception().trees, nearest.tree);
  if (graph_.constant_value(first.over.filter) != 1) {
    nearest.filter = plan_pairs(first.over, {&first.over.filter, 1}, args);
    nearest.filter->aggregates = {{Combine::list, ListId(plan_.list_count++)}};
    nearest.filter_terms = filter_terms(graph_, first.over.filter, nearest.filter->routine.program);
    nearest.sieve = SieveId(plan_.sieve_count++);
  }
  nearest.terms = plan_aggregates(first, args);
  return nearest;
}

bool SearchPlanner::is_tally(const Group& group) {
  const Ref term = term_of(group.aggregates[0]);
  return group.aggregates.size() == 1 && has_plain_sums(group) && is_of_other_alone(term) &&
         graph_[term].kind == ValueKind::mask && of_living_.is_number(term) && graph_.is_uniform(group.over.radius);
}

/// For the search that was planned last.
void SearchPlanner::plan_tally(const Group& group, SearchId search) {
  const TallyId id(plan_.tally_count++);
  const Ref passes = term_of(group.aggregates[0]);
  plan_.searches[search].tally = {id, add_routine(plan_, graph_, {&group.over.radius, 1}),
                                  add_routine(plan_, graph_, {&passes, 1})};
  perception().uses.back().tally = id;
  perception().tallied.push_back(search);
}

/// Of one group, or of two that may share their candidates. Gives the call that runs it.
Ref SearchPlanner::plan_search(std::span<const Group> groups, std::unordered_map<Ref, Ref>& results) {
  const Neighbourhood& over = groups[0].over;
  std::vector<Ref> aggregates;
  std::vector<ValueKind> kinds;
  std::set<std::string> senses;
  const bool scans = needs_scan(over);
  for (const Group& group : groups) {
    if (!scans) {
      perception().uses.push_back({ir_.jobs[job_].domain.species, over.of,
                                   over.nearest ? std::nullopt : plan_radius(group.over.radius), over.nearest});
    }
    for (const Ref aggregate : group.aggregates) {
      aggregates.push_back(aggregate);
      kinds.push_back(graph_[aggregate].kind);
      senses.insert(ir_.senses.at(aggregate).begin(), ir_.senses.at(aggregate).end());
    }
  }

  const Ref radius = groups[0].needed
                         ? select({&graph_, *groups[0].needed}, Scalar{&graph_, over.radius}, Aggregate::no_search).ref
                         : over.radius;
  std::vector<Ref> args = {radius, groups.size() == 2 ? groups[1].over.radius : over.k};
  if (scans) args = begin_scan(std::move(args));
  const bool inner = is_inner(aggregates[0]);
  const SearchId id = plan_.searches.add(
      {job_, {senses.begin(), senses.end()}, over.of, over.self, inner, choose_kernel(groups, args)});
  if (reads_positions(plan_.searches[id])) {
    for (int axis = 0; axis < plan_.schema.dimensions; ++axis) publish(over.of, published_[published::position + axis]);
  }
  if (!scans && !over.nearest && over.of.size() >= fewest_species_in_joint_grid) {
    const JointGridId joint = plan_.joint_grids.find_or_add(over.of);
    plan_.searches[id].joint_grid = joint;
    find_or_add(perception().joint_grids, joint);
  }
  if (groups.size() == 1 && !inner && is_tally(groups[0])) plan_tally(groups[0], id);
  if (!scans && over.nearest && graph_.constant_value(over.filter) != 1) perception().filtered.push_back(id);
  if (inner && !scans)
    args.push_back(graph_.call(ServiceCall{Service::own_handle}.tag(), {}, std::array{ValueKind::index})[0]);
  const ServiceCall call{scans ? Service::scan : inner ? Service::inner_search : Service::search, id.number()};
  const std::vector<Ref> made = graph_.call(call.tag(), std::move(args), kinds);
  for (std::size_t index = 0; index < aggregates.size(); ++index) {
    results[aggregates[index]] = made[index];
    if (!over.counters.empty() && !graph_.is_of_pair(aggregates[index]))
      results_in_loops_[aggregates[index]] = made[index];
  }
  return graph_[made[0]].args[0];
}

void SearchPlanner::find_who_must_search(std::span<const Ref> roots, std::span<const std::span<Group>> searches) {
  std::vector<std::vector<Ref>> aggregates;
  for (const std::span<Group> search : searches) {
    aggregates.emplace_back();
    for (const Group& group : search)
      aggregates.back().insert(aggregates.back().end(), group.aggregates.begin(), group.aggregates.end());
  }
  SearchDemand demand(graph_, roots, aggregates);
  for (std::size_t index = 0; index < searches.size(); ++index) {
    // Two radii that share their candidates must be the same for all agents.
    if (searches[index].size() == 1) searches[index][0].needed = demand.mask_of(index, options_for(job_).is_number);
  }
}

std::unordered_map<Ref, Ref> SearchPlanner::plan_job(JobId job, std::span<const Ref> roots) {
  job_ = job;
  std::map<Neighbourhood, std::vector<Ref>> grouped;
  // The longest chain of aggregates on which each term rests.
  std::unordered_map<Ref, int> depths;
  const std::vector<Ref> terms = graph_.reachable(roots);
  counters_in_pairs_.clear();
  results_in_loops_.clear();
  // A loop comes after those inside it.
  for (auto ref = terms.rbegin(); ref != terms.rend(); ++ref) {
    if (graph_[*ref].op == Op::loop && is_inner(*ref)) counters_in_pairs_.insert(graph_[*ref].args[0]);
  }
  for (const Ref ref : terms) {
    const Term& term = graph_[ref];
    int depth = 0;
    for (const Ref arg : term.args) depth = std::max(depth, depths[arg]);
    depths[ref] = depth + (term.op == Op::aggregate ? 1 : 0);
    if (term.op == Op::aggregate && !graph_.is_of_pair(ref)) grouped[neighbourhood_of(ref, depth)].push_back(ref);
    if (term.op == Op::call) plan_service(ServiceCall::from(term.tag));
    if (term.op != Op::global) continue;
    if (const auto reduction = plan_.reduction_of(GlobalId(term.tag))) find_or_add(perception().reductions, *reduction);
  }

  std::vector<Group> groups;
  groups.reserve(grouped.size());
  for (const auto& [over, aggregates] : grouped) groups.push_back({over, aggregates});
  std::vector<std::span<Group>> searches;
  for (std::span<Group> left = groups; !left.empty();) {
    const std::size_t together = left.size() > 1 && may_share_candidates(left[0], left[1]) ? 2 : 1;
    searches.push_back(left.first(together));
    left = left.subspan(together);
  }
  find_who_must_search(roots, searches);
  std::unordered_map<Ref, Ref> results;
  for (const std::span<const Group> search : searches) plan_search(search, results);
  return results;
}

void SearchPlanner::plan_publications() {
  for (const PerceptionId id : publications_.ids()) {
    for (const auto& [species, columns] : publications_[id]) {
      std::vector<Ref> terms;
      for (const PublishedId column : columns) terms.push_back(published_[column]);
      plan_.perceptions[id].publications.push_back(
          {species, add_routine(plan_, graph_, terms), {columns.begin(), columns.end()}});
    }
  }
  for (const Ref term : published_) {
    plan_.published.add({published_name(graph_, plan_.schema, term),
                         graph_[term].op == Op::other ? std::optional(ColumnId(graph_[term].tag)) : std::nullopt});
  }
}

}  // namespace covey::detail
