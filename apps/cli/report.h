#pragma once

#include <string>

#include "covey/stepping.h"

namespace covey::cli {

/// A value for a person to read: six digits at most.
std::string rounded_text(const Value& value, int dimensions);

/// The world, the parameters, how each species was placed, and the speeds and ranges that follow.
/// `origin` takes the place of the scenario's placement, unless it is empty.
std::string opening_report(const Simulation& simulation, const std::string& origin);

/// A line that names the variables, parameters and measures that are lists, or nothing.
std::string lists_report(const Scenario& scenario);

/// A line for each kind of link.
std::string links_report(const Simulation& simulation);

/// The counts and measures, and a last line that says why the run ended.
std::string closing_report(const Simulation& simulation, Ending ending);

/// What `--json` prints.
std::string json_report(const Simulation& simulation, Ending ending, double stepping_seconds);

}  // namespace covey::cli
