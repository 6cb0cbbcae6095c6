#pragma once

#include <optional>
#include <span>

#include "scenario/spec.h"

// The functions that every scenario has.
namespace covey::detail {

struct Call;
struct Typed;

/// One that is written in C++.
struct Function {
  enum class Gives : std::uint8_t {
    number,
    truth,
    vector,
    agent,
    number_or_3d_vector,
    numbers,        // a list
    like_formula,   // a vector or a list if its second argument is one, and otherwise a number
    like_variable,  // the same, of its first argument
  };

  /// As in the manual: `lowest(s, e, otherwise?)`, `min(a, b, ...)`.
  std::string_view signature;
  /// One sentence of plain text, which the editor shows.
  std::string_view about;
  Gives gives = Gives::number;
  Typed (*lower)(const Call&) = nullptr;
  /// Its second argument is a formula about each member of its first.
  bool over_members = false;

  std::optional<Type> fixed_type(int dimensions) const;
};

// A new function is one entry in one of these.
std::span<const Function> number_functions();
std::span<const Function> vector_functions();
std::span<const Function> chance_functions();
std::span<const Function> agent_functions();
std::span<const Function> cell_functions();
std::span<const Function> path_functions();
std::span<const Function> group_functions();
std::span<const Function> list_functions();
std::span<const Function> link_functions();

const Function* built_in_function(std::string_view name);
/// Those of the steering rules too.
std::vector<std::string> built_in_function_names();

/// Those that are written as formulas, in steering.toml.
const std::vector<FunctionSpec>& steering_functions();
std::string_view steering_text();

}  // namespace covey::detail
