#include "formula/lane_writer.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace covey::detail {

using LaneOp = LaneCode::Op;

LaneWriter::LaneWriter(LaneCode& code) : code_(code) {
  read(Op::constant, 0);
  read(Op::constant, ~std::uint64_t{0});
}

std::size_t LaneWriter::Hash::operator()(const LaneCode::Value& value) const {
  std::uint64_t hash = value.index + static_cast<std::uint64_t>(value.op);
  for (const Id arg : value.args) hash = hash * 1009 + arg;
  return hash;
}

LaneWriter::Id LaneWriter::intern(const LaneCode::Value& value) {
  const auto [found, added] = known_.try_emplace(value, code_.values.size());
  if (added) code_.values.push_back(value);
  return found->second;
}

LaneWriter::Id LaneWriter::constant(double value) { return read(Op::constant, std::bit_cast<std::uint64_t>(value)); }

std::optional<LaneWriter::Id> LaneWriter::simplified(Op op, Id a, Id b, Id c) {
  const Id no = never();
  const Id yes = always();
  const LaneCode::Value first = code_.values[a];
  const LaneCode::Value second = code_.values[b];
  const auto tests_one = [](const LaneCode::Value& test) {
    return test.op == Op::unordered && test.args[0] == test.args[1];
  };
  switch (op) {
    case Op::bit_and:
      if (a == no || b == yes || a == b) return a;
      return b == no || a == yes ? std::optional(b) : std::nullopt;
    case Op::bit_or:
      if (a == yes || b == no || a == b) return a;
      if (tests_one(first) && tests_one(second)) return intern({Op::unordered, {first.args[0], second.args[0]}});
      return b == yes || a == no ? std::optional(b) : std::nullopt;
    case Op::bit_clear:
      if (a == yes || a == b) return no;
      return a == no || b == no ? std::optional(b) : std::nullopt;
    case Op::blend:
      if (a == yes || b == c) return b;
      if (a == no) return c;
      if (c == no || c == a) return apply(Op::bit_and, a, b);
      if (b == yes || b == a) return apply(Op::bit_or, a, c);
      return b == no ? std::optional(apply(Op::bit_clear, a, c)) : std::nullopt;
    default:
      return {};
  }
}

LaneWriter::Id LaneWriter::apply(Op op, Id a, Id b, Id c) {
  if (const auto simple = simplified(op, a, b, c)) return *simple;
  constexpr std::array commutative = {Op::add,     Op::multiply, Op::bit_and,  Op::bit_or,
                                      Op::bit_xor, Op::equal,    Op::not_equal};
  // Processors read the last argument straight from memory, where these values are.
  const auto rank = [&](Id id) { return std::pair(code_.values[id].op <= Op::single, id); };
  if (std::ranges::count(commutative, op) > 0 && rank(a) > rank(b)) std::swap(a, b);
  return intern({op, {a, b, c}});
}

LaneTranslator::LaneTranslator(const Program& program, LaneWriter& writer) : program_(program), write_(writer) {}

LaneTranslator::Value LaneTranslator::from_number(Id number) {
  return {number, write_.apply(LaneOp::not_equal, number, LaneWriter::never()),
          write_.apply(LaneOp::unordered, number, number)};
}

// A lane with all bits set is a NaN.
LaneTranslator::Value LaneTranslator::from_truth(Id holds, Id is_nan) {
  return {write_.apply(LaneOp::bit_or, write_.apply(LaneOp::bit_and, holds, write_.constant(1)), is_nan), holds, is_nan,
          true};
}

