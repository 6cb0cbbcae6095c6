#pragma once

#include <span>

#include "model/compiler.h"

namespace covey::detail {

/// One call of a function that is written in C++. Asking for an argument as the wrong type throws `InputError`.
struct Call {
  Compiler& compiler;
  const Expr& expr;
  const Scope& scope;

  std::size_t size() const { return expr.args.size(); }
  int dimensions() const { return compiler.model.dimensions; }
  Typed value(std::size_t index) const { return compiler.lower(expr.args[index], scope); }
  /// Where the user wrote the argument.
  const Expr& written(std::size_t index) const { return *Compiler::written(expr.args[index], scope).first; }
  Scalar number(std::size_t index) const { return Compiler::as_number(value(index), written(index)); }
  Vector vector(std::size_t index) const { return compiler.as_vector(value(index), written(index)); }
  Typed agent(std::size_t index) const { return Compiler::as_agent(value(index), written(index)); }
  Vector own(int column) const { return compiler.own_vector(scope, column, expr); }
};

struct Function {
  /// As in the manual: `lowest(s, e, otherwise?)`, `min(a, b, ...)`.
  std::string_view signature;
  Typed (*lower)(const Call&);
};

// A new function is one entry in one of these.
std::span<const Function> number_functions();
std::span<const Function> vector_functions();
std::span<const Function> chance_functions();
std::span<const Function> agent_functions();
std::span<const Function> path_functions();
std::span<const Function> group_functions();

}  // namespace covey::detail
