#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include "evaluator.h"
#include "travel.h"

namespace covey::plain {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;

Vec rotated(Vec v, double angle) {
  return {v.x * std::cos(angle) - v.y * std::sin(angle), v.x * std::sin(angle) + v.y * std::cos(angle)};
}

double angle_between(Vec a, Vec b) {
  return a == Vec{} || b == Vec{} ? 0 : std::atan2(length(cross(unit(a), unit(b))), dot(unit(a), unit(b)));
}

std::vector<const Agent*> members(const Moment& moment, int species) {
  std::vector<const Agent*> found;
  for (const auto& [id, agent] : moment.agents) {
    if (agent.species == species) found.push_back(&agent);
  }
  return found;
}

Vec centroid(const World& world, const std::vector<const Agent*>& group) {
  Vec middle;
  for (int axis = 0; axis < world.geometry.dimensions(); ++axis) {
    const double side = world.geometry.period()[axis];
    Vec total;
    for (const Agent* agent : group) {
      total = total + (side > 0 ? rotated({1}, agent->position[axis] / side * whole_turn) : Vec{agent->position[axis]});
    }
    const auto count = static_cast<double>(group.size());
    total = world.blurred(total, count);
    middle[axis] = side > 0 ? std::atan2(total.y, total.x) / whole_turn * side : total.x / count;
  }
  return wrapped(world.geometry, middle);
}

double quantile(const World& world, std::vector<double> values, double q) {
  std::ranges::sort(values);
  const double rank = q * static_cast<double>(values.size() - 1);
  const double below = values[static_cast<std::size_t>(std::floor(rank))];
  const double above = values[static_cast<std::size_t>(std::ceil(rank))];
  if (below == above) return below;
  return world.blurred(std::lerp(below, above, rank - std::floor(rank)), std::abs(below) + std::abs(above));
}

double gini(const std::vector<double>& values) {
  double differences = 0;
  double sums = 0;
  for (const double a : values) {
    for (const double b : values) differences += std::abs(a - b), sums += a + b;
  }
  return differences == 0 ? 0 : differences / sums;
}

bool is_at_outset(const Evaluator& at) {
  return (at.world().outset == nullptr || at.world().outset == &at.moment) && at.drawn_for == nobody;
}

Value zeroed(const Value& value, int dimensions) {
  if (!value.items) return {};
  Items items;
  for (const Value& item : *value.items) items.push_back(item.type == Type::vector ? Vec{} : zeroed(item, dimensions));
  return list_of(std::move(items), dimensions);
}

/// A sum over an empty species. Only a member can show how long a list `term` is, so one is made up.
Value zero_of_shape(const Evaluator& outside, int species, const Expr& term) {
  Agents agents = outside.moment.agents;
  const Id id = outside.world().next_id;
  agents[id] = {.id = id, .species = species, .position = outside.world().geometry.center(), .heading = {1}};
  const Moment moment(outside.world(), agents);
  Evaluator member{moment, &agents.at(id), nullptr, nullptr, outside.function, outside.call, outside.caller};
  member.loops = outside.loops;
  return zeroed(member.value(term), outside.dimensions());
}

}  // namespace

Value summed(const World& world, const Items& terms, bool as_mean) {
  const int dimensions = world.geometry.dimensions();
  if (const auto list = std::ranges::find(terms, Type::list, &Value::type); list != terms.end()) {
    ++world.reached["sum of lists"];
    Items totals;
    while (totals.size() < list->items->size()) {
      Items column;
      for (const Value& term : terms) column.push_back(item_at(term, static_cast<double>(totals.size()), dimensions));
      totals.push_back(summed(world, column, as_mean));
    }
    return list_of(std::move(totals), dimensions);
  }
  Value total;
  double bulk = 0;
  for (const Value& term : terms) {
    total = {term.type == Type::vector ? Type::vector : total.type, total.vector + term.vector};
    bulk += term.type == Type::truth ? 0 : length(term.vector);
  }
  total = total.type == Type::vector ? Value(world.blurred(total.vector, bulk)) : world.blurred(total.number(), bulk);
  return {total.type, total.vector / (as_mean ? std::max(static_cast<double>(terms.size()), 1.0) : 1)};
}

Vec turned(const World& world, Vec from, Vec to, double most) {
  if (angle_between(from, to) <= most) return to;
  Vec axis = world.blurred(cross(from, to), 1);
  if (world.geometry.dimensions() == 2) axis = {0, 0, world.blurred(cross(from, to).z, 1)};
  if (axis == Vec{}) axis = from.x == 0 && from.y == 0 ? Vec{1, 0, 0} : Vec{0, 0, 1};
  return world.blurred(from * std::cos(most) + unit(cross(axis, from)) * std::sin(most));
}

