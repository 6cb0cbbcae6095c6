#include <bit>
#include <cmath>
#include <random>

#include "base/random.h"
#include "formula/algebra.h"
#include "formula/cases.h"
#include "formula/columns.h"
#include "formula/machine.h"
#include "trial.h"

// Programs against their terms, worked out one by one for each row: with no region, table or generated code.
namespace covey::test {
namespace {

using detail::Graph;
using detail::Op;
using detail::Program;
using detail::Ref;
using detail::Scalar;
using detail::ValueKind;

constexpr std::uint64_t run_seed = 7;
/// The first column holds ids, the second whole numbers from 0 to 39, and the rest anything.
constexpr std::size_t own_columns = 5;
using Rows = std::array<Numbers, own_columns>;

struct NoServices final : detail::Services {
  void serve(const Program::Call& /*call*/, std::span<const detail::Operand> /*args*/,
             std::span<double* const> /*results*/, std::size_t /*count*/) override {
    FAIL() << "these programs make no call";
  }
};

Numbers term_by_term(const Graph& graph, const Rows& rows, std::size_t row) {
  Numbers values;
  for (Ref ref = 0; ref < graph.size(); ++ref) {
    const detail::Term& term = graph[ref];
    std::array<double, 3> args{};
    for (std::size_t index = 0; index < term.args.size(); ++index) args[index] = values[term.args[index]];
    values.push_back(term.op == Op::constant ? std::bit_cast<double>(term.tag)
                     : term.op == Op::own    ? rows[term.tag][row]
                     : term.op == Op::draw   ? detail::draw(detail::draw_key(run_seed, term.tag), std::llround(args[0]),
                                                            std::llround(args[1]), std::llround(args[2]))
                                             : detail::folded(term.op, args));
  }
  return values;
}

class RandomTerms {
 public:
  explicit RandomTerms(unsigned seed) : random_(seed), wild_(seed % 2 == 0) {
    for (std::size_t column = 0; column < own_columns; ++column)
      numbers_.push_back({&graph, graph.declare(Op::own, column, column < 2 ? ValueKind::index : ValueKind::real)});
    masks_ = {numbers_[2] < numbers_[3]};
  }

  std::size_t below(std::size_t end) { return random_() % end; }

  double any_number() {
    const std::array odd = {0.0, -0.0, 1.0, 2.0, -3.0, 0.5, std::nan(""), infinity, -infinity, 1e-160, 1e160, 5e-324};
    return below(4) == 0 ? odd[below(wild_ ? odd.size() : 6)] : std::uniform_real_distribution(-4.0, 4.0)(random_);
  }

  Rows rows(std::size_t count) {
    Rows rows;
    for (std::size_t row = 0; row < detail::round_up(count, detail::chunk); ++row) {
      rows[0].push_back(static_cast<double>(random_() % 10'000'000'000'000));
      rows[1].push_back(static_cast<double>(below(40)));
      for (std::size_t column = 2; column < own_columns; ++column) rows[column].push_back(any_number());
    }
    return rows;
  }

  Scalar column(std::size_t index) const { return numbers_[index]; }
  Scalar draw() {
    return {&graph, graph.add(Op::draw, {column(0).ref, graph.constant(-1), graph.constant(3e9)}, random_())};
  }
  Scalar number() { return below(6) == 0 ? column(0).with(any_number()) : recent(numbers_); }
  Scalar mask() { return recent(masks_); }

  /// Of any operation that has a kernel.
  void add_term() {
    const detail::Operation& operation = detail::operations[below(detail::operations.size())];
    if (operation.op == Op::draw) return numbers_.push_back(draw());
    const auto either_kind = [&] { return below(5) == 0 ? mask() : number(); };
    Scalar made = select(mask(), either_kind(), either_kind());
    if (operation.has_kernel()) {
      std::vector<Ref> args;
      while (std::ssize(args) < operation.arity)
        args.push_back((operation.takes == ValueKind::mask ? mask() : either_kind()).ref);
      made.ref = graph.add(operation.op, args);
    }
    (graph[made.ref].kind == ValueKind::mask ? masks_ : numbers_).push_back(made);
  }

  Graph graph;

 private:
  Scalar recent(const std::vector<Scalar>& terms) {
    return terms[terms.size() - 1 - below(below(3) == 0 ? terms.size() : std::min<std::size_t>(terms.size(), 4))];
  }

