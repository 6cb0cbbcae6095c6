#include "engine/engine.h"

namespace covey::detail {

Engine::Engine(const Model& compiled, int threads, Simd instructions)
    : model(compiled),
      simd(instructions),
      kernels(kernels_for(simd)),
      traversal(traversal_for(simd)),
      workers(threads),
      ranks(model.species.size()),
      surveyed_at(model.surveys.size()),
      worth_sharing(model.routines) {
  while (std::ssize(runners) < threads) runners.push_back(std::make_unique<Runner>(*this));
  surroundings.first_handle.assign(model.species.size() + 1, 1);
  surroundings.published.resize(model.published_columns);
  surroundings.indexes.resize(model.species.size());
  surroundings.trees.resize(model.trees.size());
}

Engine::Engine(const Model& compiled, std::optional<std::uint64_t> seed, int threads, Simd instructions)
    : Engine(compiled, threads, instructions) {
  world.globals.assign(model.globals, std::numeric_limits<double>::quiet_NaN());
  world.globals[global::step] = world.globals[global::time] = 0;
  world.globals[global::attempt] = nobody;
  world.globals[global::dt_numerator] = world.globals[global::dt_denominator] = 1;
  world.species.assign(model.species.size(), Population::empty(model));
  if (!seed) seed = model.spec.exact_seed;
  world.seed = seed ? *seed : static_cast<std::uint64_t>(rounded(evaluate(*this, model.seed)[0].number()));
  apply_settings(*this);
}

Engine::Engine(const Engine& other) : Engine(other.model, other.workers.threads(), other.simd) {
  world = other.world;
  settings = other.settings;
  *shown_geometry = *other.shown_geometry;
  recorded = other.recorded;
  events = other.events;
  failure = other.failure;
}

}  // namespace covey::detail