std::optional<Value> Evaluator::aggregate(const Expr& expr) const {
  const std::string& kind = expr.text;
  static const std::set<std::string> kinds{"count",   "sum",      "mean",   "sd",       "lowest",
                                           "highest", "nearest",  "best",   "any",      "all",
                                           "one_of",  "one_best", "median", "quantile", "gini"};
  if (!kinds.contains(kind)) return {};
  const auto* sense = sense_named(name_in(expr.args[0]));
  if (sense == nullptr && !is_at_outset(*this)) return at_outset().aggregate(expr);
  const std::tuple key(&expr, site, sense != nullptr ? self->id : nobody);
  // Like any draw, a choice by chance is made anew for each pair or sibling.
  const bool varies = !loops.empty() || (kind.starts_with("one_") && drawn_for != nobody);
  if (!varies && moment.aggregates.contains(key)) return moment.aggregates.at(key);
  if (!loops.empty()) ++world().reached[sense != nullptr ? "aggregate in a loop" : "species in a loop"];
  const int species = species_named(name_in(expr.args[0]));
  const auto group = sense != nullptr ? moment.neighbours(self->id, *sense) : members(moment, species);
  if (group.empty() && expr.args.size() == 3 && kind != "quantile") return value(expr.args[2]);
  const long reads = moment.pairs_in_arguments;
  const bool sums_none = group.empty() && sense == nullptr && (kind == "sum" || kind == "mean");
  Value result = sums_none ? zero_of_shape(*this, species, expr.args[1]) : reduced(expr, group, sense);
  if (!varies && reads == moment.pairs_in_arguments) moment.aggregates.emplace(key, result);
  return result;
}

Value Evaluator::reduced(const Expr& expr, const std::vector<const Agent*>& group,
                         const detail::SenseSpec* sense) const {
  const std::string& kind = expr.text;
  const auto term = [&](const Agent& member) -> Value {
    if (kind == "nearest") return -dot(moment.offset(*self, member), moment.offset(*self, member));
    if (expr.args.size() == 1) return truth(true);
    if (sense != nullptr) return meeting(member, sense).value(expr.args[1]);
    Evaluator theirs = *this;
    theirs.self = &member;
    return theirs.value(expr.args[1]);
  };
  const auto count = static_cast<double>(group.size());
  if (kind == "count" || kind == "any" || kind == "all") {
    const auto passing = std::ranges::count_if(group, [&](const Agent* member) { return term(*member).number() != 0; });
    if (kind == "count") return static_cast<double>(passing);
    return truth(kind == "any" ? passing > 0 : passing == std::ssize(group));
  }
  if (kind == "one_of" || kind == "one_best") {
    std::tuple<double, double, Id> winner(-INFINITY, -1, nobody);
    for (const Agent* member : group) {
      const double lot = detail::lot(draw(detail::site_within(site, kind, expr.ordinal)), member->id);
      winner = std::max(winner, {term(*member).number(), lot, member->id});
    }
    return agent_value(std::get<Id>(winner));
  }
  if (kind == "median" || kind == "quantile" || kind == "gini") {
    std::vector<double> values;
    for (const Agent* member : group) values.push_back(term(*member).number());
    if (values.empty()) return 0;
    if (kind == "gini") return world().blurred(gini(values));
    return quantile(world(), values, kind == "median" ? 0.5 : value(expr.args[2]).number());
  }
  if (kind == "sum" || kind == "mean") {
    Items terms;
    for (const Agent* member : group) terms.push_back(term(*member));
    return summed(world(), terms, kind == "mean");
  }
  if (kind == "sd") {
    // Half the mean square difference of two members, which needs no mean.
    std::vector<double> values;
    for (const Agent* member : group) values.push_back(term(*member).number());
    double squares = 0;
    double largest = 0;
    for (const double a : values) {
      largest = std::max(largest, std::abs(a));
      for (const double b : values) squares += (a - b) * (a - b);
    }
    return world().blurred(std::sqrt(squares / 2) / std::max(count, 1.0), largest);
  }
  const double sign = kind == "lowest" ? -1 : 1;
  double top = -INFINITY;
  Id winner = nobody;
  for (const Agent* member : group) {
    if (const double score = sign * term(*member).number(); winner == nobody || score > top) {
      top = score, winner = member->id;
    }
  }
  if (kind == "nearest" || kind == "best") return agent_value(winner);
  return sign * top;
}

std::optional<Value> Evaluator::group_measure(const Expr& expr) const {
  const std::string& kind = expr.text;
  static const std::set<std::string> kinds{"centroid", "polarization", "milling",      "nearest_distance",
                                           "extent",   "groups",       "largest_group"};
  if (!kinds.contains(kind)) return {};
  if (!is_at_outset(*this)) return at_outset().group_measure(expr);
  if (!loops.empty()) return measured(expr);
  const std::tuple key(&expr, site, nobody);
  if (!moment.aggregates.contains(key)) moment.aggregates.emplace(key, measured(expr));
  return moment.aggregates.at(key);
}

