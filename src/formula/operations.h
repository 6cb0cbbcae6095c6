#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace covey::detail {

/// What a term's values are. Each kind is a subset of the next. All are held as doubles, and any may be NaN where it
/// rests on a NaN, so that a fault surfaces only in the branch that is chosen.
enum class ValueKind : std::uint8_t {
  mask,   // 0 or 1, and never minus zero
  index,  // a whole number: an id, a handle, a state or a step
  real,
};

constexpr bool fits(ValueKind kind, ValueKind wanted) {
  return kind == wanted || kind == ValueKind::mask || wanted == ValueKind::real;
}
/// The narrowest kind that holds both.
constexpr ValueKind widest(ValueKind a, ValueKind b) { return fits(a, b) ? b : a; }
constexpr std::string_view name_of(ValueKind kind) {
  return kind == ValueKind::mask ? "mask" : kind == ValueKind::index ? "index" : "real";
}

/// What a term's value changes with.
namespace depends {
inline constexpr unsigned on_world = 1, on_agent = 2, on_other = 4, on_pair = 8;
inline constexpr unsigned on_neighbour = on_other | on_pair;
/// On the pair of the aggregate around the present one. Each higher bit is for one aggregate further out.
inline constexpr unsigned on_enclosing = 16;
/// On the pass of the outermost loop. Each higher bit is for one loop further in.
inline constexpr unsigned on_loop = 1U << 16U, on_any_loop = ~(on_loop - 1);
inline constexpr unsigned on_any_enclosing = on_loop - on_enclosing;
}  // namespace depends

/// What formulas are made of. Each has a row in `operations`.
enum class Op : std::uint8_t {
  constant,
  global,  // one value for the whole world
  own,     // a column of the agent
  other,   // a column of its neighbour
  offset,  // an axis of the offset to the neighbour
  squared_distance,
  other_handle,
  enclosing,  // its argument, a term of the enclosing aggregate's pair, as an inner aggregate reads it
  call,       // a service: work that the engine does on whole columns
  result,     // one of the columns that a call gives
  aggregate,  // a reduction over neighbours, which the planner turns into a result
  counter,    // the number of a loop's pass, from 0
  loop,       // see formula/loops.h
  element,    // the number at the address a, or NaN if there is none. See formula/list_heap.h
  whole,      // the list a, or NaN if it holds one. The tag is its size
  keep,       // the same but in the heap, where b is true, and otherwise 0
  enter,      // begins a region: the numbers of the rows where a is true or, with the tag 0, false
  gather,     // into a region: a at the rows b
  scatter,    // out of a region: a, put back at the rows b. The other rows hold anything
  copy,
  negate,
  absolute,
  floor,
  ceil,
  sqrt,
  add,
  subtract,
  multiply,
  divide,
  share,  // a / b, or 0 where b is 0
  modulo,
  minimum,
  maximum,
  is_nan,
  less,
  less_equal,
  equal,
  not_equal,
  within,  // whether a is from b to c, which a NaN is not
  mask_and,
  mask_or,
  mask_and_not,
  select,         // b where a is not 0, otherwise c. The branch that is not chosen is not needed
  length,         // of (a, b, c), without overflow
  nearest_image,  // of the offset a in a world of side b
  place,          // of the index a in a list of length b, from 0, or NaN. The tag numbers the formula to blame
  sin,
  cos,
  tan,
  asin,
  acos,
  atan2,
  tanh,
  exp,
  log,
  log10,
  power,
  poisson,        // of the mean a, from the draw b
  gamma,          // of the shape a, from the draw b
  von_mises,      // of the concentration a, from the draw b
  lot,            // from 0 to below 1: the lot of the member with the id b, from the draw a
  draw,           // for the id a, the other's id b and the step c; the tag is the site
  table,          // the entry a of the table that the tag numbers
  draw_by_table,  // for the id a, nobody else and the step c, at the site that is the entry b of the table
};

struct Operation {
  /// How a program comes by the values.
  enum class Kernel : std::uint8_t {
    setup,    // a constant or a global, which is put into its register beforehand
    input,    // bound to its register by whoever runs the program
    service,  // from the engine, while the program runs
    rows,     // moves values between a region and the one around it
    lanes,    // a few vector instructions
    trigonometric,
    transcendental,
    modulo,
    variate,  // turns a draw into a number of some distribution
    lot,
    draw,
    table,  // reads one of the program's tables
    loop,
    list,  // reads or writes a `ListMemory`
  };
  /// The kind of the result.
  enum class Gives : std::uint8_t {
    declared,  // by whoever makes the term
    mask,
    real,
    widest,         // of the arguments' kinds
    whole_or_real,  // an index, unless an argument is real
    widest_branch,  // of the kinds of all arguments but the first
  };
  static constexpr int any_arity = -1;

