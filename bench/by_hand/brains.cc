// brains.toml.
#include <array>

#include "plain.h"

namespace {

constexpr Vec world{300, 300};

struct Hawk {
  Vec at, heading;
};

struct Prey {
  Vec at, heading;
  // For each hidden neuron, the weights of its five inputs and then of its output.
  std::array<std::array<double, 6>, 3> weights;
  bool eaten = false;
};

double cross(Vec a, Vec b) { return a.x * b.y - a.y * b.x; }

struct Sighting {
  int index = -1;
  Vec offset;
};

Sighting nearest(const Cells& cells, Vec at, double radius, const auto& wanted) {
  Sighting best;
  double least = INFINITY;
  cells.near(at, radius, [&](int index, Vec offset, double squared) {
    if (squared < least && wanted(index)) least = squared, best = {index, offset};
  });
  return best;
}

double turn_of(const Prey& prey, Vec to, Vec its) {
  const Vec own = prey.heading;
  const double inputs[5] = {own.dot(to), cross(own, to), own.dot(its), cross(own, its), 1};
  double output = 0;
  for (const auto& row : prey.weights) {
    double sum = 0;
    for (int i = 0; i < 5; ++i) sum += row[i] * inputs[i];
    output += row[5] * std::tanh(sum);
  }
  return 0.8 * std::tanh(output);
}

}  // namespace

int main(int argc, char** argv) {
  Run run(argc, argv);
  Random& random = run.random;
  const auto mutated = [&](Prey prey, double sd) {
    for (auto& row : prey.weights)
      for (double& weight : row) weight += random.normal(sd);
    prey.heading = random.direction();
    return prey;
  };
  std::vector<Prey> flock(2700), newborn;
  for (Prey& prey : flock) prey = mutated({.at = random.within(world)}, 1);
  std::vector<Hawk> hawks(54);
  for (Hawk& hawk : hawks) hawk = {random.within(world), random.direction()};
  Cells prey_cells(world, 7.5, true), hawk_cells(world, 12, true);
  const double cos_turn = std::cos(15 * degree), sin_turn = std::sin(15 * degree);
  const auto any = [](int) { return true; };
  const auto find_prey = [&] { prey_cells.fill(std::ssize(flock), [&](int i) { return flock[i].at; }); };

  const auto step = [&]() -> long {
    const long agents = std::ssize(flock) + std::ssize(hawks);
    find_prey();
    hawk_cells.fill(std::ssize(hawks), [&](int i) { return hawks[i].at; });
    const double fertility = 0.05 * (1 - static_cast<double>(flock.size()) / 2880);
    newborn.clear();
    for (Prey& prey : flock) {
      if (random.uniform() < fertility) newborn.push_back(mutated(prey, 0.15));
      const Sighting danger = nearest(hawk_cells, prey.at, 12, any);
      const Vec its = danger.index < 0 ? Vec{} : hawks[danger.index].heading;
      prey.heading = prey.heading.turned(turn_of(prey, danger.offset.unit_or(), its));
      prey.at = wrapped(prey.at + prey.heading, world);
    }
    for (Hawk& hawk : hawks) {
      const Vec wanted = nearest(prey_cells, hawk.at, 15, any).offset.unit_or(hawk.heading);
      const Vec left{-hawk.heading.y, hawk.heading.x};
      hawk.heading = wanted.dot(hawk.heading) >= cos_turn
                         ? wanted
                         : hawk.heading * cos_turn + left * (wanted.dot(left) >= 0 ? sin_turn : -sin_turn);
      hawk.at = wrapped(hawk.at + hawk.heading * 1.05, world);
    }
    find_prey();
    for (const Hawk& hawk : hawks) {
      const Sighting meal = nearest(prey_cells, hawk.at, 1, [&](int i) { return !flock[i].eaten; });
      if (meal.index >= 0) flock[meal.index].eaten = true;
    }
    std::erase_if(flock, [](const Prey& prey) { return prey.eaten; });
    flock.insert(flock.end(), newborn.begin(), newborn.end());
    return agents;
  };
  run.time(step, "prey", [&] { return flock.size(); });
}
