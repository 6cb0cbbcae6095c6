#include <fmt/format.h>

#include <algorithm>

#include "compiler/behaviours.h"
#include "compiler/cells.h"
#include "compiler/expressions.h"
#include "compiler/links.h"
#include "compiler/names.h"
#include "compiler/passes.h"

namespace covey::detail {
namespace {

std::set<GlobalId> scheduled_parameters(const Symbols& symbols) {
  std::set<GlobalId> scheduled;
  for (const AtSpec& at : symbols.spec.schedule) {
    for (const Definition& each : at.set) {
      const Symbol symbol = symbols.resolve(each.name.text, {});
      if (symbol.kind == Symbol::Kind::parameter) scheduled.insert(global::of_parameter(symbol.index));
    }
  }
  return scheduled;
}

Typed number_or(Context& context, const FormulaPtr& formula, double otherwise,
                const Scope& scope = {.before_agents = true}) {
  return typed(formula ? lower_number(context, formula, scope) : context.build.number(otherwise));
}

void lower_settings(Context& context) {
  const Spec& spec = context.spec;
  IrBuilder& build = context.build;
  SettingsModel& settings = context.ir.model.settings;
  const Scope scope = world_shape_scope();
  const auto setting = [&](const Typed& value, const Range& range, const FormulaPtr& formula) {
    return build.output(settings.job, build.check(settings.job, value, range, formula));
  };
  const auto number = [&](const FormulaPtr& formula, double otherwise, const Range& range) {
    return setting(number_or(context, formula, otherwise, scope), range, formula);
  };
  constexpr Range side{1 / limits::coordinate, limits::coordinate, "more than zero, and at most 1e150"};
  for (std::size_t index = 0; index < spec.parameters.size(); ++index)
    build.check(settings.job, lower_parameter(context, index), range::number, spec.parameters[index].formula);
  settings.shape = spec.shape;
  settings.edges = spec.edges;
  settings.size = setting(typed(world_size(context)), side, spec.size);
  settings.size_origin = origin_of(spec.size);
  if (spec.grid) {
    const FormulaPtr& formula = spec.species[*spec.grid].grid;
    settings.cell_side = setting(typed(cell_side(context)), side, formula);
    settings.cell_side_origin = origin_of(formula);
  }
  settings.dt = setting(typed(time_step(context)), range::positive, spec.dt);
  settings.steps = number(spec.steps, 1000, {0, limits::steps, "from 0 to 1e12"});
  settings.max_agents = number(spec.max_agents, limits::default_agents, {0, limits::agents, "from 0 to 2e9"});
  for (const ObstacleSpec& obstacle : spec.obstacles) {
    SettingsModel::Solid solid{
        .kind = obstacle.kind, .opaque = obstacle.opaque, .last_point = origin_of(obstacle.points.back())};
    for (const FormulaPtr& point : obstacle.points)
      solid.points.push_back(setting(typed(lower_vector(context, point, scope)), range::coordinate, point));
    solid.radius = number(obstacle.radius, 0, {0, limits::coordinate, "zero or more, and at most 1e150"});
    settings.obstacles.push_back(std::move(solid));
  }
}

/// Adds the values of a parameter's `min`, `max`, `step` and `choices`, of those that it has.
void lower_control(Context& context, std::size_t index, WorldValues& values) {
  const ParameterSpec& written = context.spec.parameters[index];
  const Type type = context.symbols.schema.parameters[index].type;
  const auto add = [&](const Typed& value) { values.outputs.push_back(context.build.output(values.job, value)); };
  if (type == Type::list && (written.min || written.max || !written.choices.empty()))
    refuse(written.name.span, "a list has no slider or chooser. Remove 'min', 'max' and 'choices'.");
  for (const FormulaPtr& end : {written.min, written.max}) {
    if (end) add(number_or(context, end, 0));
  }
  if (written.step) {
    if (type != Type::number) {
      refuse(written.step->expr, fmt::format("'step' is for a number's slider, and '{}' is {}. Remove it.",
                                             written.name.text, described(type)));
    }
    add(context.build.check(values.job, number_or(context, written.step, 0), range::positive, written.step));
  }
  for (const FormulaPtr& choice : written.choices) {
    const Typed value = as_stored(context, lower(context, choice, {.before_agents = true}), type, choice->expr,
                                  fmt::format("the parameter '{}'", written.name.text));
    add(context.build.check(values.job, value, range::finite, choice));
  }
}

void lower_world_values(Context& context) {
  const Spec& spec = context.spec;
  IrBuilder& build = context.build;
  Model& model = context.ir.model;
  const auto new_values = [&](const char* label) { return WorldValues{build.new_job(label, Domain::world())}; };
  const auto add = [&](WorldValues& values, const Typed& value) {
    values.outputs.push_back(build.output(values.job, value));
  };
  const auto add_checked = [&](WorldValues& values, const Typed& value, const Range& range, const FormulaPtr& formula) {
    add(values, build.check(values.job, value, range, formula));
  };

  model.parameters = new_values("parameters");
  model.slider_ranges = new_values("sliders' ranges");
  for (std::size_t index = 0; index < spec.parameters.size(); ++index) {
    add(model.parameters, lower_parameter(context, index));
    lower_control(context, index, model.slider_ranges);
  }

  model.counts = new_values("starting counts");
  for (const SpeciesSpec& species : spec.species)
    add_checked(model.counts, number_or(context, species.count, 0), range::finite_not_negative, species.count);

  model.exact_seed = spec.exact_seed;
  model.seed = new_values("seed");
  add_checked(model.seed, number_or(context, spec.exact_seed ? nullptr : spec.seed, 1),
              {0, 0x1p53, "a whole number, zero or more"}, spec.seed);

  model.measures = new_values("measures");
  for (std::size_t index = 0; index < spec.measures.size(); ++index) {
    const Typed value = build.check_indices(model.measures.job, lower_measure(context, index));
    add(model.measures, value);
    model.measure_lists.push_back(value.list ? value.list->info : ListInfo{});
    model.measure_lists.back().name = spec.measures[index].name.text;
  }
  for (int kind = 0; kind < std::ssize(spec.links); ++kind)
    model.link_defaults.push_back(lower_link_defaults(context, kind));

  if (!spec.until) return;
  model.until = new_values("until");
  add_checked(*model.until, truth(lower_condition(context, spec.until, {})), range::number, spec.until);
}

/// `place` tells the turn's draws from those of other turns.
Turn lower_turn(Context& context, const TurnSpec& parts, std::string_view kind, std::size_t place) {
  Model& model = context.ir.model;
  Turn turn{.acting = context.build.new_perception(), .site = site_within(0, kind, place)};
  for (const PartSpec& part : parts) {
    const SpeciesSpec& species = context.spec.species[part.species];
    turn.random_order = species.random_order;
    turn.parts.push_back(model.parts.add(lower_part(context, part, turn.acting)));
    if (species.diets.empty() || !part.pass.empty()) continue;
    if (!turn.eating) turn.eating = turn.random_order ? turn.acting : context.build.new_perception();
    model.species[part.species].eating = lower_eating(context, part.species, *turn.eating);
  }
  if (turn.random_order) context.ir.in_random_order.insert(turn.acting);
  return turn;
}

Setup lower_setup(Context& context, const SetupSpec& written) {
  IrBuilder& build = context.build;
  Setup setup{lower_turn(context, written.turn, "setup", context.ir.model.setup.size()),
              {build.new_job("end of a setup", Domain::world())},
              written.span};
  const auto add = [&](const Typed& value, const Range& range, const FormulaPtr& formula) {
    setup.ends.outputs.push_back(build.output(setup.ends.job, build.check(setup.ends.job, value, range, formula)));
  };
  context.ends_setup = true;
  add(truth(lower_condition(context, written.until, {})), range::number, written.until);
  context.ends_setup = false;
  add(number_or(context, written.at_most, limits::default_passes), {1, limits::passes, "from 1 to 1e7"},
      written.at_most);
  return setup;
}

/// In tables, the items of a list have names of their own.
void check_item_names(const Spec& spec, const Model& model) {
  const auto check = [](const ListInfo& list, const std::vector<Definition>& others) {
    for (const auto& [name, formula] : others) {
      if (!Schema::item_named(list, name.text)) continue;
      refuse(name.span,
             fmt::format("in tables, '{}' is an item of the list '{}'. Give this another name.", name.text, list.name));
    }
  };
  for (const ListInfo& list : model.measure_lists) check(list, spec.measures);
  for (const Schema::Variable& variable : model.schema.variables) {
    for (std::size_t species = 0; variable.type == Type::list && species < spec.species.size(); ++species)
      check(variable.list, spec.species[species].start.vars);
  }
}

void note_length_parameters(Context& context) {
  std::vector<Guarded> lengths;
  for (const Ref length : context.lengths) lengths.push_back({length, context.ir.everywhere});
  const std::set<GlobalId> read = context.ir.globals_read_by(lengths);
  for (std::size_t index = 0; index < context.spec.parameters.size(); ++index) {
    if (read.contains(global::of_parameter(index))) context.ir.model.length_parameters.push_back(index);
  }
}

/// A hearer that reads `event.sender` looks the sender up by id.
void note_stored_senders(Ir& ir) {
  for (const Part& part : ir.model.parts) {
    for (const Action& action : part.act.actions) {
      const auto* const send = std::get_if<action::Send>(&action.what);
      if (send != nullptr && ir.model.schema.events[send->event].read) ir.stored.set(part.species);
    }
  }
}

}  // namespace

Context::Context(const Symbols& bound, Ir& made)
    : symbols(bound),
      spec(bound.spec),
      dimensions(bound.schema.dimensions),
      has_random_order(std::ranges::any_of(spec.species, &SpeciesSpec::random_order)),
      ir(made),
      build(made, scheduled_parameters(bound), !spec.setup.empty()),
      needs(bound, expansion) {}

Ir lower(const Symbols& symbols) {
  const Spec& spec = symbols.spec;
  Ir ir{{.schema = symbols.schema}};
  Context context(symbols, ir);
  Model& model = ir.model;

  lower_settings(context);
  for (const SpeciesSpec& species : spec.species) {
    const auto count = species.count ? std::optional(species.count->expr.span) : std::nullopt;
    model.species.push_back({count, lower_start(context, static_cast<int>(model.species.size()), {})});
  }
  lower_world_values(context);
  for (const SetupSpec& setup : spec.setup) model.setup.push_back(lower_setup(context, setup));
  for (const TurnSpec& turn : spec.turns) model.turns.push_back(lower_turn(context, turn, "turn", model.turns.size()));
  for (const AtSpec& at : spec.schedule) model.schedule.push_back(lower_schedule_entry(context, at));

  for (int species = 0; species < model.schema.species_count(); ++species)
    model.species[species].looking = lower_looks(context, species);

  // A formula that is only shown earns no warning, and does not count as reading its names.
  Remarks of_run = ir.remarks;
  for (int species = 0; species < model.schema.species_count(); ++species)
    model.species[species].inspecting = lower_inspecting(context, species);
  ir.remarks = std::move(of_run);

  note_stored_senders(ir);
  note_length_parameters(context);
  check_item_names(spec, model);
  return ir;
}

}  // namespace covey::detail