  Op op;
  std::string_view name;
  int arity;
  /// Every argument must fit this kind.
  ValueKind takes;
  Gives gives;
  Kernel kernel;
  /// What it changes with, besides its arguments.
  unsigned depends = 0;
  bool commutative = false;

  constexpr bool has_kernel() const {
    return kernel != Kernel::setup && kernel != Kernel::input && kernel != Kernel::service && kernel != Kernel::rows &&
           kernel != Kernel::table && kernel != Kernel::loop && kernel != Kernel::list;
  }
};

inline constexpr auto operations = [] {
  using Gives = Operation::Gives;
  using Kernel = Operation::Kernel;
  constexpr ValueKind masks = ValueKind::mask, indices = ValueKind::index, any = ValueKind::real;
  constexpr int many = Operation::any_arity;
  constexpr bool commutes = true;
  // clang-format off
  return std::to_array<Operation>({
      {Op::constant,         "constant",         0,    any,     Gives::declared,      Kernel::setup},
      {Op::global,           "global",           0,    any,     Gives::declared,      Kernel::setup,   depends::on_world},
      {Op::own,              "own",              0,    any,     Gives::declared,      Kernel::input,   depends::on_agent},
      {Op::other,            "other",            0,    any,     Gives::declared,      Kernel::input,   depends::on_other},
      {Op::offset,           "offset",           0,    any,     Gives::declared,      Kernel::input,   depends::on_pair},
      {Op::squared_distance, "squared_distance", 0,    any,     Gives::declared,      Kernel::input,   depends::on_pair},
      {Op::other_handle,     "other_handle",     0,    any,     Gives::declared,      Kernel::input,   depends::on_pair},
      {Op::enclosing,        "enclosing",        1,    any,     Gives::widest,        Kernel::input,   depends::on_pair},
      {Op::call,             "call",             many, any,     Gives::declared,      Kernel::service, depends::on_agent},
      {Op::result,           "result",           1,    any,     Gives::declared,      Kernel::service},
      {Op::aggregate,        "aggregate",        4,    any,     Gives::declared,      Kernel::service, depends::on_agent},
      {Op::counter,          "counter",          0,    any,     Gives::declared,      Kernel::setup},
      {Op::loop,             "loop",             many, any,     Gives::declared,      Kernel::loop},
      {Op::element,          "element",          1,    any,     Gives::declared,      Kernel::list},
      {Op::whole,            "whole",            1,    any,     Gives::real,          Kernel::list},
      {Op::keep,             "keep",             2,    any,     Gives::real,          Kernel::list,    depends::on_agent},
      {Op::enter,            "rows",             1,    masks,   Gives::declared,      Kernel::rows},
      {Op::gather,           "gather",           2,    any,     Gives::declared,      Kernel::rows},
      {Op::scatter,          "scatter",          2,    any,     Gives::declared,      Kernel::rows},
      {Op::copy,             "copy",             1,    any,     Gives::widest,        Kernel::lanes},
      {Op::negate,           "negate",           1,    any,     Gives::whole_or_real, Kernel::lanes},
      {Op::absolute,         "absolute",         1,    any,     Gives::widest,        Kernel::lanes},
      {Op::floor,            "floor",            1,    any,     Gives::widest,        Kernel::lanes},
      {Op::ceil,             "ceil",             1,    any,     Gives::widest,        Kernel::lanes},
      {Op::sqrt,             "sqrt",             1,    any,     Gives::real,          Kernel::lanes},
      {Op::add,              "add",              2,    any,     Gives::whole_or_real, Kernel::lanes, 0, commutes},
      {Op::subtract,         "subtract",         2,    any,     Gives::whole_or_real, Kernel::lanes},
      {Op::multiply,         "multiply",         2,    any,     Gives::widest,        Kernel::lanes, 0, commutes},
      {Op::divide,           "divide",           2,    any,     Gives::real,          Kernel::lanes},
      {Op::share,            "share",            2,    any,     Gives::real,          Kernel::lanes},
      {Op::modulo,           "modulo",           2,    any,     Gives::whole_or_real, Kernel::modulo},
      {Op::minimum,          "minimum",          2,    any,     Gives::widest,        Kernel::lanes},
      {Op::maximum,          "maximum",          2,    any,     Gives::widest,        Kernel::lanes},
      {Op::is_nan,           "is_nan",           1,    any,     Gives::mask,          Kernel::lanes},
      {Op::less,             "less",             2,    any,     Gives::mask,          Kernel::lanes},
      {Op::less_equal,       "less_equal",       2,    any,     Gives::mask,          Kernel::lanes},
      {Op::equal,            "equal",            2,    any,     Gives::mask,          Kernel::lanes, 0, commutes},
      {Op::not_equal,        "not_equal",        2,    any,     Gives::mask,          Kernel::lanes, 0, commutes},
      {Op::within,           "within",           3,    any,     Gives::mask,          Kernel::lanes},
      {Op::mask_and,         "and",              2,    masks,   Gives::mask,          Kernel::lanes, 0, commutes},
      {Op::mask_or,          "or",               2,    masks,   Gives::mask,          Kernel::lanes, 0, commutes},
      {Op::mask_and_not,     "and_not",          2,    masks,   Gives::mask,          Kernel::lanes},
      {Op::select,           "select",           3,    any,     Gives::widest_branch, Kernel::lanes},
      {Op::length,           "length",           3,    any,     Gives::real,          Kernel::lanes},
      {Op::nearest_image,    "nearest_image",    2,    any,     Gives::real,          Kernel::lanes},
      {Op::place,            "place",            2,    any,     Gives::real,          Kernel::lanes},
      {Op::sin,              "sin",              1,    any,     Gives::real,          Kernel::trigonometric},
      {Op::cos,              "cos",              1,    any,     Gives::real,          Kernel::trigonometric},
      {Op::tan,              "tan",              1,    any,     Gives::real,          Kernel::trigonometric},
      {Op::asin,             "asin",             1,    any,     Gives::real,          Kernel::transcendental},
      {Op::acos,             "acos",             1,    any,     Gives::real,          Kernel::transcendental},
      {Op::atan2,            "atan2",            2,    any,     Gives::real,          Kernel::transcendental},
      {Op::tanh,             "tanh",             1,    any,     Gives::real,          Kernel::transcendental},
      {Op::exp,              "exp",              1,    any,     Gives::real,          Kernel::transcendental},
      {Op::log,              "log",              1,    any,     Gives::real,          Kernel::transcendental},
      {Op::log10,            "log10",            1,    any,     Gives::real,          Kernel::transcendental},
      {Op::power,            "power",            2,    any,     Gives::real,          Kernel::transcendental},
      {Op::poisson,          "poisson",          2,    any,     Gives::real,          Kernel::variate},
      {Op::gamma,            "gamma",            2,    any,     Gives::real,          Kernel::variate},
      {Op::von_mises,        "von_mises",        2,    any,     Gives::real,          Kernel::variate},
      {Op::lot,              "lot",              2,    any,     Gives::real,          Kernel::lot},
      {Op::draw,             "draw",             3,    indices, Gives::real,          Kernel::draw,    depends::on_world},
      {Op::table,            "table",            1,    indices, Gives::declared,      Kernel::table},
      {Op::draw_by_table,    "draw_by_table",    3,    indices, Gives::real,          Kernel::table,   depends::on_world},
  });
  // clang-format on
}();

constexpr const Operation& operation(Op op) { return operations[static_cast<std::size_t>(op)]; }

static_assert(
    [] {
      for (std::size_t row = 0; row < operations.size(); ++row) {
        if (static_cast<std::size_t>(operations[row].op) != row) return false;
      }
      return true;
    }(),
    "the rows of `operations` are in the order of `Op`");

/// Two operations in one pass over the columns, each rounded as if alone: `outer(inner(a, b), c)`, or with `reversed`
/// `outer(c, inner(a, b))`.
struct Fusion {
  Op inner = Op::add, outer = Op::add;
  bool reversed = false;

  friend constexpr bool operator==(const Fusion&, const Fusion&) = default;
};

inline constexpr auto fusions = [] {
  std::array<Fusion, 15> all{};
  std::size_t count = 0;
  for (const Op inner : {Op::add, Op::subtract, Op::multiply}) {
    for (const Op outer : {Op::add, Op::subtract, Op::multiply}) all[count++] = {inner, outer, false};
    for (const Op outer : {Op::subtract, Op::divide}) all[count++] = {inner, outer, true};
  }
  return all;
}();

}  // namespace covey::detail
