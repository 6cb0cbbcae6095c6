#include "compiler/vocabulary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/functions.h"
#include "compiler/generators.h"
#include "compiler/symbols.h"

namespace covey::detail {
namespace {

/// The comment on the line above the rule, in steering.toml.
std::string_view comment_above(const FunctionSpec& rule) {
  std::string_view text = steering_text();
  text = text.substr(0, text.find("\n\"" + rule.name.text + "("));
  const std::string_view line = text.substr(text.rfind('\n') + 1);
  return line.starts_with("# ") ? line.substr(2) : std::string_view();
}

Reach needs_of(const BuiltInValue& value) {
  if (value.of_pair) return Reach::pair;
  if (value.which == BuiltInName::self) return Reach::agent;
  return value.which == BuiltInName::settled ? Reach::setup : Reach::start;
}

}  // namespace

std::vector<ExplainedCall> explained_calls() {
  std::vector<ExplainedCall> calls;
  for (const std::string& name : built_in_function_names()) {
    if (const Function* const function = built_in_function(name))
      calls.push_back({std::string(function->signature), function->about, function->over_members});
  }
  for (const Generator& generator : generators())
    calls.push_back({fmt::format("{}(e for v in source)", generator.name), generator.about});
  for (const FunctionSpec& rule : steering_functions())
    calls.push_back({fmt::format("{}({})", rule.name.text, fmt::join(rule.arguments, ", ")), comment_above(rule)});
  return calls;
}

std::vector<ExplainedName> explained_names() {
  using PartOf = ExplainedName::PartOf;
  // The parser and the lowering of a dot know these without a table.
  std::vector<ExplainedName> names = {
      {"true", "The truth value that counts as 1 in arithmetic.", Type::truth},
      {"false", "The truth value that counts as 0 in arithmetic.", Type::truth},
      {"x", "The vector's first part.", Type::number, Reach::start, PartOf::vector},
      {"y", "The vector's second part.", Type::number, Reach::start, PartOf::vector},
      {"z", "The vector's third part, in 3D.", Type::number, Reach::start, PartOf::vector},
      {"event", "The event that the rule hears, read as event.sender or event.value.", {}, Reach::agent},
      {"sender", "The agent that sent the event; of several, the nearest.", Type::agent, Reach::agent, PartOf::event},
      {"value", "The value that was sent with the event.", {}, Reach::agent, PartOf::event},
      {"link", "In a sense by links, the link to the neighbour, read as in link.weight.", {}, Reach::pair},
  };
  for (const BuiltInValue& value : built_in_values())
    names.push_back({value.name, value.about, value.type, needs_of(value)});
  for (const auto fields : {built_in_fields(), unreserved_fields()}) {
    for (const BuiltInField& field : fields)
      names.push_back({field.name, field.about, field.type, Reach::agent, PartOf::agent});
  }
  return names;
}

}  // namespace covey::detail
