#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/buffer.h"
#include "engine/clock.h"
#include "model/model.h"
#include "space/column_geometry.h"

namespace covey::detail {

/// One field of every agent of a species. While all have the same value, only that is stored.
class Column {
 public:
  explicit Column(double value = 0) { single_.fill(value); }

  bool is_stored() const { return stored_; }
  double operator[](std::size_t slot) const { return stored_ ? values_[slot] : single_[0]; }
  Operand from(std::size_t slot) {
    return stored_ ? Operand{values_.data() + slot, chunk} : Operand{single_.data(), 0};
  }
  /// The values of `count` agents, to change them.
  Buffer<double>& stored(std::size_t count);
  /// Goes back to a single value if all are the same.
  void compact();

 private:
  Buffer<double> values_;
  std::array<double, chunk> single_{};
  bool stored_ = false;
};

/// The agents of one species. Their order is the index's business, and no result depends on it.
struct Population {
  /// None yet. A variable that holds agents reads as nobody where the species lacks it, and any other as zero.
  static Population empty(const Model& model);
  /// Agents that lack every value.
  static Population newborn(const Model& model, int species, std::size_t count);

  std::size_t count = 0;
  std::vector<Column> columns;
  int dimensions = 2;
  /// Changes whenever an agent's slot or position may have.
  std::uint64_t version = 1;

  double* values(int column) { return columns[column].stored(count).data(); }
  Id id(std::size_t slot) const { return static_cast<Id>(columns[column::id][slot]); }
  Vec vector(int column, std::size_t slot) const {
    return {columns[column][slot], columns[column + 1][slot], dimensions == 3 ? columns[column + 2][slot] : 0};
  }
  void set(int column, std::size_t slot, double value);
  void set(int column, std::size_t slot, Vec value);
  /// Starts `state_time` again unless the agent is in that state already.
  void set_state(std::size_t slot, double state);
  Points points();

  void append(Population&& others);
  /// `slots` is in any order and may have repeats.
  void remove(std::vector<std::uint32_t>& slots);
};

struct Message {
  static constexpr int to_all = -1, to_one = -2;

  int event = 0;
  /// A species, or one of the above.
  int audience = to_all;
  /// The hearer; or, for a species or all, the first id that did not exist at the sending.
  Id to = 0;
  Id sender = nobody;
  /// Orders the messages of one sender.
  int rank = 0;
  Vec from, value;
};

/// All that changes in a run.
struct World {
  std::uint64_t seed = 0;
  std::int64_t step = 0, agent_steps = 0;
  Id next_id = 0;
  /// The `[[at]]` entries of every step before this one are done.
  std::int64_t scheduled_before = 0;
  Clock clock;
  /// The time before the last step.
  double last_time = 0;
  std::vector<double> globals;
  std::vector<Population> species;
  /// To be heard in the next step.
  std::vector<Message> mail;

  std::size_t count() const;
  double time() const { return globals[global::time]; }
};

}  // namespace covey::detail