LaneTranslator::Value LaneTranslator::get(std::uint32_t from, bool is_number) {
  if (!registers_.contains(from)) {
    const Program::Register kind = program_.registers[from];
    // The constants are in the order of their registers.
    const auto constant =
        std::ranges::lower_bound(program_.constants, from, {}, [](const auto& each) { return each.first; });
    if (constant != program_.constants.end() && constant->first == from) {
      const auto truth = [&](bool holds) { return holds ? LaneWriter::always() : LaneWriter::never(); };
      registers_[from] = {write_.constant(constant->second), truth(constant->second != 0),
                          truth(std::isnan(constant->second))};
    } else {
      set(from, kind == Program::Register::input
                    ? write_.read(LaneOp::operand, from)
                    : write_.read(kind == Program::Register::column ? LaneOp::column : LaneOp::single,
                                  program_.places[from]));
    }
  }
  Value value = registers_[from];
  if (is_number) value.is_nan = LaneWriter::never();
  return value;
}

/// Where squares would overflow or vanish, the loop gives up, and the kernel scales them.
LaneTranslator::Id LaneTranslator::length(Id x, Id y, Id z, LaneCode::Section& section) {
  const auto square = [&](Id part) { return write_.apply(LaneOp::multiply, part, part); };
  Id sum = write_.apply(LaneOp::add, square(x), square(y));
  if (z != LaneWriter::never()) sum = write_.apply(LaneOp::add, sum, square(z));
  const Id bits = write_.apply(LaneOp::bit_or, write_.apply(LaneOp::bit_or, x, y), z);
  const Id tiny = write_.apply(LaneOp::bit_and, write_.apply(LaneOp::less, sum, write_.constant(1e-277)),
                               write_.apply(LaneOp::not_equal, bits, LaneWriter::never()));
  const Id huge = write_.apply(LaneOp::less, write_.constant(1e277), sum);
  section.push_back({LaneCode::Statement::Kind::give_up_if, write_.apply(LaneOp::bit_or, tiny, huge)});
  return write_.apply(LaneOp::sqrt, sum);
}

LaneTranslator::Id LaneTranslator::arithmetic(Op op, Id a, Id b) {
  const auto round = [&](LaneOp way, Id value) {
    return write_.apply(LaneOp::add, write_.apply(way, value), write_.constant(0));
  };
  switch (op) {
      // clang-format off
    case Op::negate:   return write_.apply(LaneOp::bit_xor, a, write_.constant(-0.0));
    case Op::absolute: return write_.absolute(a);
    case Op::floor:    return round(LaneOp::floor, a);
    case Op::ceil:     return round(LaneOp::ceil, a);
    case Op::sqrt:     return write_.apply(LaneOp::sqrt, a);
    case Op::add:      return write_.apply(LaneOp::add, a, b);
    case Op::subtract: return write_.apply(LaneOp::subtract, a, b);
    case Op::multiply: return write_.apply(LaneOp::multiply, a, b);
    case Op::divide:   return write_.apply(LaneOp::divide, a, b);
      // clang-format on
    case Op::share:
      return write_.apply(LaneOp::bit_clear, write_.apply(LaneOp::equal, b, LaneWriter::never()),
                          write_.apply(LaneOp::divide, a, b));
    case Op::place: {
      const Id zero = LaneWriter::never();
      const Id place =
          write_.apply(LaneOp::add, a, write_.apply(LaneOp::bit_and, write_.apply(LaneOp::less, a, zero), b));
      const Id inside = write_.apply(LaneOp::bit_and, write_.apply(LaneOp::less_equal, zero, place),
                                     write_.apply(LaneOp::less, place, b));
      const Id fits =
          write_.apply(LaneOp::bit_and, inside, write_.apply(LaneOp::equal, write_.apply(LaneOp::floor, a), a));
      return write_.apply(LaneOp::blend, fits, place, LaneWriter::always());
    }
    case Op::nearest_image: {
      const Id sides = write_.apply(LaneOp::divide, write_.absolute(a), b);
      const Id whole = round(LaneOp::ceil, write_.apply(LaneOp::subtract, sides, write_.constant(0.5)));
      const Id shift = write_.absolute(write_.apply(LaneOp::multiply, whole, b));
      return write_.apply(LaneOp::subtract, a, write_.apply(LaneOp::bit_or, shift, write_.sign_of(a)));
    }
    default:
      return a;
  }
}

