#include "compiler/compile.h"

#include "base/invariant.h"
#include "compiler/passes.h"

namespace covey::detail {

Compiled compile(const Spec& spec, const std::string& name, const PassPrinter& print) {
  const auto after = [&]<class Result>(std::string_view pass, Result result) {
    if constexpr (checks_invariants && std::is_same_v<Result, Ir>) verify(result);
    if (print) print(pass, [&] { return to_text(result); });
    return result;
  };

  const Symbols symbols = after("bind", bind(spec));
  Ir ir = after("lower", lower(symbols));
  // Before the checks, so that a value which is only stored in vain is not checked.
  ir = after("drop_idle_stores", drop_idle_stores(std::move(ir)));
  ir = after("check_requirements", check_requirements(std::move(ir)));
  Compiled compiled{describe(symbols, ir), lint(symbols, ir)};
  compiled.plan = after("plan", make_plan(std::move(ir)));

  compiled.plan.name = name;
  return compiled;
}

}  // namespace covey::detail
