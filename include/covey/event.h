#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "covey/value.h"

namespace covey {

/// Something that happened to one agent.
struct Event {
  enum class Kind : std::uint8_t { ate, missed, born, died, escaped, state, said, raised, sent };

  Kind kind = Kind::said;
  /// The step that it completes, from 1, and the time at the end of that step.
  std::int64_t step = 0;
  double time = 0;
  Id id = nobody;
  int species = 0;
  Vec position;
  /// The prey of `ate` and `missed`. A killed prey has no `died` of its own.
  Id other = nobody;
  int other_species = -1;
  /// The states of `state`, as indices in `SpeciesInfo::states`.
  int from = -1, to = -1;
  /// The text of `said`; the name of `raised` and `sent`.
  std::string text;
  /// For `ate` and `said`: the meal has a `say`, and this is the meal or its text.
  bool narrated = false;
};

/// The name that an events file uses.
std::string_view name_of(Event::Kind kind);

/// A set of kinds of event.
struct EventKinds {
  std::uint32_t bits = 0;

  static constexpr EventKinds all() { return {~0U}; }
  constexpr EventKinds with(Event::Kind kind) const { return {bits | 1U << static_cast<unsigned>(kind)}; }
  constexpr bool has(Event::Kind kind) const { return (bits >> static_cast<unsigned>(kind) & 1U) != 0; }
};

}  // namespace covey
