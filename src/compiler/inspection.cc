#include <algorithm>

#include "compiler/aggregates.h"
#include "compiler/behaviours.h"
#include "compiler/cells.h"
#include "compiler/expressions.h"
#include "compiler/names.h"

namespace covey::detail {
namespace {

/// The values that a term has in each branch of its conditions, so that a calm and an alarmed speed are both shown.
std::vector<Ref> branches(Graph& graph, Ref ref, int depth) {
  const Term& term = graph[ref];
  if (depth == 0 || graph.is_uniform(ref)) return {ref};
  if (term.op != Op::select && term.op != Op::multiply && term.op != Op::add) return {ref};
  const std::size_t first = term.op == Op::select ? 1 : 0;
  std::vector<Ref> left = branches(graph, term.args[first], depth - 1);
  const std::vector<Ref> right = branches(graph, term.args[first + 1], depth - 1);
  if (term.op == Op::select) {
    left.insert(left.end(), right.begin(), right.end());
    // Only a choice among settings is worth showing; another may guard against a value that cannot be computed.
    return std::ranges::all_of(left, [&](Ref each) { return graph.is_uniform(each); }) ? left : std::vector{ref};
  }
  if (left.size() > 1 && right.size() > 1) return {ref};
  std::vector<Ref> values;
  for (const Ref a : left) {
    for (const Ref b : right) values.push_back(graph.add(term.op, {a, b}));
  }
  return values;
}

void lower_traits(Context& context, const Scope& scope, Inspecting& inspecting) {
  const SpeciesSpec& species = context.spec.species[scope.agent->species];
  inspecting.traits_job = context.build.new_job(species.name.text + ": traits", Domain::of(scope.agent->species));
  const std::size_t prefix = ("species." + species.name.text + ".").size();
  std::set<const Formula*> shown;
  const auto show = [&](const FormulaPtr& formula, std::optional<Scalar> value = {}) {
    if (!formula || !shown.insert(formula.get()).second) return;
    std::vector<OutputId> outputs;
    for (const Ref ref : branches(context.ir.graph, (value ? *value : lower_number(context, formula, scope)).ref, 4)) {
      outputs.push_back(context.build.output(inspecting.traits_job, context.build.term(ref)));
    }
    inspecting.traits.emplace_back(Setting{formula->key.substr(prefix), formula->text}, std::move(outputs));
  };
  const auto show_move = [&](const MoveSpec& move) {
    for (const FormulaPtr& formula :
         {move.speed, move.min_speed, move.max_speed, move.max_turn_degrees, move.max_speed_change})
      show(formula);
  };
  show(species.start.speed, context.build.column(Op::own, column::speed));
  show_move(species.move);
  for (const StateSpec& state : species.states) show_move(state.move);
  for (const SenseSpec& sense : species.senses) show(sense.cells ? sense.cells : sense.radius);
  for (const DietSpec& diet : species.diets) show(diet.prey.cells ? diet.prey.cells : diet.prey.radius);
}

}  // namespace

Inspecting lower_inspecting(Context& context, int species) {
  const SpeciesSpec& written = context.spec.species[species];
  const JobId job = context.build.new_job(written.name.text + ": inspection", Domain::of(species));
  Inspecting inspecting{job};
  AgentValues agent{species};
  const Scope scope{.agent = &agent};
  for (const SenseSpec& each : written.senses) {
    const Sense& sense = lower_sense(context, species, each);
    const Scalar radius = sense.pattern ? (sense.radius + 0.5) * cell_side(context) : sense.radius;
    inspecting.senses.push_back({sense.name, context.build.output(job, typed(radius)),
                                 context.build.output(job, typed(sense.view_degrees)),
                                 list_with_walls(context, job, sense), sense.neighbour.finding});
  }
  Neighbour any = any_neighbour(context, {species});
  any.is_of_any_sense = true;
  for (const Definition& let : written.lets) {
    if (context.needs.of(let.formula->expr, scope.for_analysis()).event) continue;
    const Typed value = lower_let(context, let, {.agent = &agent, .other = &any});
    const auto of_pair = [&](Scalar part) { return part.graph != nullptr && context.ir.graph.is_of_pair(part.ref); };
    if (std::ranges::any_of(value.parts.parts, of_pair)) continue;
    const Output output = context.build.output(job, value);
    if (value.type == Type::list) {
      inspecting.list_lets.emplace_back(value.list->info, output.first).first.name = let.name.text;
    } else {
      inspecting.lets.emplace_back(let.name.text, output);
    }
  }
  lower_traits(context, scope, inspecting);
  return inspecting;
}

}  // namespace covey::detail