LaneTranslator::Value LaneTranslator::choose(const std::array<Value, 3>& args, bool gives_mask) {
  const auto chosen = [&](Id Value::*form) {
    return write_.apply(LaneOp::blend, args[0].holds, args[1].*form, args[2].*form);
  };
  const auto or_nan = [&](Id value) { return write_.apply(LaneOp::bit_or, value, args[0].is_nan); };
  Value result = gives_mask ? from_truth(chosen(&Value::holds), or_nan(chosen(&Value::is_nan)))
                            : from_number(or_nan(chosen(&Value::number)));
  result.choice = std::make_shared<const std::array<Value, 3>>(args);
  return result;
}

LaneTranslator::Value LaneTranslator::result_of(const Instruction& instruction, const std::array<Value, 3>& args,
                                                LaneCode::Section& section) {
  const Value& a = args[0];
  const Value& b = args[1];
  const Value& c = args[2];
  if (instruction.fusion) {
    const Fusion& fusion = fusions[*instruction.fusion];
    const Id inner = arithmetic(fusion.inner, a.number, b.number);
    return from_number(fusion.reversed ? arithmetic(fusion.outer, c.number, inner)
                                       : arithmetic(fusion.outer, inner, c.number));
  }
  const auto test = [&](LaneOp op, Id first, Id second) {
    return from_truth(write_.apply(op, first, second), write_.apply(LaneOp::bit_or, a.is_nan, b.is_nan));
  };
  const auto extreme = [&](LaneOp op) {
    return from_number(write_.apply(LaneOp::bit_or, write_.apply(op, b.number, a.number), b.is_nan));
  };
  switch (instruction.op) {
      // clang-format off
    case Op::copy:         return a;
    case Op::is_nan:       return from_truth(a.is_nan, LaneWriter::never());
    case Op::minimum:      return extreme(LaneOp::minimum);
    case Op::maximum:      return extreme(LaneOp::maximum);
    case Op::less:         return test(LaneOp::less, a.number, b.number);
    case Op::less_equal:   return test(LaneOp::less_equal, a.number, b.number);
    case Op::equal:        return test(LaneOp::equal, a.number, b.number);
    case Op::not_equal:    return test(LaneOp::not_equal, a.number, b.number);
    case Op::mask_and:     return test(LaneOp::bit_and, a.holds, b.holds);
    case Op::mask_or:      return test(LaneOp::bit_or, a.holds, b.holds);
    case Op::mask_and_not: return test(LaneOp::bit_clear, b.holds, a.holds);
    case Op::select:       return choose(args, instruction.gives_mask);
    case Op::length:       return from_number(length(a.number, b.number, c.number, section));
      // clang-format on
    case Op::within:
      return from_truth(write_.apply(LaneOp::bit_and, write_.apply(LaneOp::less_equal, b.number, a.number),
                                     write_.apply(LaneOp::less_equal, a.number, c.number)),
                        LaneWriter::never());
    default:
      return from_number(arithmetic(instruction.op, a.number, b.number));
  }
}

void LaneTranslator::translate(const Instruction& instruction, LaneCode::Section& section) {
  std::array<Value, 3> args;
  for (std::size_t index = 0; index < args.size(); ++index)
    args[index] = get(instruction.args[index], instruction.is_number[index]);
  registers_[instruction.out] = result_of(instruction, args, section);
}

std::vector<LaneCode> loops_of_blocks(const Program& program) {
  std::vector<LaneCode> loops;
  for (const auto [begin, end] : program.blocks) {
    LaneCode& code = loops.emplace_back();
    LaneWriter writer(code);
    LaneTranslator translator(program, writer);
    for (const Instruction& instruction : std::span(program.body).subspan(begin, end - begin)) {
      translator.translate(instruction, code.first);
      if (instruction.kept)
        code.first.push_back({LaneCode::Statement::Kind::store, translator.get(instruction.out, false).number,
                              program.places[instruction.out]});
    }
  }
  return loops;
}

}  // namespace covey::detail
