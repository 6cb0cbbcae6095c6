#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "compiler/foreign_words.h"
#include "compiler/functions.h"
#include "compiler/passes.h"

namespace covey::detail {
namespace {

bool is_reserved(const std::string& name) {
  const auto value = std::ranges::find(built_in_values(), name, &BuiltInValue::name);
  return is_keyword(name) || (value != built_in_values().end() && value->reserved) ||
         std::ranges::count(built_in_fields(), name, &BuiltInField::name) > 0;
}

class Namespace {
 public:
  template <class Named>
  void add(const std::vector<Named>& list, std::string_view kind, const std::string& prefix) {
    for (const Named& entry : list) add(entry.name, kind, prefix);
  }

 private:
  void add(const Name& name, std::string_view kind, const std::string& prefix) {
    if (!is_identifier(name.text)) {
      std::string usable = name.text;
      std::ranges::replace_if(
          usable,
          [](char c) {
            return c > 0 && !is_identifier(std::string{'_', c});
          },
          '_');
      refuse(name.span,
             fmt::format("no formula could use '{}' as a name. Use letters, digits and '_', and start with a letter{}.",
                         name.text, is_identifier(usable) ? ", as in '" + usable + "'" : ""));
    }
    const bool reserved = is_reserved(name.text) || (kind == "species" && name.text == "all");
    const auto [taken, added] = kinds_.emplace(name.text, kind);
    if (added && !reserved) return;
    refuse(name.span,
           fmt::format("'{}' is already the name of {}, so a {} cannot have it. Try '{}_{}'.", name.text,
                       reserved ? "something built in" : fmt::format("a {}", taken->second), kind, prefix, name.text));
  }

  std::map<std::string, std::string_view> kinds_;
};

void check_functions(const Spec& spec) {
  std::map<std::string, const FunctionSpec*> named;
  for (const FunctionSpec& function : spec.functions) {
    if (!named.emplace(function.name.text, &function).second) {
      refuse(function.name.span,
             fmt::format("there is a function '{}' already. Give this one another name.", function.name.text));
    }
  }
  std::vector<std::string> known = built_in_function_names();
  std::set<const FunctionSpec*> done;
  std::vector<std::string> path;
  const auto visit = [&](const auto& again, const Expr& expr, int depth) -> void {
    if (depth > limits::expansion_depth) {
      refuse(expr, fmt::format("with functions written out, this is nested deeper than the limit of {}",
                               limits::expansion_depth));
    }
    for (const Expr& arg : expr.args) again(again, arg, depth + 1);
    if (expr.kind != Expr::Kind::call) return;
    const auto called = named.find(expr.text);
    if (called == named.end()) {
      if (std::ranges::count(known, expr.text) > 0) return;
      for (const auto& [name, function] : named) known.push_back(name);
      refuse(expr, fmt::format("there is no function '{}'.{}", expr.text, advice_on_word(expr.text, known)));
    }
    if (const auto first = std::ranges::find(path, expr.text); first != path.end()) {
      refuse(expr,
             fmt::format(
                 "'{0}' is circular: {1} -> {0}. A function cannot call itself; write one of these without the others.",
                 expr.text, fmt::join(first, path.end(), " -> ")));
    }
    if (!done.insert(called->second).second) return;
    path.push_back(expr.text);
    again(again, called->second->formula->expr, depth + 1);
    path.pop_back();
  };
  for (const FunctionSpec& function : spec.functions)
    visit(visit, {.kind = Expr::Kind::call, .text = function.name.text}, 0);
}

}  // namespace

void check_names(const Spec& spec) {
  Namespace world;
  world.add(spec.species, "species", "the");
  world.add(spec.parameters, "parameter", "base");
  world.add(spec.measures, "measure", "mean");
  world.add(spec.links, "link", "by");
  for (const LinkSpec& link : spec.links) Namespace().add(link.vars, "variable", "own");
  for (const SpeciesSpec& species : spec.species) {
    Namespace own = world;
    own.add(species.senses, "sense", "near");
    own.add(species.start.vars, "variable", "own");
    own.add(species.lets, "let", "my");
  }
  check_functions(spec);
}

}  // namespace covey::detail
