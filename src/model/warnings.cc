#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "model/parts.h"

// What is allowed, but probably a slip.
namespace covey::detail {
namespace {

bool is_override(const SourceSpan& place) { return place.source && place.source->is_override(); }

/// Of a name that an override has made. Its `siblings` are those that the override may have meant.
template <class Named>
void warn_of_override(Compiler& compiler, const Name& name, std::string cause, const std::vector<Named>& siblings) {
  const std::string& text = name.span.source->text;
  const std::string key = text.substr(0, text.find('='));
  auto& unread = compiler.model.unread_overrides;
  if (std::ranges::any_of(unread, [&](const auto& each) { return each.first == key; })) return;
  std::vector<std::string> known;
  for (const Named& sibling : siblings) {
    if (sibling.name.text != name.text) known.push_back(sibling.name.text);
  }
  cause += hint_among(name.text, known);
  compiler.warn({.span = name.span}, cause);
  unread.emplace_back(key, cause);
}

void warn_of_states(Compiler& compiler) {
  const Model& model = compiler.model;
  std::set<int> entered;
  const auto enter = [&](const auto& again, int species, const Expr& expr) -> void {
    if (expr.kind == Expr::Kind::name) {
      entered.insert(compiler.state_number(species, {expr.text}));
    } else {
      again(again, species, expr.args[0]);
      again(again, species, expr.args[2]);
    }
  };
  const auto enter_by = [&](int species, const AgentSpec& keys) {
    if (keys.state) enter(enter, species, keys.state->expr);
  };
  for (const AtSpec& at : model.spec.schedule) {
    for (const auto* edits : {&at.add, &at.change}) {
      for (const EditSpec& edit : *edits) {
        for (const int species : edit.species) enter_by(species, edit.agent);
      }
    }
  }
  for (int index = 0; std::cmp_less(index, model.species.size()); ++index) {
    const SpeciesSpec& species = model.spec.species[index];
    if (!species.start.state && !species.states.empty()) entered.insert(model.species[index].first_state);
    enter_by(index, species.start);
    for (const Transition& arrow : model.species_info[index].transitions)
      entered.insert(compiler.state_number(index, {arrow.to}));
    for (const RuleSpec& rule : species.rules) {
      for (const SpawnSpec& spawn : rule.spawn) enter_by(spawn.species, spawn.agent);
    }
  }
  for (int index = 0; std::cmp_less(index, model.species.size()); ++index) {
    const SpeciesSpec& species = model.spec.species[index];
    for (const StateSpec& state : species.states) {
      if (entered.contains(compiler.state_number(index, state.name))) continue;
      const std::string cause =
          fmt::format("nothing makes a {} enter the state '{}'.", species.name.text, state.name.text);
      if (is_override(state.name.span)) {
        warn_of_override(compiler, state.name, cause, species.states);
      } else {
        compiler.warn({.span = state.name.span},
                      fmt::format("{} Add a rule with goto = \"{}\".", cause, state.name.text));
      }
    }
  }
}

void warn_of_events(Compiler& compiler) {
  const Model& model = compiler.model;
  std::vector<std::string> sent;
  std::vector<std::string> heard;
  for (const SpeciesSpec& species : model.spec.species) {
    for (const RuleSpec& rule : species.rules) {
      if (rule.event) heard.push_back(rule.event->text);
      for (const SendSpec& send : rule.send) sent.push_back(send.event.text);
    }
  }
  const auto has = [](const std::vector<std::string>& names, const Name& name) {
    return std::ranges::count(names, name.text) > 0;
  };
  for (const SpeciesSpec& species : model.spec.species) {
    std::vector<std::string> audible = sent;
    for (auto rule = species.rules.begin(); rule != species.rules.end(); ++rule) {
      if (rule->event && !has(audible, *rule->event)) {
        compiler.warn({.span = rule->event->span},
                      fmt::format("nothing sends the event '{}', and no rule above raises it.{}", rule->event->text,
                                  did_you_mean(rule->event->text, audible)));
      }
      for (const Name& name : rule->raise) {
        audible.push_back(name.text);
        if (std::any_of(rule + 1, species.rules.end(),
                        [&](const RuleSpec& below) { return below.event && below.event->text == name.text; }))
          continue;
        compiler.warn({.span = name.span}, fmt::format("no rule below this one hears the event '{}'.{}", name.text,
                                                       has(heard, name) ? "" : did_you_mean(name.text, heard)));
      }
      for (const SendSpec& send : rule->send) {
        if (has(heard, send.event)) continue;
        compiler.warn({.span = send.event.span}, fmt::format("nothing hears the event '{}'.{}", send.event.text,
                                                             did_you_mean(send.event.text, heard)));
      }
    }
  }
}

/// `names_of(species)` gives a species' senses, `let`s or variables. Through `like`, several species may have one name.
template <class Names>
void warn_of_unread(Compiler& compiler, std::string_view kind, const Names& names_of) {
  const std::vector<SpeciesSpec>& species = compiler.spec.species;
  std::set<std::pair<const Source*, std::string>> read;
  for (int index = 0; index < std::ssize(species); ++index) {
    for (const auto& each : names_of(species[index])) {
      if (compiler.read_names.contains({index, each.name.text}))
        read.emplace(each.name.span.source.get(), each.name.text);
    }
  }
  for (const SpeciesSpec& one : species) {
    for (const auto& each : names_of(one)) {
      if (!is_override(each.name.span) || read.contains({each.name.span.source.get(), each.name.text})) continue;
      warn_of_override(compiler, each.name,
                       fmt::format("this makes a {} '{}', which nothing reads.", kind, each.name.text), names_of(one));
    }
  }
}

void warn_of_unread_overrides(Compiler& compiler) {
  warn_of_unread(compiler, "sense", std::mem_fn(&SpeciesSpec::senses));
  warn_of_unread(compiler, "let", std::mem_fn(&SpeciesSpec::lets));
  warn_of_unread(
      compiler, "variable", [](const SpeciesSpec& species) -> const auto& { return species.start.vars; });
  for (const FunctionSpec& function : compiler.spec.functions) {
    if (!is_override(function.name.span) || compiler.read_names.contains({-1, function.name.text + "()"})) continue;
    warn_of_override(compiler, function.name,
                     fmt::format("this makes a function '{}', which nothing calls.", function.name.text),
                     compiler.spec.functions);
  }
}

/// The globals that anything reads once the first agents are there.
std::set<std::size_t> globals_read_later(Compiler& compiler) {
  const Model& model = compiler.model;
  std::set<int> idle = {model.parameters.job, model.slider_ranges.job, model.counts.job, model.seed.job,
                        model.settings.job};
  for (const SpeciesPlan& species : model.species)
    idle.insert({species.start.place, species.start.fill, species.inspection, species.traits});
  for (const SpeciesSpec& species : model.spec.species) {
    for (const RuleSpec& rule : species.rules) {
      for (const SpawnSpec& spawn : rule.spawn) idle.erase(model.species[spawn.species].start.fill);
    }
  }
  std::vector<Ref> roots;
  for (int job = 0; job < std::ssize(model.jobs); ++job) {
    if (!idle.contains(job)) std::ranges::copy(compiler.drafts[job].outputs, std::back_inserter(roots));
  }
  // The settings check every parameter, which is no use of it.
  std::vector<Ref> settings = compiler.drafts[model.settings.job].outputs;
  for (const Check& check : model.jobs[model.settings.job].checks) settings[check.output] = compiler.number(0).ref;
  roots.insert(roots.end(), settings.begin(), settings.end());
  return compiler.globals_read_by(roots);
}

void warn_of_idle_changes(Compiler& compiler) {
  const Model& model = compiler.model;
  if (model.schedule.empty()) return;
  const std::set<std::size_t> read = globals_read_later(compiler);
  for (std::size_t entry = 0; entry < model.schedule.size(); ++entry) {
    for (std::size_t index = 0; index < model.schedule[entry].set.size(); ++index) {
      if (read.contains(model.parameter_slots[model.schedule[entry].set[index].first])) continue;
      const Name& name = model.spec.schedule[entry].set[index].name;
      compiler.warn({.span = name.span},
                    fmt::format("nothing reads '{}' after the start, so setting it changes nothing. To change the "
                                "agents, use add, remove or change.",
                                name.text));
    }
  }
}

void warn_of_chance_per_step(Compiler& compiler) {
  const FormulaPtr& dt = compiler.spec.dt;
  if (!dt || !is_override(dt->expr.span) || compiler.reads_dt || !compiler.draws_each_step) return;
  compiler.warn(
      dt->expr,
      "this model draws its chance once in each step, and no formula uses dt. So another dt makes another model, "
      "and not the same one in finer steps.");
}

}  // namespace

void Compiler::warn(const Expr& at, const std::string& cause) {
  constexpr std::size_t most = 100;
  if (only_showing || model.warnings.size() == most) return;
  // A formula may be lowered many times.
  if (!warned_.emplace(at.span.source.get(), at.span.line, at.span.column, at.begin, cause).second) return;
  model.warnings.emplace_back(InputError(at.locate(), "warning: " + cause).what());
}

void Compiler::warn_unless_probability(Scalar value, const Expr& at) {
  const double chance = known(value).value_or(0);
  if (!(chance < 0 || chance > 1)) return;
  warn(at,
       fmt::format("a chance is from 0 to 1, and this is {}, so it {}.{}", number_text(chance),
                   chance < 0 ? "never comes up" : "always comes up",
                   chance > 1 && chance <= 100 ? fmt::format(" For {0:g}%, write {1:g}.", chance, chance / 100) : ""));
}

void Compiler::note_read(int species, const std::string& name) {
  if (!only_showing) read_names.emplace(species, name);
}

void warn_of_idle_parts(Compiler& compiler) {
  warn_of_unread_overrides(compiler);
  warn_of_states(compiler);
  warn_of_events(compiler);
  warn_of_idle_changes(compiler);
  warn_of_chance_per_step(compiler);
}

}  // namespace covey::detail
