#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/link_outputs.h"
#include "covey/output_claim.h"
#include "covey/run_writer.h"
#include "io/checkpoint.h"

namespace covey::cli {

/// What `run` and `resume` are to write.
struct OutputOptions {
  RunOutputs outputs;
  LinkOutputs links;
  std::string checkpoint;
  detail::Interval interval;
  bool json = false;
  bool quiet = false;
  /// Which flags were given, since a resumed run takes the others from its checkpoint.
  bool every_given = false, interval_given = false;

  void declare(Flags& flags);
  /// Every file that will be written to, for `check_outputs`.
  std::vector<NamedPath> paths() const;
  /// Throws `InputError` for a flag that has no output to act on.
  void check_flags() const;
  /// Warns if --every was given and neither tracks nor measures are written.
  void warn_of_idle_every() const;
};

struct RunPlan {
  std::int64_t last_step = 0;
  /// Where the agents came from, for the report; empty if the scenario placed them.
  std::string origin;
  /// Called at the start and after each step, with that step's events: at least those of `events_observed`.
  std::function<void(const Simulation&, std::span<const Event>)> observe;
  EventKinds events_observed;
  /// Whether to tell the run on stdout, where the options allow.
  bool narrate = true;
};

/// Steps to the end or an interrupt, and writes all that the options ask for. They must have been checked.
Status run_to_end(Simulation& simulation, const OutputOptions& options, const RunPlan& plan);

}  // namespace covey::cli
