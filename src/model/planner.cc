#include <algorithm>

#include "model/demand.h"
#include "model/parts.h"

namespace covey::detail {
namespace {

template <class T>
int place_in(std::vector<T>& list, const T& item) {
  const auto place = std::ranges::find(list, item) - list.begin();
  if (place == std::ssize(list)) list.push_back(item);
  return static_cast<int>(place);
}

class Planner {
 public:
  explicit Planner(Compiler& compiler)
      : compiler_(compiler), model_(compiler.model), graph_(compiler.graph), needs_(model_.stages.size()) {
    // In the order of `published`, which is that of the columns.
    for (int column = column::id; column < column::position + 3; ++column)
      published_.push_back(compiler.leaf(Op::other, column).ref);
    for (const auto& [term, species] : compiler.fetches) model_.fetched.push_back(place_in(published_, term));
  }

  void plan_all() {
    for (std::size_t job = 0; job < model_.jobs.size(); ++job) plan_job(model_.jobs[job], compiler_.drafts[job]);
    for (std::size_t stage = 0; stage < model_.stages.size(); ++stage) {
      for (const auto& [species, columns] : needs_[stage]) {
        std::vector<Ref> terms;
        for (const int column : columns) terms.push_back(published_[column]);
        model_.stages[stage].publications.push_back({species, routine(terms), {columns.begin(), columns.end()}});
      }
    }
    model_.published_columns = published_.size();
  }

 private:
  /// Aggregates that one pass can serve: over the same agents, within the same radius, and none resting on another.
  struct Neighbourhood {
    int depth = 0;
    std::vector<int> of;
    bool self = false, nearest = false;
    Ref radius = 0, k = 0, filter = 0;

    friend auto operator<=>(const Neighbourhood&, const Neighbourhood&) = default;
  };
  struct Pass {
    Neighbourhood over;
    std::vector<Ref> aggregates;
  };

  Routine routine(std::span<const Ref> outputs, const ProgramOptions& options = {}) {
    return {build_program(graph_, outputs, options), model_.routines++};
  }

  std::vector<int> members(SpeciesSet set) const {
    if (set[any_stored]) set |= compiler_.stored;
    std::vector<int> species;
    for (int each = 0; std::cmp_less(each, model_.species.size()); ++each) {
      if (set[each]) species.push_back(each);
    }
    return species;
  }

  int publish(const Job& job, const std::vector<int>& species, Ref term) {
    const int column = place_in(published_, term);
    for (const int each : species) needs_[job.stage][each].insert(column);
    return column;
  }

  bool is_of_other_alone(Ref ref) const { return (graph_[ref].depends & ~depends::on_world) == depends::on_other; }

  Neighbourhood neighbourhood_of(const Term& aggregate, int depth) const {
    const Reduction& over = compiler_.reductions[aggregate.tag];
    return {depth, over.of, over.self, over.nearest, aggregate.args[1], aggregate.args[2], aggregate.args[3]};
  }

  /// An aggregate that rests on the pair of the one around it takes a scan for each such pair.
  void plan_inner_scans(const Job& job, std::span<const Ref> terms, ProgramOptions& options) {
    std::set<Ref> left(terms.begin(), terms.end());
    while (!left.empty()) {
      const Ref ref = left.extract(std::prev(left.end())).value();
      const Term& term = graph_[ref];
      if (options.is_input(ref)) continue;
      if (term.op != Op::aggregate) {
        left.insert(term.args.begin(), term.args.end());
        continue;
      }
      const Pass pass{neighbourhood_of(term, 0), {ref}};
      const Term& call = graph_[plan_scan(job, {&pass, 1}, options)];
      left.insert(call.args.begin(), call.args.end());
    }
  }

  Scan::Pairs plan_pairs(const Job& job, const Scan& scan, std::span<const Ref> terms, std::vector<Ref>& args) {
    ProgramOptions options;
    options.is_input = [&](Ref ref) {
      const Term& term = graph_[ref];
      if (term.op == Op::enclosing || (term.op == Op::sqrt && graph_[term.args[0]].op == Op::squared_distance))
        return true;
      return term.op != Op::constant && (!graph_.is_of_pair(ref) || is_of_other_alone(ref));
    };
    plan_inner_scans(job, terms, options);
    Scan::Pairs pairs{routine(terms, options)};
    for (const Program::Input& input : pairs.routine.program.inputs) {
      if (is_of_other_alone(input.ref)) {
        pairs.sources.emplace_back(Op::other, publish(job, scan.of, input.ref));
      } else if (input.op == Op::enclosing) {
        pairs.sources.emplace_back(Op::own, place_in(args, graph_[input.ref].args[0]));
      } else if (graph_.is_of_pair(input.ref)) {
        pairs.sources.emplace_back(input.op, input.tag);
      } else {
        pairs.sources.emplace_back(Op::own, place_in(args, input.ref));
      }
    }
    return pairs;
  }

