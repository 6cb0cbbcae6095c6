#include "compiler/needs.h"

#include <algorithm>

#include "compiler/functions.h"

namespace covey::detail {

const Expr& written_as(const Expr& expr, const CallFrame* frame) {
  if (frame == nullptr || expr.kind != Expr::Kind::name) return expr;
  const std::vector<std::string>& arguments = frame->function->arguments;
  const std::size_t index = std::ranges::find(arguments, expr.text) - arguments.begin();
  return index < arguments.size() ? written_as(frame->call->args[index], frame->caller) : expr;
}

NeedsAnalysis::Needs NeedsAnalysis::of_body(const Formula& formula, const ExprScope& scope) {
  const auto [entry, added] = known_.try_emplace({&formula, scope.species});
  if (added) entry->second = of(formula.expr, scope);
  return entry->second;
}

NeedsAnalysis::Needs NeedsAnalysis::of_name(const Expr& name, const ExprScope& scope) {
  const Symbol symbol = symbols_.resolve(name.text, scope.names());
  switch (symbol.kind) {
    case Symbol::Kind::argument:
      if (scope.frame->call == nullptr) return {};
      return of(scope.frame->call->args[symbol.index], {scope.frame->caller_species, scope.frame->caller});
    case Symbol::Kind::let:
      return of_body(*symbols_.spec.species[*scope.species].lets[symbol.index].formula, {scope.species});
    case Symbol::Kind::built_in:
      return {.pair = built_in_values()[symbol.index].of_pair};
    default:
      return {.pair = symbols_.names_link(name, scope.names()),
              .event = symbols_.names_event(name.text, scope.names())};
  }
}

bool NeedsAnalysis::is_sense(const Expr& source, const ExprScope& scope) const {
  if (source.kind != Expr::Kind::name) return false;
  const Symbol symbol = symbols_.resolve(source.text, scope.names());
  if (symbol.kind != Symbol::Kind::argument || scope.frame->call == nullptr) return symbol.kind == Symbol::Kind::sense;
  return is_sense(scope.frame->call->args[symbol.index], {scope.species, scope.frame->caller});
}

NeedsAnalysis::Needs NeedsAnalysis::of(const Expr& expr, const ExprScope& scope) {
  const Expansion::Level level(expansion_, expr);
  if (expr.kind == Expr::Kind::name) return of_name(expr, scope);
  const bool is_call = expr.kind == Expr::Kind::call;
  const FunctionSpec* const defined = is_call ? symbols_.function_named(expr.text, scope.names()) : nullptr;
  const Function* const built_in = is_call && defined == nullptr ? built_in_function(expr.text) : nullptr;
  Needs all;
  if (defined != nullptr) {
    const CallFrame frame{defined};
    all = of_body(*defined->formula, {scope.species, &frame});
  }
  for (std::size_t index = 0; index < expr.args.size(); ++index) {
    const Needs one = of(expr.args[index], scope);
    // An aggregate supplies the pairs of its own formula.
    const bool supplied = (built_in != nullptr && built_in->over_members && index < 2 && expr.args.size() > 1) ||
                          (expr.kind == Expr::Kind::generator && is_sense(expr.args[1], scope));
    all = {all.pair || (one.pair && !supplied), all.event || one.event};
  }
  return all;
}

}  // namespace covey::detail
