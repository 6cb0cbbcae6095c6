#include <algorithm>

#include "model/parts.h"

namespace covey::detail {
namespace {

Scope fixed_scope() { return {.before_agents = true, .draws_once = true}; }

Values values_of(Compiler& compiler, const std::vector<Typed>& values) {
  Values made{compiler.new_job(-1, compiler.new_stage())};
  for (const Typed& value : values) made.outputs.push_back(compiler.output(made.job, value));
  return made;
}

Typed fixed_number(Compiler& compiler, const FormulaPtr& formula, double otherwise) {
  return typed(formula ? compiler.lower_number(formula, fixed_scope()) : compiler.number(otherwise));
}

/// Lowers the parameters on which the obstacles rest before any other use can, as each is lowered only once.
void shape_world(Compiler& compiler) {
  compiler.shaping_world = true;
  for (const ObstacleSpec& obstacle : compiler.spec.obstacles) {
    compiler.world_size();
    for (const FormulaPtr& point : obstacle.points) compiler.lower(point, fixed_scope());
    fixed_number(compiler, obstacle.radius, 0);
  }
  compiler.shaping_world = false;
}

void compile_settings(Compiler& compiler) {
  const Spec& spec = compiler.spec;
  SettingsPlan& plan = compiler.model.settings;
  const auto setting = [&](const Typed& value, const Range& range, const FormulaPtr& formula) {
    compiler.check(plan.job, value, range, formula, compiler.number(1));
    return compiler.output(plan.job, value);
  };
  constexpr Range side{1 / limits::coordinate, limits::coordinate, "more than zero, and at most 1e150"};
  constexpr Range coordinate{-limits::coordinate, limits::coordinate, "from -1e150 to 1e150"};
  shape_world(compiler);
  for (std::size_t index = 0; index < spec.parameters.size(); ++index) {
    compiler.check(plan.job, compiler.parameter(index), range::number, spec.parameters[index].formula,
                   compiler.number(1));
  }
  compiler.shaping_world = true;
  plan.size = setting(typed(compiler.world_size()), side, spec.size);
  plan.dt = setting(typed(compiler.dt()), range::positive, spec.dt);
  plan.steps = setting(fixed_number(compiler, spec.steps, 1000), {0, limits::steps, "from 0 to 1e12"}, spec.steps);
  plan.max_agents = setting(fixed_number(compiler, spec.max_agents, limits::default_agents),
                            {0, limits::agents, "from 0 to 2e9"}, spec.max_agents);
  for (const ObstacleSpec& obstacle : spec.obstacles) {
    SettingsPlan::Solid solid;
    for (const FormulaPtr& point : obstacle.points) {
      solid.points.push_back(setting(typed(compiler.lower_vector(point, fixed_scope())), coordinate, point));
    }
    solid.radius = setting(fixed_number(compiler, obstacle.radius, 0),
                           {0, limits::coordinate, "zero or more, and at most 1e150"}, obstacle.radius);
    plan.obstacles.push_back(std::move(solid));
  }
  compiler.shaping_world = false;
}

void compile_world_values(Compiler& compiler) {
  const Spec& spec = compiler.spec;
  Model& model = compiler.model;
  std::vector<Typed> parameters;
  std::vector<Typed> ranges;
  for (const ParameterSpec& parameter : spec.parameters) {
    parameters.push_back(compiler.parameter(parameters.size()));
    ranges.push_back(fixed_number(compiler, parameter.min, 0));
    ranges.push_back(fixed_number(compiler, parameter.max, 0));
  }
  model.parameters = values_of(compiler, parameters);
  model.slider_ranges = values_of(compiler, ranges);

  model.counts = values_of(compiler, {});
  for (const SpeciesSpec& species : spec.species) {
    const Typed count = fixed_number(compiler, species.count, 0);
    compiler.check(model.counts.job, count, range::finite_not_negative, species.count, compiler.number(1));
    model.counts.outputs.push_back(compiler.output(model.counts.job, count));
  }

  const Typed seed = fixed_number(compiler, spec.exact_seed ? nullptr : spec.seed, 1);
  model.seed = values_of(compiler, {seed});
  compiler.check(model.seed.job, seed, {0, 0x1p53, "a whole number, zero or more"}, spec.seed, compiler.number(1));

  std::vector<Typed> measures;
  while (measures.size() < spec.measures.size()) measures.push_back(compiler.measure(measures.size()));
  model.measures = values_of(compiler, measures);

  if (!spec.until) return;
  const Typed until = truth(compiler.lower_condition(spec.until, {}));
  model.until = values_of(compiler, {until});
  compiler.check(model.until.job, until, range::number, spec.until, compiler.number(1));
}

void compile_turn(Compiler& compiler, const std::vector<int>& species) {
  Model::Turn turn{species, compiler.new_stage()};
  for (const int each : species) {
    compile_acting(compiler, each, turn.act_stage);
    if (compiler.spec.species[each].diets.empty()) continue;
    if (turn.eat_stage < 0) turn.eat_stage = compiler.new_stage();
    compile_eating(compiler, each, turn.eat_stage);
  }
  compiler.model.turns.push_back(std::move(turn));
}

}  // namespace

void compile(Model& model) {
  check_names(model.spec);
  Compiler compiler(model);
  const int species_count = static_cast<int>(model.spec.species.size());
  compile_settings(compiler);
  for (int species = 0; species < species_count; ++species) {
    SpeciesPlan& plan = model.species[species];
    plan.start = compile_start(compiler, species, {});
    for (const Definition& variable : model.spec.species[species].start.vars) {
      plan.variables.push_back(static_cast<int>(model.find_variable(variable.name.text) - model.variables.data()));
    }
  }
  compile_world_values(compiler);
  for (const std::vector<int>& turn : model.spec.turns) compile_turn(compiler, turn);
  compile_schedule(compiler);
  compiler.only_showing = true;
  for (int species = 0; species < species_count; ++species) compile_inspection(compiler, species);
  compiler.only_showing = false;
  for (int species = 0; species < species_count; ++species) {
    for (const Action& action : model.species[species].act.actions) {
      if (action.kind == Action::Kind::send && model.events[action.subject].read) compiler.stored.set(species);
    }
  }
  plan(compiler);
  describe(compiler);
  warn_of_idle_parts(compiler);
}

}  // namespace covey::detail
