#include <algorithm>
#include <cmath>
#include <set>

#include "evaluator.h"

// Ranges, comprehensions and generators.
namespace covey::plain {
namespace {

/// What a loop gave in one pass.
struct Yield {
  Value value;
  /// What `argmin` and `argmax` give for it.
  Value label;
};

std::vector<Yield> over_sense(const Evaluator& outside, const Expr& loop, const detail::SenseSpec& sense) {
  std::vector<Yield> yields;
  ++outside.world().reached[outside.other != nullptr ? "loop over a sense for each neighbour" : "loop over a sense"];
  for (const Agent* neighbour : outside.moment.neighbours(outside.self->id, sense)) {
    Evaluator inside = outside.meeting(*neighbour, &sense);
    inside.loops.push_back(
        {loop.text, agent_value(neighbour->id), neighbour->id, /*over_sense=*/true, /*gave_other=*/true});
    if (loop.args.size() == 2 || inside.value(loop.args[2]).number() != 0)
      yields.push_back({inside.value(loop.args[0]), agent_value(neighbour->id)});
  }
  return yields;
}

/// `loop` is null for a list that stands in place of a generator.
std::vector<Yield> over_list(const Evaluator& outside, const Expr* loop, const Expr& source) {
  const Items items = items_of(outside.value(source), outside.dimensions());
  const bool is_range = source.kind == Expr::Kind::call && source.text == "range";
  if (outside.other != nullptr) ++outside.world().reached["loop for each neighbour"];
  std::vector<Yield> yields;
  Evaluator inside = outside;
  if (loop != nullptr) inside.loops.push_back({loop->text});
  for (std::int64_t pass = 0; pass < std::ssize(items); ++pass) {
    if (loop != nullptr) inside.loops.back().value = items[pass], inside.loops.back().number = pass;
    if (loop != nullptr && loop->args.size() == 3 && inside.value(loop->args[2]).number() == 0) continue;
    yields.push_back({loop != nullptr ? inside.value(loop->args[0]) : items[pass],
                      is_range ? items[pass] : static_cast<double>(pass)});
  }
  return yields;
}

Value extreme(const std::string& kind, const std::vector<Yield>& yields, bool of_sense) {
  const double sign = kind.ends_with("min") ? 1 : -1;
  const auto first = std::ranges::min_element(yields, {}, [&](const Yield& of) { return sign * of.value.number(); });
  if (!kind.starts_with("arg")) return yields.empty() ? sign * INFINITY : first->value.number();
  return !yields.empty() ? first->label : of_sense ? agent_value(nobody) : Value(NAN);
}

}  // namespace

Value Evaluator::comprehension(const Expr& expr) const {
  Items items;
  for (const Yield& each : over_list(*this, &expr, expr.args[1])) items.push_back(each.value);
  return list_of(std::move(items), dimensions());
}

std::optional<Value> Evaluator::generated(const Expr& expr) const {
  static const std::set<std::string> kinds{"sum", "mean", "min", "max", "any", "all", "argmin", "argmax"};
  const std::string& kind = expr.text;
  if (expr.args.size() != 1 || !kinds.contains(kind)) return {};
  const Expr& argument = expr.args[0];
  if (sense_named(name_in(argument)) != nullptr || species_named(name_in(argument)) >= 0) return {};
  const Expr* loop = argument.kind == Expr::Kind::generator ? &argument : nullptr;
  const Expr& source = loop != nullptr ? loop->args[1] : argument;
  const auto* sense = sense_named(name_in(source));
  const auto yields = sense != nullptr ? over_sense(*this, argument, *sense) : over_list(*this, loop, source);
  ++world().reached[yields.empty() ? "generator with no items" : kind + " of a generator"];

  const auto passes = [](const Yield& each) { return each.value.number() != 0; };
  if (kind == "any") return truth(std::ranges::any_of(yields, passes));
  if (kind == "all") return truth(std::ranges::all_of(yields, passes));
  if (kind != "sum" && kind != "mean") return extreme(kind, yields, sense != nullptr);
  Items terms;
  for (const Yield& each : yields) terms.push_back(each.value);
  return summed(world(), terms, kind == "mean");
}

std::optional<Value> Evaluator::list_function(const std::string& name, const Items& args) const {
  if (name == "len") return static_cast<double>(items_of(args[0], dimensions()).size());
  if (name != "range") return {};
  const double end = args[args.size() == 1 ? 0 : 1].number(), stride = args.size() == 3 ? args[2].number() : 1;
  Items numbers;
  for (double at = args.size() == 1 ? 0 : args[0].number(); stride > 0 ? at < end : at > end; at += stride)
    numbers.emplace_back(at);
  return list_of(std::move(numbers), dimensions());
}

}  // namespace covey::plain
