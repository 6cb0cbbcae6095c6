#pragma once

#include <string>
#include <vector>

#include "cli/flags.h"
#include "covey/output_claim.h"
#include "covey/simulation.h"

namespace covey::cli {

/// `--links`: the edge lists to write when a run ends.
class LinkOutputs {
 public:
  void declare(Flags& flags);
  std::vector<NamedPath> paths() const;
  /// Throws `InputError` unless each file stands for one of the scenario's kinds of link.
  void check(const Scenario& scenario) const;
  void write(const Simulation& simulation) const;

 private:
  struct File {
    /// Empty for the only kind that there is.
    std::string link;
    std::string path;

    int kind_in(const Scenario& scenario) const;
  };

  std::vector<File> files_;
};

}  // namespace covey::cli
