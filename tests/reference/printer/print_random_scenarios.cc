// Usage: print_random_scenarios COUNT. Prints so many of each theme, each as a line of JSON with its state hash, for
// the WebAssembly build to reproduce.
#include <fmt/format.h>

#include <string>

#include "covey/simulation.h"
#include "generator.h"
#include "io/quote.h"

int main(int count, char** arguments) {
  using covey::test::Theme;
  constexpr int steps = 10;
  const int seeds = count > 1 ? std::stoi(arguments[1]) : 1;
  for (int theme = 0; theme <= static_cast<int>(Theme::neighbours); ++theme) {
    for (int seed = 1; seed <= seeds; ++seed) {
      const std::string text = random_scenario(seed, covey::test::Crowd::small, static_cast<Theme>(theme));
      covey::Simulation run(covey::Scenario::from_text(text), {.threads = 1});
      run.step(steps);
      fmt::print(R"({{"name": "theme {}, seed {}", "text": {}, "steps": {}, "hash": "{}"}})"
                 "\n",
                 theme, seed, covey::detail::json_text(text), steps, run.state_hash());
    }
  }
}
