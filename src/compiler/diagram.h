#pragma once

#include <span>
#include <string>

#include "covey/scenario.h"
#include "scenario/spec.h"

namespace covey::detail {

/// A species' states and rules as Mermaid text.
std::string diagram(const Spec& spec, std::span<const SpeciesInfo> all, int species);
/// One diagram of all the species that have states or, where none has, of all.
std::string diagram(const Spec& spec, std::span<const SpeciesInfo> all);

}  // namespace covey::detail
