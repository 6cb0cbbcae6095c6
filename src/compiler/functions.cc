#include "compiler/functions.h"

#include <embedded/steering_file.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/invariant.h"
#include "compiler/call.h"
#include "compiler/generators.h"

namespace covey::detail {
namespace {

const std::map<std::string_view, Function>& all_functions() {
  static const auto functions = [] {
    std::map<std::string_view, Function> named;
    for (const auto table :
         {number_functions(), vector_functions(), chance_functions(), agent_functions(), cell_functions(),
          path_functions(), group_functions(), list_functions(), link_functions()}) {
      for (const Function& function : table)
        named[function.signature.substr(0, function.signature.find('('))] = function;
    }
    return named;
  }();
  return functions;
}

}  // namespace

std::optional<Type> Function::fixed_type(int dimensions) const {
  switch (gives) {
    case Gives::number:
      return Type::number;
    case Gives::truth:
      return Type::truth;
    case Gives::vector:
      return Type::vector;
    case Gives::agent:
      return Type::agent;
    case Gives::number_or_3d_vector:
      return dimensions == 2 ? Type::number : Type::vector;
    case Gives::numbers:
      return Type::list;
    case Gives::like_formula:
    case Gives::like_variable:
      break;
  }
  return {};
}

const Function* built_in_function(std::string_view name) {
  const auto found = all_functions().find(name);
  return found != all_functions().end() ? &found->second : nullptr;
}

Typed lower_built_in_call(const Function& function, const Call& call) {
  if (const std::optional<Typed> value = lower_call_on_items(call)) return *value;
  const std::string_view signature = function.signature;
  const bool endless = signature.ends_with("...)");
  const auto named = signature.ends_with("()") ? 0 : std::ranges::count(signature, ',') + (endless ? 0 : 1);
  const auto given = std::ssize(call.expr.args);
  if (given < named - std::ranges::count(signature, '?') || (given > named && !endless)) {
    refuse(call.expr, fmt::format("'{}' cannot take {} argument{}. Write {}.", call.expr.text, given,
                                  given == 1 ? "" : "s", signature));
  }
  const Typed value = function.lower(call);
  invariant(value.type == function.fixed_type(call.dimensions()).value_or(value.type),
            "a function gives the type that its entry declares");
  return value;
}

std::vector<std::string> built_in_function_names() {
  std::vector<std::string> names;
  for (const auto& [name, function] : all_functions()) names.emplace_back(name);
  for (const FunctionSpec& function : steering_functions()) names.push_back(function.name.text);
  return names;
}

std::string_view steering_text() { return steering_file()[0].second; }

const std::vector<FunctionSpec>& steering_functions() {
  static const auto functions = [] {
    auto read = read_functions(
        parse_document(std::make_shared<const Source>(Source{"<steering rules>", std::string(steering_text())})));
    for (FunctionSpec& function : read) function.built_in = true;
    return read;
  }();
  return functions;
}

}  // namespace covey::detail