  /// Whether a pass needs no program.
  bool has_plain_sums(const Pass& pass) const {
    std::size_t columns = 0;
    for (const Ref aggregate : pass.aggregates) {
      const Ref term = graph_[aggregate].args[0];
      columns += is_of_other_alone(term) ? 1 : 0;
      const bool simple = is_of_other_alone(term) || graph_[term].op == Op::offset || graph_.constant_value(term) == 1;
      if (!simple || compiler_.reductions[graph_[aggregate].tag].reduce != Scan::Reduce::sum) return false;
    }
    return !pass.over.nearest && columns <= Scan::most_summed_columns;
  }

  bool may_share_route(const Pass& a, const Pass& b) const {
    return a.over.depth == b.over.depth && a.over.of == b.over.of && a.over.self == b.over.self && has_plain_sums(a) &&
           has_plain_sums(b) && graph_.is_uniform(a.over.radius) && graph_.is_uniform(b.over.radius);
  }

  /// Of the aggregates from `first` on.
  Scan::Sums plan_sums(const Job& job, const Scan& scan, std::span<const Ref> aggregates, std::size_t first) {
    Scan::Sums sums;
    for (auto result = static_cast<int>(first); result < std::ssize(aggregates); ++result) {
      const Ref term = graph_[aggregates[result]].args[0];
      if (is_of_other_alone(term)) {
        sums.columns.emplace_back(result, publish(job, scan.of, term));
      } else {
        (graph_[term].op == Op::offset ? sums.offset[graph_[term].tag] : sums.count) = result;
      }
    }
    return sums;
  }

  /// The radius where the index can know it beforehand. Agents that do not search have a negative one.
  std::optional<Routine> plan_reach(Ref radius) {
    while (graph_[radius].op == Op::select && graph_.constant_value(graph_[radius].args[2]) == -1)
      radius = graph_[radius].args[1];
    for (const Ref ref : graph_.reachable({&radius, 1})) {
      if (graph_[ref].op == Op::call || graph_[ref].op == Op::aggregate) return {};
    }
    return routine({&radius, 1});
  }

  /// Of one pass, or of two that may share a route. Gives the call that runs it.
  Ref plan_scan(const Job& job, std::span<const Pass> passes, ProgramOptions& options) {
    const auto& [depth, of, self, nearest, radius, k, filter] = passes[0].over;
    Stage& stage = model_.stages[job.stage];
    Scan scan{of, self};
    std::vector<Ref> args = {radius, passes.size() == 2 ? passes[1].over.radius : k};
    for (int axis = 0; axis < model_.dimensions; ++axis) publish(job, of, published_[published::position + axis]);
    std::vector<Ref> aggregates;
    for (const Pass& pass : passes) {
      stage.searches.push_back({job.species, of, nearest ? std::nullopt : plan_reach(pass.over.radius), nearest});
      aggregates.insert(aggregates.end(), pass.aggregates.begin(), pass.aggregates.end());
      if (has_plain_sums(pass))
        scan.sums.push_back(plan_sums(job, scan, aggregates, aggregates.size() - pass.aggregates.size()));
    }
    if (nearest) {
      scan.tree = place_in(model_.trees, of);
      place_in(stage.trees, scan.tree);
      if (graph_.constant_value(filter) != 1) {
        scan.filter = plan_pairs(job, scan, {&filter, 1}, args);
        scan.filter->aggregates = {{Scan::Reduce::list, static_cast<int>(model_.lists++)}};
      }
    }
    if (scan.sums.empty()) {
      std::vector<Ref> terms;
      for (const Ref aggregate : aggregates) terms.push_back(graph_[aggregate].args[0]);
      scan.terms = plan_pairs(job, scan, terms, args);
      for (const Ref aggregate : aggregates) {
        const Reduction& reduction = compiler_.reductions[graph_[aggregate].tag];
        scan.terms.aggregates.push_back({reduction.reduce, reduction.list});
        if (reduction.reduce >= Scan::Reduce::best) publish(job, of, published_[published::id]);
      }
    }
    std::vector<Scalar> scalars;
    scalars.reserve(args.size());
    for (const Ref arg : args) scalars.push_back({&graph_, arg});
    const bool inner = graph_.is_of_pair(aggregates[0]);
    if (inner) scalars.push_back(compiler_.request(Service::own_handle, 0, 1)[0]);
    const auto results =
        compiler_.request(inner ? Service::inner_scan : Service::scan, model_.scans.size(), aggregates.size(), scalars);
    for (std::size_t index = 0; index < aggregates.size(); ++index)
      options.replaced[aggregates[index]] = results[index].ref;
    model_.scans.push_back(std::move(scan));
    return graph_[results[0].ref].args[0];
  }

