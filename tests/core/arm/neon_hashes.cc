// Prints what tests/reference/hashes.txt should hold, as worked out with NEON. `make arm` compares the two.
#include <iostream>
#include <string>

#include "covey/simulation.h"

int main() {
  for (const std::string& name : covey::Scenario::bundled()) {
    covey::Simulation run(covey::Scenario::from_text(covey::Scenario::bundled_text(name), name));
    if (run.simd() != "neon") {
      std::cerr << name << " runs with " << run.simd() << ", not with neon\n";
      return 1;
    }
    run.step(100);
    std::cout << run.state_hash() << ' ' << name << std::endl;
  }
}
