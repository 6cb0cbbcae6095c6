#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/limits.h"
#include "covey/simulation.h"
#include "server/brush.h"

namespace covey::server {

/// A value as TOML, with the same bits when it is read back.
std::string toml_value(const Value& value, int dimensions);
std::string toml_list(const NamedList& list, int dimensions);

/// What a person did to a run, as the `[[at]]` entries that do it again. Note each change after it has been accepted.
class Journal {
 public:
  /// It leaves room for the scenario itself, and holds several minutes of steering.
  static constexpr std::size_t most_bytes = detail::limits::scenario_bytes / 2;

  /// `value` is TOML.
  void note_set(const Simulation& simulation, const std::string& parameter, const std::string& value);
  void note_add(const Simulation& simulation, int species, Vec position);
  void note_remove(const Simulation& simulation, std::span<const Id> ids);
  void note_move(const Simulation& simulation, Id id, Vec position, std::optional<Vec> heading);
  void note_paint(const Simulation& simulation, const Dab& dab, const std::string& field, const Value& value);
  /// Adds to the last entry, which must be this agent's move, that it was then held through a step.
  void note_hold(Id id);
  /// `run.until` has refused a step. The scenario's own entries for it have acted, so further changes come after them.
  void note_end(const Simulation& simulation) { ended_at_ = simulation.steps_done(); }

  /// A scenario whose run ends in the present state, or one step on if a change has yet to take part in a step. Where
  /// the run has `failed`, it goes as far as the fault. `start_file` is the file that the first agents came from, or
  /// empty. Throws `RunError` past `most_bytes`.
  std::string scenario(const Simulation& simulation, const std::string& start_file, bool failed) const;

 private:
  void note(const Simulation& simulation, const std::string& action);
  std::string& present_entries() { return last_step_ == ended_at_ ? after_ : before_; }
  bool is_full() const { return before_.size() + after_.size() > most_bytes; }

  /// The entries that act before the scenario's own of the same step, and those that act after them.
  std::string before_, after_;
  std::int64_t last_step_ = -1, ended_at_ = -1;
};

}  // namespace covey::server
