#include "sweep/design.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "sweep/seeds.h"

namespace covey::detail {
namespace {

/// Only a run knows its seed. It needs no agents for that, unless an edge list or a setup must link them.
std::uint64_t seed_of(const Scenario& scenario, const RunSettings& runs) {
  if (scenario.links().empty()) return Simulation(scenario, {.threads = 1, .start = std::vector<NewAgent>{}}).seed();
  return (runs.start ? runs.start->start(scenario, {.threads = 1}) : Simulation(scenario, {.threads = 1})).seed();
}

}  // namespace

SweepDesign::SweepDesign(const Scenario& scenario, SweepSettings settings) : settings_(std::move(settings)) {
  if (settings_.replicates < 1 || settings_.samples < 0) {
    throw InputError("a sweep needs 1 or more replicates, and no negative number of samples");
  }
  read_axes();
  count_runs();
  if (!settings_.seed) settings_.seed = seed_of(scenario, settings_.runs);
  for (std::uint64_t stream = scramble(*settings_.seed); Axis & axis : axes_) {
    if (axis.sampled()) axis.sample(settings_.samples, ++stream);
  }
}

void SweepDesign::read_axes() {
  for (const std::string& text : settings_.vary) {
    Axis axis(text);
    if (axis.key() == "run.seed")
      throw InputError("--vary run.seed: use --replicates, which gives each run its own seed");
    if (axis.key() == "run.steps" && settings_.runs.steps) throw InputError("--steps would undo --vary run.steps");
    const auto has_its_key = [&](const Axis& other) { return same_key(other.key(), axis.key()); };
    if (std::ranges::any_of(axes_, has_its_key)) throw InputError(fmt::format("--vary names '{}' twice", axis.key()));
    if (axis.sampled() && settings_.samples == 0) {
      throw InputError(fmt::format("--vary {0}: add a step ({0}:STEP), or --samples N for a Latin hypercube", text));
    }
    axes_.push_back(std::move(axis));
  }
  if (settings_.samples > 0 && std::ranges::none_of(axes_, &Axis::sampled)) {
    throw InputError("--samples needs a key to sample, given as --vary KEY=from:to");
  }
}

void SweepDesign::count_runs() {
  auto runs =
      static_cast<double>(settings_.replicates) * static_cast<double>(std::max<std::int64_t>(settings_.samples, 1));
  for (const Axis& axis : axes_) runs *= axis.sampled() ? 1 : static_cast<double>(axis.size());
  if (runs > Sweep::most_runs) {
    throw InputError(
        fmt::format("this sweep has {} runs, more than the limit of {}", number_text(runs), Sweep::most_runs));
  }
  size_ = static_cast<std::int64_t>(runs);
}

std::vector<std::int64_t> SweepDesign::indices(std::int64_t run) const {
  std::int64_t point = run / settings_.replicates;
  const std::int64_t samples = std::max<std::int64_t>(settings_.samples, 1);
  std::vector<std::int64_t> indices(axes_.size(), point % samples);
  point /= samples;
  for (std::size_t axis = axes_.size(); axis-- > 0;) {
    if (axes_[axis].sampled()) continue;
    indices[axis] = point % axes_[axis].size();
    point /= axes_[axis].size();
  }
  return indices;
}

PlannedRun SweepDesign::planned(std::int64_t run) const {
  PlannedRun plan{.seed = seed_of_run(*settings_.seed, run)};
  for (std::size_t axis = 0; const std::int64_t index : indices(run)) {
    plan.overrides.push_back({axes_[axis].key(), axes_[axis].value(index)});
    ++axis;
  }
  return plan;
}

}  // namespace covey::detail