  std::mt19937_64 random_;
  bool wild_;
  std::vector<Scalar> numbers_, masks_;
};

/// `expected` has the value of each of the first terms, for each row.
void expect_same_bits(const Program& program, std::span<const Ref> outputs, Rows rows,
                      const std::vector<Numbers>& expected) {
  const detail::GeneratedOnce::Eager eager;
  NoServices services;
  for (const detail::Simd simd : detail::supported_simd()) {
    detail::ListMemory lists;
    detail::Machine machine(program, simd, run_seed, lists);
    machine.read_globals({});
    for (const Program::Input& input : program.inputs) machine.bind(input, {rows[input.tag].data(), detail::chunk});
    machine.run(expected.size(), services);
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      for (std::size_t row = 0; row < expected.size(); ++row) {
        const double wanted = expected[row][outputs[output]];
        const double got = machine.output(output)[row];
        ASSERT_TRUE(std::isnan(wanted) ? std::isnan(got)
                                       : std::bit_cast<std::uint64_t>(wanted) == std::bit_cast<std::uint64_t>(got))
            << got << " for " << wanted << " in row " << row << " of output " << output << " with " << name_of(simd);
      }
    }
  }
}

std::vector<Numbers> all_values(const Graph& graph, const Rows& rows, std::size_t count) {
  std::vector<Numbers> values;
  while (values.size() < count) values.push_back(term_by_term(graph, rows, values.size()));
  return values;
}

std::ptrdiff_t count_of(const Program& program, Op op) {
  return std::ranges::count(program.body, op, &detail::Instruction::op);
}

TEST(Programs, GiveTheBitsOfTheirTermsWhateverTheRegionsAndTheGeneratedCode) {
  const std::size_t loops_before = detail::GeneratedOnce::Eager::loops;
  std::ptrdiff_t regions = 0;
  std::ptrdiff_t inner_regions = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    RandomTerms terms(seed);
    std::vector<Ref> outputs;
    for (std::size_t left = seed % 50 == 0 ? 900 : 90; left > 0; --left) {
      terms.add_term();
      if (left == 1 || terms.below(15) == 0) outputs.insert(outputs.end(), {terms.number().ref, terms.mask().ref});
    }
    const std::size_t count = seed % 10 == 1 ? detail::tile_size : 1 + terms.below(40);
    const Rows rows = terms.rows(count);
    const Program program = build_program(terms.graph, outputs);
    expect_same_bits(program, outputs, rows, all_values(terms.graph, rows, count));
    regions += count_of(program, Op::enter);
    inner_regions += std::ranges::count_if(program.region_parents, [](std::uint32_t parent) { return parent != 0; });
  }
  EXPECT_GT(regions, 300);
  EXPECT_GT(inner_regions, 50);
  if (std::ranges::any_of(detail::supported_simd(), detail::generates_code)) {
    EXPECT_GT(detail::GeneratedOnce::Eager::loops, loops_before + 300);
  }
}

TEST(Programs, ComputeACostlyBranchInARegionAndACheapOneInPlace) {
  RandomTerms terms(1);
  const Scalar x = terms.column(2);
  const auto program_of = [&](Scalar branch) {
    return build_program(terms.graph, std::array{select(x < 0, branch, 1).ref});
  };
  EXPECT_EQ(count_of(program_of(x * x + 1), Op::enter), 0);
  const Program costly = program_of(apply(Op::exp, x));
  EXPECT_NE(std::ranges::find(costly.body, Op::exp, &detail::Instruction::op)->region, 0);
}

TEST(Programs, KeepTheBitsOfChainsOfCasesThatBecomeTables) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    RandomTerms terms(seed);
    const Scalar state = terms.column(1);
    Scalar value = terms.column(2);
    Scalar next = state;
    Scalar open = state.with(1);
    for (int each = 3; each < 36; each += 1 + (terms.below(8) == 0 ? 1 : 0)) {
      terms.add_term();
      const Scalar fires = select(open & equal(state, each), terms.draw() < 0.3 + each / 100.0, 0);
      open = and_not(open, fires);
      next = select(fires, terms.below(40), next);
      value = select(equal(state, each), each % 7 == 0 ? terms.number() : terms.draw() * (each + 0.5) + value, value);
    }
    Scalar after = value;
    for (int each = 0; each < 30; ++each) after = select(equal(next, each), value * (each + 2) + terms.draw(), after);
    const std::array outputs = {value.ref, next.ref, after.ref, open.ref};
    const Rows rows = terms.rows(200);
    const std::vector<Numbers> expected = all_values(terms.graph, rows, 200);

    detail::ProgramOptions options;
    // No whole number or mask on which the chains choose can be NaN.
    options.is_number = [&](Ref ref) { return ref == state.ref || ref == next.ref; };
    tabulate_cases(terms.graph, outputs, options.is_number, options.replaced);
    const Program program = build_program(terms.graph, outputs, options);
    expect_same_bits(program, outputs, rows, expected);
    EXPECT_GT(count_of(program, Op::draw_by_table), 1);
  }
}

}  // namespace
}  // namespace covey::test
