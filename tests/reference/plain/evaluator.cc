#include "evaluator.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cells.h"
#include "links.h"

namespace covey::plain {
namespace {

template <class List>
const typename List::value_type* entry_named(const List& list, std::string_view name) {
  const auto found = std::ranges::find_if(list, [&](const auto& entry) { return entry.name.text == name; });
  return found == list.end() ? nullptr : &*found;
}

Value combined(const World& world, const Value& a, const std::string& sign, const Value& b) {
  const Type type = a.type == Type::vector || b.type == Type::vector ? Type::vector : Type::number;
  if (sign == "+") return {type, a.vector + b.vector};
  if (sign == "-") return {type, a.vector - b.vector};
  if (sign == "*") return {type, b.type == Type::vector ? b.vector * a.number() : a.vector * b.number()};
  if (sign == "/") return type == Type::vector ? Value(world.blurred(a.vector / b.number())) : a.number() / b.number();
  if (sign == "**") return world.blurred(std::pow(a.number(), b.number()));
  const double rest = std::fmod(a.number(), b.number());
  const double remainder = rest != 0 && (rest < 0) != (b.number() < 0) ? rest + b.number() : rest;
  return sign == "%" ? remainder : std::round((a.number() - remainder) / b.number()) + 0.0;
}

bool is_name(const Expr& expr, std::string_view name) { return expr.kind == Expr::Kind::name && expr.text == name; }

bool compared(const World& world, const Value& a, const std::string& sign, const Value& b) {
  if (sign == "==" || sign == "!=") return are_equal(a, b, world.geometry.dimensions()) == (sign == "==");
  return a.number() == b.number() ? sign.size() == 2 : (a.number() < b.number()) == (sign[0] == '<');
}

}  // namespace

double World::blurred(double value, double scale) const {
  if (blur == 0 || !std::isfinite(scale)) return value;
  return value + blur * scale * (static_cast<double>(blur_source() % 2001) - 1000) / 1000;
}

Vec World::blurred(Vec value, double scale) const {
  for (int axis = 0; axis < geometry.dimensions(); ++axis) value[axis] = blurred(value[axis], scale);
  return value;
}

const Agent* Moment::find(Id id) const {
  const auto found = agents.find(id);
  return found == agents.end() ? nullptr : &found->second;
}

Vec Moment::offset(const Agent& from, const Agent& to) const {
  return offset_between(from.position, to.position, world.geometry.period());
}

Value Evaluator::operator()(const FormulaPtr& formula) const {
  KnownLists known;
  return Evaluator{.moment = moment,
                   .self = self,
                   .other = other,
                   .heard = heard,
                   .site = formula->site,
                   .drawn_for = drawn_for,
                   .draws_once = draws_once,
                   .link = link,
                   .known_lists = known_lists != nullptr ? known_lists : &known}
      .value(formula->expr);
}

Value Evaluator::once(const FormulaPtr& formula) const {
  return defined(formula, {.moment = moment, .draws_once = true});
}

Value Evaluator::defined(const FormulaPtr& formula, Evaluator there) const {
  if (known_lists == nullptr) return there(formula);
  const std::tuple key(formula.get(), there.self, there.other);
  if (const auto known = known_lists->find(key); known != known_lists->end()) return known->second;
  there.known_lists = known_lists;
  Value result = there(formula);
  if (result.items) known_lists->emplace(key, result);
  return result;
}

Evaluator Evaluator::meeting(const Agent& neighbour, const detail::SenseSpec* sense) const {
  Evaluator pair = *this;
  pair.self = moment.find(self->id);
  pair.other = &neighbour;
  pair.drawn_for = neighbour.id;
  if (sense != nullptr && is_by_links(sense->among)) pair.link = link_followed(moment, *sense, *self, neighbour);
  for (Pass& pass : pair.loops) pass.gave_other = false;
  return pair;
}

Evaluator Evaluator::at_outset() const {
  const Moment& outset = world().outset != nullptr ? *world().outset : moment;
  Evaluator then{outset, self, other, heard, function, call, caller, site, nobody, in_argument};
  then.known_lists = known_lists;
  std::ranges::remove_copy_if(loops, std::back_inserter(then.loops), &Pass::over_sense);
  return then;
}

const Agent* Evaluator::find(Id id) const {
  return is_wall(id) ? &moment.walls_around(*self).at(id - first_wall) : moment.find(id);
}

std::optional<Vec> Evaluator::place_of(const Value& value) const {
  if (value.type != Type::agent) return value.vector;
  const Agent* agent = self != nullptr && id_in(value) == self->id ? self : find(id_in(value));
  return agent != nullptr ? std::optional(agent->position) : std::nullopt;
}

const detail::SenseSpec* Evaluator::sense_named(std::string_view name) const {
  return self != nullptr ? entry_named(species().senses, name) : nullptr;
}

int Evaluator::species_named(std::string_view name) const {
  const auto* found = entry_named(world().spec->species, name);
  return found != nullptr ? static_cast<int>(found - world().spec->species.data()) : -1;
}

Value Evaluator::value(const Expr& expr) const {
  if (--world().budget < 0) throw TooCostly();
  const auto part = [&](std::size_t i) { return value(expr.args[i]); };
  const auto is_true = [&](const Expr& operand) { return value(operand).number() != 0; };
  const auto living = [&](const Value& of) {
    return of.type == Type::agent && find(id_in(of)) == nullptr ? agent_value(nobody) : of;
  };
  switch (expr.kind) {
    case Expr::Kind::number:
      return expr.value;
    case Expr::Kind::truth:
      return truth(expr.value != 0);
    case Expr::Kind::name:
      return named(expr.text);
    case Expr::Kind::call:
      return called(expr);
    case Expr::Kind::field:
      if (is_name(expr.args[0], "event")) return expr.text == "value" ? heard->value : agent_value(heard->sender);
      if (is_name(expr.args[0], "self")) return field(self, expr.text);
      if (is_name(expr.args[0], "link") && link != nullptr) {
        ++world().reached["variable of a link"];
        if (in_argument) ++moment.pairs_in_arguments;
        return link->at(expr.text);
      }
      if (const Value whole = part(0); whole.type == Type::agent) {
        return field(find(id_in(whole)), expr.text);
      } else {
        return whole.vector[expr.text[0] - 'x'];
      }
    case Expr::Kind::vector: {
      Items items;
      for (const Expr& item : expr.args) items.push_back(value(item));
      return list_of(std::move(items), dimensions());
    }
    case Expr::Kind::item: {
      const Value list = part(0);
      const double index = part(1).number();
      Value item = item_at(list, index, dimensions());
      if (index < 0) ++world().reached["negative index"];
      if (item.type == Type::agent && id_in(item) != nobody) ++world().reached["agent in a list"];
      if (item.type == Type::vector || item.items)
        ++world().reached[item.items ? "list in a list" : "vector in a list"];
      return item;
    }
    case Expr::Kind::comprehension:
      return comprehension(expr);
    case Expr::Kind::loop_variable:
      return std::ranges::find(loops.rbegin(), loops.rend(), expr.text, &Pass::variable)->value;
    case Expr::Kind::generator:
      break;
    case Expr::Kind::unary:
      return expr.text == "not" ? truth(!is_true(expr.args[0])) : combined(world(), 0, expr.text, part(0));
    case Expr::Kind::arithmetic: {
      Value result = part(0);
      for (std::size_t i = 1; i < expr.args.size(); ++i)
        result = combined(world(), result, expr.operators[i - 1], part(i));
      return result;
    }
    case Expr::Kind::comparison:
      for (std::size_t i = 1; i < expr.args.size(); ++i) {
        if (!compared(world(), living(part(i - 1)), expr.operators[i - 1], living(part(i)))) return truth(false);
      }
      return truth(true);
    case Expr::Kind::logic:
      return truth(expr.text == "and" ? std::ranges::all_of(expr.args, is_true)
                                      : std::ranges::any_of(expr.args, is_true));
    case Expr::Kind::conditional:
      return part(is_true(expr.args[1]) ? 0 : 2);
  }
  return {};
}

const std::string& Evaluator::name_in(const Expr& argument) const {
  static const std::string none;
  if (argument.kind != Expr::Kind::name) return none;
  for (std::size_t i = 0; function != nullptr && i < function->arguments.size(); ++i) {
    if (function->arguments[i] == argument.text) return caller->name_in(call->args[i]);
  }
  return argument.text;
}

Value Evaluator::named(const std::string& name) const {
  for (std::size_t i = 0; function != nullptr && i < function->arguments.size(); ++i) {
    if (function->arguments[i] != name) continue;
    Evaluator there = *caller;
    there.self = self;
    there.in_argument = true;
    if (there.other == nullptr) there.other = other, there.link = link;
    Value argument = there.value(call->args[i]);
    if (argument.items) ++world().reached["list as an argument"];
    return argument;
  }
  const World& w = world();
  if (const auto set = w.parameters.find(name); set != w.parameters.end()) return set->second;
  if (const auto* parameter = entry_named(w.spec->parameters, name)) return once(parameter->formula);
  if (const auto* measure = entry_named(w.spec->measures, name))
    return defined(measure->formula, Evaluator{moment}.at_outset());
  if (name == "pi") return std::numbers::pi;
  if (name == "inf") return std::numeric_limits<double>::infinity();
  if (name == "dt") return w.dt;
  if (name == "step") return static_cast<double>(w.step);
  if (name == "time") return time_of(w.time);
  if (name == "center") return w.geometry.center();
  if (name == "nobody") return agent_value(nobody);
  if (name == "self") return agent_value(self->id);
  if (in_argument && (name == "other" || name == "offset" || name == "distance" || name == "toward"))
    ++moment.pairs_in_arguments;
  if (name == "other") return agent_value(other->id);
  if (name == "offset") return moment.offset(*self, *other);
  if (name == "distance") return length(moment.offset(*self, *other));
  if (name == "toward") {
    const Vec way = moment.offset(*self, *other);
    return way != Vec{} ? w.blurred(unit(way)) : Vec{self->id == other->id ? 0.0 : self->id < other->id ? 1.0 : -1.0};
  }
  if (const auto* let = self != nullptr ? entry_named(species().lets, name) : nullptr)
    return defined(let->formula, {.moment = moment, .self = self, .other = other, .heard = heard, .link = link});
  if (name == "world_size" && !w.variable_types.contains(name)) return w.geometry.size;
  if (name == "settled" && self == nullptr) return truth(w.settled);
  return field(self, name);
}

Value Evaluator::field(const Agent* agent, const std::string& name) const {
  static const Agent blank{.id = 0};
  const Agent& of = agent != nullptr ? *agent : blank;
  if (const auto own = of.vars.find(name); own != of.vars.end()) return own->second;
  if (name == "id") return static_cast<double>(of.id);
  if (name == "position") return of.position;
  if (name == "heading") return of.heading;
  if (name == "speed") return of.speed;
  if (name == "velocity") return of.heading * of.speed;
  if (name == "size") return of.size;
  if (name == "home") return of.home;
  if (name == "displacement") return world().blurred(of.displacement, 1e-2 * length(of.position) + 1);
  if (name == "age" || name == "state_time") {
    const double time = time_of(name == "age" ? of.age : of.state_time);
    return world().dt_has_changed ? world().blurred(time) : time;
  }
  if (const auto list = world().lists.find(name); list != world().lists.end()) {
    const ListInfo& shape = list->second;
    ++world().reached["list of one that has none"];
    return shaped(std::vector(shape.size(), shape.type == Type::agent ? Vec{nobody} : Vec{}), shape, dimensions());
  }
  if (!world().variable_types.contains(name)) {
    if (name == "index") return static_cast<double>(of.index);
    if (name == "blocked") return truth(of.blocked);
    if (name == "here") return agent_value(agent != nullptr ? cell_at(world(), of.position) : nobody);
  }
  const Type type = world().variable_types.at(name);
  return type == Type::agent ? agent_value(nobody) : Value(type, {});
}

Value Evaluator::called(const Expr& expr) const {
  if (const auto* definition = entry_named(world().spec->functions, expr.text)) {
    Evaluator body = *this;
    body.function = definition, body.call = &expr, body.caller = this;
    body.site = detail::site_within(site, expr.text, expr.ordinal);
    return body.value(definition->formula->expr);
  }
  if (expr.text == "in_state") {
    const Agent* agent = expr.args.size() == 1 ? self : moment.find(id_in(value(expr.args[0])));
    return truth(agent != nullptr && agent->state >= 0 &&
                 world().spec->species[agent->species].states[agent->state].is_called(name_in(expr.args.back())));
  }
  if (const auto result = generated(expr)) return *result;
  if (const auto result = link_function(expr)) return *result;
  if (const auto result = aggregate(expr)) return *result;
  if (const auto result = group_measure(expr)) return *result;
  if (const auto result = cell_function(expr)) return *result;
  std::vector<Value> args;
  for (const Expr& argument : expr.args) args.push_back(value(argument));
  if (const auto result = list_function(expr.text, args)) return *result;
  if (const auto result = drawn(expr, args)) return *result;
  if (const auto result = spatial(expr.text, args)) return *result;
  if (const auto result = steering(expr.text, args)) return *result;
  return mathematical(expr.text, args);
}

}  // namespace covey::plain
