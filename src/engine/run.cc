#include "engine/run.h"

namespace covey::detail {

Run::Run(const Plan& compiled, std::optional<std::uint64_t> seed, std::span<const ParameterValue> parameters,
         int threads, Simd simd)
    : plan(compiled), world(compiled), log(threads), executor(compiled, threads, simd) {
  // The seed may rest on the parameters, and the settings on the seed.
  for (const auto& [index, value] : parameters) world.globals.set(global::of_parameter(index), value.vector);
  if (!seed) seed = plan.exact_seed;
  world.seed = seed ? *seed : static_cast<std::uint64_t>(rounded(executor.evaluate(plan.seed, world)[0].number()));
  apply_settings(plan, world, executor);
}

Run::Run(const Run& other)
    : plan(other.plan),
      world(other.world),
      log(other.log),
      failure(other.failure),
      executor(plan, other.executor.threads(), other.executor.simd()) {}

}  // namespace covey::detail
