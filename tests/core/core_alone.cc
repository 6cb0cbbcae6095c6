// Links the core and nothing above it. Each argument is a line of tests/reference/hashes.txt, which it must reproduce.
#include <iostream>
#include <string>

#include "covey/simulation.h"

int main(int count, char** arguments) {
  bool passed = count > 1 && covey::available_threads() == 1;
  for (int index = 1; index < count; ++index) {
    const std::string pinned = arguments[index];
    const std::string name = pinned.substr(pinned.find(' ') + 1);
    const covey::Scenario scenario = covey::Scenario::from_text(covey::Scenario::bundled_text(name), name);
    // A request for threads is served on the caller's own.
    for (const int threads : {0, 3}) {
      covey::Simulation run(scenario, {.threads = threads});
      run.step(100);
      const std::string found = run.state_hash() + " " + name;
      std::cout << "pinned " << pinned << ", found " << found << '\n';
      passed = passed && found == pinned;
    }
  }
  return passed ? 0 : 1;
}
