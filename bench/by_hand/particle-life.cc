// particle-life.toml.
#include "plain.h"

int main(int argc, char** argv) {
  Run run(argc, argv);
  constexpr int count = 10000;
  constexpr Vec world{333, 333};
  constexpr double dt = 0.02, radius = 10;
  constexpr double pull[6][6] = {{0.6, -0.4, 0.2, -0.8, 0.5, -0.1},  {0.7, 0.3, -0.6, 0.1, -0.3, 0.4},
                                 {-0.5, 0.8, -0.2, -0.4, 0.3, -0.7}, {0.4, -0.2, 0.9, 0.5, -0.9, 0.1},
                                 {-0.8, 0.1, -0.3, 0.6, 0.2, -0.5},  {0.3, -0.7, 0.4, -0.1, 0.8, -0.4}};
  struct Mote {
    Vec at, velocity;
  };
  std::vector<Mote> motes(count);
  std::vector<int> kinds(count);
  for (int i = 0; i < count; ++i) motes[i].at = run.random.within(world), kinds[i] = i % 6;
  Cells cells(world, radius, true);

  const auto step = [&]() -> long {
    cells.fill(count, [&](int i) { return motes[i].at; });
    for (int i = 0; i < count; ++i) {
      Mote& mote = motes[i];
      const double* pulls = pull[kinds[i]];
      Vec force;
      cells.near(mote.at, radius, [&](int other, Vec offset, double squared) {
        if (squared == 0) return;
        const double distance = std::sqrt(squared), r = distance * (1 / radius);
        const double law = r < 0.3 ? r * (1 / 0.3) - 1 : pulls[kinds[other]] * (1 - std::abs(2 * r - 1.3) * (1 / 0.7));
        force += offset * (law / distance);
      });
      mote.velocity += (force * 100 - mote.velocity * 15) * dt;
      mote.at = wrapped(mote.at + mote.velocity * dt, world);
    }
    return count;
  };
  run.time(step, "mote_speed", [&] {
    double sum = 0;
    for (const Mote& mote : motes) sum += mote.velocity.length();
    return sum / count;
  });
}