Value Evaluator::measured(const Expr& expr) const {
  const std::string& kind = expr.text;
  const auto group = members(moment, species_named(name_in(expr.args[0])));
  if (group.empty() || (group.size() == 1 && kind == "nearest_distance")) return Value();
  const Vec middle = centroid(world(), group);
  if (kind == "centroid") return middle;
  if (kind == "groups" || kind == "largest_group") {
    const double link = value(expr.args[1]).number();
    std::vector<std::size_t> labels(group.size());
    std::iota(labels.begin(), labels.end(), 0);

    for (std::size_t i = 0; i < group.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (labels[i] == labels[j] || length(moment.offset(*group[i], *group[j])) > link) continue;
        std::ranges::replace(labels, std::size_t{labels[i]}, std::size_t{labels[j]});
      }
    }
    std::map<std::size_t, double> sizes;
    double largest = 0;
    for (const std::size_t label : labels) largest = std::max(largest, ++sizes[label]);
    return kind == "groups" ? static_cast<double>(sizes.size()) : largest;
  }
  Vec total;
  for (const Agent* agent : group) {
    if (kind == "nearest_distance") {
      double least = INFINITY;
      for (const Agent* next : group)
        least = next == agent ? least : std::min(least, length(moment.offset(*agent, *next)));
      total.x += least;
    } else {
      const Vec outward = offset_between(middle, agent->position, world().geometry.period());
      total = total + (kind == "extent"    ? Vec{dot(outward, outward)}
                       : kind == "milling" ? cross(unit(outward), agent->heading)
                                           : agent->heading);
    }
  }
  const double mean = length(total) / static_cast<double>(group.size());
  return world().blurred(kind == "extent" ? std::sqrt(mean) : mean, 1);
}

std::optional<Value> Evaluator::spatial(const std::string& name, const std::vector<Value>& args) const {
  if (name == "exists") return truth(find(id_in(args[0])) != nullptr);
  if (name != "offset_to" && name != "distance_to" && name != "offset_between") return {};
  const auto place = [&](const Value& of) {
    return of.type == Type::agent ? place_of(of) : wrapped(world().geometry, of.vector);
  };
  const auto from = args.size() == 2 ? place(args[0]) : self->position;
  const auto to = place(args.back());
  if (!from || !to) return name == "distance_to" ? Value(INFINITY) : Vec{};
  const Vec way = offset_between(*from, *to, world().geometry.period());
  return name == "distance_to" ? Value(length(way)) : way;
}

Value Evaluator::mathematical(const std::string& name, const std::vector<Value>& args) const {
  using Function = double (*)(double);
  static const std::map<std::string, Function> exact{
      {"abs", std::fabs},
      {"floor", std::floor},
      {"ceil", std::ceil},
      {"sqrt", std::sqrt},
      {"round", [](double x) { return std::nearbyint(x) + 0.0; }},
      {"sign", [](double x) { return x == 0 ? 0 : std::copysign(1.0, x); }}};
  static const std::map<std::string, Function> rounded{{"exp", std::exp},
                                                       {"log", std::log},
                                                       {"log10", std::log10},
                                                       {"sin", std::sin},
                                                       {"cos", std::cos},
                                                       {"tan", std::tan},
                                                       {"asin", std::asin},
                                                       {"acos", std::acos},
                                                       {"tanh", std::tanh},
                                                       {"radians", [](double x) { return x * whole_turn / 360; }},
                                                       {"degrees", [](double x) { return x * 360 / whole_turn; }}};
  const World& w = world();
  const Vec a = args.at(0).vector;
  const Vec b = args.size() > 1 ? args[1].vector : Vec{};
  if (exact.contains(name)) return exact.at(name)(a.x);
  if (rounded.contains(name)) return w.blurred(rounded.at(name)(a.x));
  if (name == "min") return std::ranges::min(args, {}, &Value::number).number();
  if (name == "max") return std::ranges::max(args, {}, &Value::number).number();
  if (name == "clamp") return std::clamp(a.x, b.x, args[2].number());
  if (name == "atan2") return w.blurred(std::atan2(a.x, b.x));
  if (name == "length") return w.blurred(size_of(a));
  if (name == "unit") return size_of(a) > 0 ? w.blurred(unit(a)) : Vec{};
  if (name == "dot") return dot(a, b);
  if (name == "cross") return w.geometry.dimensions() == 2 ? Value(cross(a, b).z) : cross(a, b);
  if (name == "limit") return length(a) > b.x ? w.blurred(unit(a) * b.x) : a;
  if (name == "angle_between") return w.blurred(angle_between(a, b), a == Vec{} || b == Vec{} ? 0 : 1);
  if (name == "turn_toward")
    return size_of(a) == 0 || size_of(b) == 0 ? a : turned(w, unit(a), unit(b), args[2].number()) * size_of(a);
  if (name == "rotate") return w.blurred(rotated(a, b.x));
  if (name == "direction") return w.blurred(rotated({1}, a.x));
  if (name == "angle") return w.blurred(std::atan2(a.y, a.x));
  throw std::logic_error("the plain simulator lacks " + name);
}

}  // namespace covey::plain
