#pragma once

#include "compiler/static_facts.h"
#include "compiler/typed.h"
#include "scenario/spec.h"

namespace covey::detail {

/// The formula as errors at run time name it; nothing for an absent one.
Origin origin_of(const FormulaPtr& formula);

/// New values of an agent's columns.
using ColumnValues = std::map<ColumnId, Scalar>;

/// Adds terms, jobs, outputs and checks to an `Ir`. It knows no names and no syntax.
class IrBuilder {
 public:
  /// Makes the settings' job. `[[at]]` entries set the parameters whose first globals are in `scheduled`.
  IrBuilder(Ir& ir, std::set<GlobalId> scheduled, bool has_setup);

  // Terms.
  Scalar number(double value) { return term(ir_.graph.constant(value)); }
  Scalar term(Ref ref) { return {&ir_.graph, ref}; }
  Vector zero_vector();
  /// A column as it is stored, of the agent (`Op::own`) or of its neighbour (`Op::other`).
  Scalar column(Op whose, ColumnId id);
  Vector columns(Op whose, ColumnId first);
  Scalar global(GlobalId id, ValueKind kind) { return leaf(Op::global, id.number(), kind); }
  Scalar leaf(Op op, std::uint64_t tag, ValueKind kind) { return term(ir_.graph.declare(op, tag, kind)); }
  /// The same value, of one that is known to be whole.
  Scalar as_index(Scalar whole);
  Scalar draw(Site site, Scalar id, Scalar other, Scalar step);
  /// Gives one term for each of `results`.
  std::vector<Scalar> call(ServiceCall what, const std::vector<ValueKind>& results,
                           const std::vector<Scalar>& args = {});

  // What is known of a term before the run.
  StaticFacts facts(Scalar value) { return analysis_[value.ref]; }
  std::optional<double> known(Scalar value) { return facts(value).value; }
  bool is_known_below(Scalar a, Scalar b) { return known(a) && known(b) && *known(a) < *known(b); }
  /// Whether it follows from parameters that no `[[at]]` entry sets, so that it can be checked before it is used.
  bool is_settled(Scalar value) { return facts(value).of_parameters && !facts(value).scheduled; }

  // Jobs. A guard is the mask of the rows that need the value; by default all do.
  PerceptionId new_perception() { return PerceptionId(ir_.perception_count++); }
  JobId new_job(std::string label, Domain domain, std::optional<PerceptionId> shared = {});
  Output output(JobId job, const Typed& value, std::optional<Scalar> guard = {});
  OutputId output(JobId job, Scalar value, std::optional<Scalar> guard = {}) {
    return output(job, typed(value), guard).first;
  }
  std::vector<Store> outputs(JobId job, const ColumnValues& values, Scalar guard);
  void store(JobId job, const ColumnValues& values);
  /// The run stops if the value is out of range. Gives the value.
  Typed check(JobId job, const Typed& value, const Range& range, const FormulaPtr& formula,
              std::optional<Scalar> guard = {});
  /// The run stops if the value rests on a bad index, though it may be NaN for another reason. Gives the value.
  Typed check_indices(JobId job, const Typed& value, std::optional<Scalar> guard = {});
  /// As `check`, in every job that needs the value that it gives. One that follows from the parameters alone is checked
  /// when they are set.
  Scalar require(Scalar value, const Range& range, const FormulaPtr& formula);
  void name_guard(Scalar guard, std::string name) { ir_.guard_names.try_emplace(guard.ref, std::move(name)); }

 private:
  Ir& ir_;
  StaticAnalysis analysis_;
  bool has_setup_;
};

}  // namespace covey::detail
