// virus-network.toml. The wiring is not timed.
#include "plain.h"

namespace {

constexpr int count = 100000;

// In each pass, one node in twenty links to the nearest that it was not linked to when the pass began.
std::vector<std::vector<int>> wire(Random& random) {
  constexpr Vec world{1000, 1000};
  std::vector<Vec> places(count);
  for (Vec& place : places) place = random.within(world);
  Cells cells(world, 6, false);
  cells.fill(count, [&](int i) { return places[i]; });
  std::vector<std::vector<int>> friends(count);
  const auto linked = [&](int a, int b) { return std::ranges::find(friends[a], b) != friends[a].end(); };
  for (int links = 0; links < 3 * count;) {
    std::vector<std::pair<int, int>> wishes;
    for (int i = 0; i < count; ++i) {
      if (random.uniform() >= 0.05) continue;
      int stranger = -1;
      double least = INFINITY;
      for (double radius = 6; stranger < 0; radius *= 2)
        cells.near(places[i], radius, [&](int other, Vec, double squared) {
          if (squared < least && other != i && !linked(i, other)) least = squared, stranger = other;
        });
      wishes.emplace_back(i, stranger);
    }
    for (const auto& [a, b] : wishes)
      if (!linked(a, b)) friends[a].push_back(b), friends[b].push_back(a), ++links;
  }
  return friends;
}

}  // namespace

int main(int argc, char** argv) {
  Run run(argc, argv);
  Random& random = run.random;
  std::vector<int> first = {0}, friends;
  for (const std::vector<int>& own : wire(random)) {
    friends.insert(friends.end(), own.begin(), own.end());
    first.push_back(static_cast<int>(friends.size()));
  }
  enum class State : std::uint8_t { open, infected, resistant };
  std::vector<State> states(count, State::open), before;
  std::fill_n(states.begin(), 50000, State::infected);

  const auto step = [&]() -> long {
    before = states;
    for (int i = 0; i < count; ++i) {
      if (before[i] == State::open) {
        for (int at = first[i]; at < first[i + 1] && states[i] == State::open; ++at)
          if (before[friends[at]] == State::infected && random.uniform() < 0.025) states[i] = State::infected;
      } else if (before[i] == State::infected) {
        if (random.uniform() < 0.05) states[i] = random.uniform() < 0.05 ? State::resistant : State::open;
      } else if (random.uniform() < 0.02) {
        states[i] = State::open;
      }
    }
    return count;
  };
  run.time(step, "infected", [&] { return std::ranges::count(states, State::infected); });
}
