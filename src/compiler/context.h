#pragma once

#include <tuple>

#include "compiler/scope.h"

namespace covey::detail {

/// The working state of `lower`, which lasts only as long as that pass.
struct Context {
  Context(const Symbols& bound, Ir& made);

  const Symbols& symbols;
  const Spec& spec;
  const int dimensions;
  /// Some species acts in random order.
  const bool has_random_order;
  Ir& ir;
  IrBuilder build;
  Expansion expansion;
  NeedsAnalysis needs;

  /// What has been lowered already. A definition is keyed by all of its scope that it can see.
  std::map<std::tuple<const Formula*, int, int, std::optional<EventId>, Ref, bool>, Typed> definitions;
  std::map<const SenseSpec*, Sense> senses;
  std::map<std::tuple<GlobalReduction::Kind, int, std::vector<Ref>>, Typed> reductions;
  /// By species, the rank of the last action. It runs on from pass to pass, so as to order an agent's messages of a
  /// step.
  std::map<int, int> last_rank;
  int last_serial = 0;
  /// The terms that give loops their lengths.
  std::set<Ref> lengths;
  /// The number in `Model::indexings` of each `list[index]`, as it is reached from each key.
  std::map<std::pair<const Expr*, std::string>, std::size_t> indexings;
  /// The `until` of a `run.setup` entry is being lowered.
  bool ends_setup = false;

  void warn(const Expr& at, const std::string& cause) const { ir.remarks.warnings.add(at, cause); }
};

}  // namespace covey::detail
