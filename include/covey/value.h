#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "covey/geometry.h"

namespace covey {

/// An agent's number for life. None is used twice in a run.
using Id = std::int64_t;
inline constexpr Id nobody = -1;

/// No `Value` is a `list`: see `NamedList`.
enum class Type : std::uint8_t { number, truth, vector, agent, list };

/// The value of a formula. A truth value is 0 or 1, and an agent is its id or `nobody`, in `vector.x`.
struct Value {
  Type type = Type::number;
  Vec vector;

  Value() = default;
  Value(double number) : vector{number} {}                 // NOLINT(google-explicit-constructor)
  Value(Vec value) : type(Type::vector), vector(value) {}  // NOLINT(google-explicit-constructor)
  Value(Type of, Vec value) : type(of), vector(value) {}

  double number() const { return vector.x; }
  friend bool operator==(const Value&, const Value&) = default;
};

struct NamedValue {
  std::string name;
  Value value;
};

/// A variable, parameter, measure or `let` that is a list.
struct ListInfo {
  std::string name;
  /// Of its innermost items. Never `Type::list`.
  Type type = Type::number;
  /// The outermost first.
  std::vector<std::size_t> lengths;

  /// The number of its innermost items, and the name of each in order: `w_0`, or for a list of lists `w_0_0`.
  std::size_t size() const;
  std::string item_name(std::size_t item) const;
};

struct NamedList {
  ListInfo info;
  /// Its innermost items in order, each laid out as by `Simulation::read`.
  std::vector<double> numbers;
};

}  // namespace covey