  void plan_call(const Job& job, Request request) {
    if (request.kind == static_cast<int>(Service::fetch)) {
      publish(job, members(compiler_.fetches[request.index].second), compiler_.fetches[request.index].first);
    } else if (request.kind == static_cast<int>(Service::lookup)) {
      model_.stages[job.stage].directory = members(compiler_.stored);
    }
  }

  /// These checks come first, as the faults that others find may follow from theirs.
  void check_conditions(Job& job, Draft& draft) {
    if (compiler_.conditions.empty()) return;
    std::vector<Check> checks;
    const auto has_condition = [&](Ref ref) { return compiler_.conditions.contains(ref); };
    for (const auto& [ref, used] : demand_for(graph_, draft.outputs, has_condition)) {
      const auto& [range, formula] = compiler_.conditions.at(ref);
      checks.push_back({static_cast<int>(draft.outputs.size()), range, formula});
      draft.outputs.push_back(select(used, Scalar{&graph_, ref}, std::clamp(1.0, range.low, range.high)).ref);
    }
    job.checks.insert(job.checks.begin(), checks.begin(), checks.end());
  }

  void plan_job(Job& job, Draft& draft) {
    for (const auto& [column, value] : draft.stores) {
      if (!model_.kept[column] || same(value, compiler_.leaf(Op::own, column))) continue;
      job.stores.push_back({column, static_cast<int>(draft.outputs.size())});
      draft.outputs.push_back(value.ref);
    }
    check_conditions(job, draft);
    std::map<Neighbourhood, std::vector<Ref>> grouped;
    std::unordered_map<Ref, int> depths;
    for (const Ref ref : graph_.reachable(draft.outputs)) {
      const Term& term = graph_[ref];
      int depth = 0;
      for (const Ref arg : term.args) depth = std::max(depth, depths[arg]);
      depths[ref] = depth + (term.op == Op::aggregate ? 1 : 0);
      if (term.op == Op::aggregate) {
        if (!graph_.is_of_pair(ref)) grouped[neighbourhood_of(term, depth)].push_back(ref);
      } else if (term.op == Op::call) {
        plan_call(job, Request::from(term.tag));
      } else if (term.op == Op::global && compiler_.survey_of_slot.contains(term.tag)) {
        place_in(model_.stages[job.stage].surveys, compiler_.survey_of_slot[term.tag]);
      }
    }
    ProgramOptions options{.separate_outputs = !job.stores.empty()};
    std::vector<Pass> passes;
    passes.reserve(grouped.size());
    for (const auto& [over, aggregates] : grouped) passes.push_back({over, aggregates});
    for (std::span<const Pass> left = passes; !left.empty();) {
      const std::size_t together = left.size() > 1 && may_share_route(left[0], left[1]) ? 2 : 1;
      plan_scan(job, left.first(together), options);
      left = left.subspan(together);
    }
    job.routine = routine(draft.outputs, options);
  }

  Compiler& compiler_;
  Model& model_;
  Graph& graph_;
  std::vector<Ref> published_;
  /// For each stage, the columns that each species publishes.
  std::vector<std::map<int, std::set<int>>> needs_;
};

}  // namespace

void plan(Compiler& compiler) {
  Planner(compiler).plan_all();
  Model& model = compiler.model;
  model.settings.changes_with_time = std::ranges::any_of(model.jobs[model.settings.job].routine.program.globals,
                                                         [](const auto& read) { return read.second <= global::time; });
}

}  // namespace covey::detail
