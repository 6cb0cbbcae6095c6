#pragma once

#include <map>
#include <memory_resource>
#include <optional>
#include <unordered_map>

#include "base/lane_code.h"
#include "formula/program.h"

namespace covey::detail {

/// Builds the values of a `LaneCode`. Equal values are one, and what a constant makes needless is left out.
class LaneWriter {
 public:
  using Id = LaneCode::Id;
  using Op = LaneCode::Op;

  explicit LaneWriter(LaneCode& code);

  Id read(Op op, std::uint64_t index = 0) { return intern({op, {}, index}); }
  Id constant(double value);
  static Id never() { return 0; }
  static Id always() { return 1; }
  Id apply(Op op, Id a, Id b = 0, Id c = 0);
  Id absolute(Id a) { return apply(Op::bit_and, a, read(Op::constant, ~std::uint64_t{0} >> 1U)); }
  Id sign_of(Id a) { return apply(Op::bit_and, a, constant(-0.0)); }

 private:
  struct Hash {
    std::size_t operator()(const LaneCode::Value& value) const;
  };

  Id intern(const LaneCode::Value& value);
  std::optional<Id> simplified(Op op, Id a, Id b, Id c);

  LaneCode& code_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<LaneCode::Value, Id, Hash> known_{&memory_};
};

/// Turns a program's instructions into lane code that gives the same bits as their kernels.
class LaneTranslator {
 public:
  using Id = LaneCode::Id;

  /// A register's value in three forms. Only those that something reads are computed, so a truth that is made and used
  /// in one loop never becomes a number.
  struct Value {
    Id number = 0;
    /// It is not zero. This says nothing where it is NaN.
    Id holds = 0;
    Id is_nan = 0;
    /// It is 0, 1 or NaN, and `holds` is cheaper than `number`.
    bool is_truth = false;
    /// Of a `select`: its three arguments.
    std::shared_ptr<const std::array<Value, 3>> choice;
  };

  LaneTranslator(const Program& program, LaneWriter& writer);

  void set(std::uint32_t to, Id number) { registers_[to] = from_number(number); }
  /// A register that nothing has set is read from a `Machine`.
  Value get(std::uint32_t from, bool is_number);
  /// Adds to `section` what the instruction needs besides values.
  void translate(const Instruction& instruction, LaneCode::Section& section);

 private:
  Value from_number(Id number);
  Value from_truth(Id holds, Id is_nan);
  Id length(Id x, Id y, Id z, LaneCode::Section& section);
  Id arithmetic(Op op, Id a, Id b);
  Value choose(const std::array<Value, 3>& args, bool gives_mask);
  Value result_of(const Instruction& instruction, const std::array<Value, 3>& args, LaneCode::Section& section);

  const Program& program_;
  LaneWriter& write_;
  std::map<std::uint32_t, Value> registers_;
};

/// A loop for each block of the program, whose operands and memory are those of a `Machine`.
std::vector<LaneCode> loops_of_blocks(const Program& program);

}  // namespace covey::detail
