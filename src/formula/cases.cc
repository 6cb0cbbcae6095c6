#include "formula/cases.h"

#include <algorithm>
#include <set>

#include "formula/algebra.h"
#include "formula/case_merger.h"
#include "formula/term_list.h"

namespace covey::detail {
namespace {

/// A selector is a whole number that is compared with many constants.
struct Selector {
  Ref ref = 0;
  std::set<double> values;
};

/// Of a test whether a whole number equals a constant: the item of that number, and the constant.
std::optional<std::pair<std::uint32_t, double>> test_in(const Graph& graph, const TermList& terms, std::size_t item) {
  const TermList::Item& test = terms.items[item];
  if (test.op != Op::equal || test.input) return {};
  for (const std::size_t side : {0, 1}) {
    const TermList::Item& number = terms.items[test.args[side]];
    const Ref other = terms.items[test.args[1 - side]].ref;
    const auto value = graph.constant_value(other);
    if (value && std::abs(*value) < 1e9 && fits(graph[other].kind, ValueKind::index) && !number.uniform &&
        number.is_number && graph[number.ref].kind == ValueKind::index)
      return std::pair(test.args[side], *value);
  }
  return {};
}

/// Splits the chains of choices on one selector.
class Splitter {
 public:
  /// What rests on the `settled` case numbers is merged already, and is not split again.
  Splitter(Graph& graph, const TermList& terms, const Selector& selector, const std::set<Ref>& settled)
      : graph_(graph), terms_(terms), selector_(selector), choices_(terms.items.size()), varies_(terms.items.size()) {
    for (std::size_t index = 0; index < terms.items.size(); ++index) {
      const TermList::Item& item = terms.items[index];
      if (const auto test = test_in(graph, terms, index); test && terms.items[test->first].ref == selector.ref) {
        tests_.emplace(test->second, index);
        choices_[index] = 1;
        varies_[index] = true;
        in_any_case_.push_back(zero_);
        continue;
      }
      if (operation(item.op).has_kernel() && !settled.contains(item.ref)) survey(index);
      in_any_case_.push_back(varies_[index] ? unknown : item.ref);
    }
  }

  /// Gives the term of each row's case.
  Ref split(std::unordered_map<Ref, Ref>& replaced) {
    const std::vector<std::uint32_t> heads = heads_of_chains();
    const double first = *selector_.values.begin();
    const auto count = static_cast<std::size_t>(*selector_.values.rbegin() - first) + 1;
    // The last case is for every other value.
    std::vector<std::vector<Ref>> cases(heads.size());
    for (std::size_t number = 0; number <= count; ++number) {
      begin_case(first + static_cast<double>(number));
      for (std::size_t head = 0; head < heads.size(); ++head) cases[head].push_back(in_case(heads[head]));
    }
    const Scalar from_first = Scalar{&graph_, selector_.ref} - first;
    const Ref case_number = select(apply(Op::within, from_first, 0, count), from_first, count).ref;
    CaseMerger merger(graph_, case_number);
    for (std::size_t head = 0; head < heads.size(); ++head) {
      const Ref chain = terms_.items[heads[head]].ref;
      if (const Ref merged = merger.merged(cases[head]); merged != chain) replaced[chain] = merged;
    }
    return case_number;
  }

 private:
  static constexpr Ref unknown = ~Ref{0};

  void survey(std::size_t index) {
    const TermList::Item& item = terms_.items[index];
    const bool is_logic = item.op == Op::mask_and || item.op == Op::mask_or || item.op == Op::mask_and_not;
    const bool chooses = is_logic || (item.op == Op::select && choices_[item.args[0]] > 0);
    for (const std::uint32_t arg : item.args) {
      varies_[index] = varies_[index] || varies_[arg];
      if (chooses) choices_[index] = std::min(choices_[index] + choices_[arg], fewest_tabulated_cases);
    }
  }

  /// The chains that something other than a chain reads.
  std::vector<std::uint32_t> heads_of_chains() const {
    std::vector<bool> is_read(terms_.items.size());
    for (const std::uint32_t output : terms_.outputs) is_read[output] = true;
    std::vector<std::uint32_t> heads;
    for (auto index = static_cast<std::uint32_t>(is_read.size()); index-- > 0;) {
      if (choices_[index] == fewest_tabulated_cases) {
        if (is_read[index]) heads.push_back(index);
      } else if (is_read[index] || !varies_[index]) {
        for (const std::uint32_t arg : terms_.items[index].args) is_read[arg] = true;
      }
    }
    return heads;
  }

  /// Forgets the terms of the last case.
  void begin_case(double value) {
    in_case_ = in_any_case_;
    const auto [first, last] = tests_.equal_range(value);
    for (auto test = first; test != last; ++test) in_case_[test->second] = one_;
  }

  bool is_known(std::uint32_t index) const { return in_case_[index] != unknown; }

  /// The argument that is all that remains of an item in this case, if its known arguments leave just one.
  std::optional<std::uint32_t> sole_argument(const TermList::Item& item) const {
    const auto is = [&](std::size_t arg, Ref constant) { return in_case_[item.args[arg]] == constant; };
    if (item.op == Op::select && (is(0, one_) || is(0, zero_))) return item.args[is(0, one_) ? 1 : 2];
    if (item.op == Op::mask_and_not && is(1, zero_)) return item.args[0];
    if (item.op != Op::mask_and && item.op != Op::mask_or) return {};
    const auto [neutral, decisive] = item.op == Op::mask_and ? std::pair(one_, zero_) : std::pair(zero_, one_);
    for (const std::size_t side : {0, 1}) {
      if (is(side, neutral)) return item.args[1 - side];
      if (is(side, decisive) && terms_.items[item.args[1 - side]].is_number) return item.args[side];
    }
    return {};
  }

  // By a loop, as the chains are long.
  Ref in_case(std::uint32_t wanted) {
    for (stack_ = {wanted}; !is_known(wanted);) {
      const std::uint32_t index = stack_.back();
      const TermList::Item& item = terms_.items[index];
      const std::optional<std::uint32_t> sole = sole_argument(item);
      const std::span<const std::uint32_t> needed = sole ? std::span(&*sole, 1) : std::span(item.args);
      if (const auto open = std::ranges::find_if(needed, [&](std::uint32_t arg) { return !is_known(arg); });
          open != needed.end()) {
        stack_.push_back(*open);
        continue;
      }
      in_case_[index] = sole ? in_case_[*sole] : rebuilt(item);
      stack_.pop_back();
    }
    return in_case_[wanted];
  }

  Ref rebuilt(const TermList::Item& item) {
    std::vector<Ref> args;
    for (const std::uint32_t arg : item.args) args.push_back(in_case_[arg]);
    return graph_.add(item.op, std::move(args), graph_[item.ref].tag);
  }

  Graph& graph_;
  const TermList& terms_;
  const Selector& selector_;
  const Ref zero_ = graph_.constant(0), one_ = graph_.constant(1);
  /// The items that test the selector for each value.
  std::multimap<double, std::uint32_t> tests_;
  /// For each item: the tests that it chooses by, up to the fewest that make a chain; and whether it rests on any test.
  std::vector<std::size_t> choices_;
  std::vector<bool> varies_;
  /// Each item's term in the case under way, and what is known of that beforehand.
  std::vector<Ref> in_case_, in_any_case_;
  std::vector<std::uint32_t> stack_;
};

/// The last one that is not settled, so that no other rests on it.
std::optional<Selector> next_selector(const Graph& graph, const TermList& terms, const std::set<Ref>& settled) {
  std::map<std::uint32_t, std::set<double>, std::greater<>> tested;
  for (std::size_t item = 0; item < terms.items.size(); ++item) {
    if (const auto test = test_in(graph, terms, item)) tested[test->first].insert(test->second);
  }
  for (const auto& [item, values] : tested) {
    // A table has an entry for each value in the range, tested or not.
    const bool is_dense = *values.rbegin() - *values.begin() < 16 * static_cast<double>(values.size());
    if (values.size() >= fewest_tabulated_cases && is_dense && !settled.contains(terms.items[item].ref))
      return Selector{terms.items[item].ref, values};
  }
  return {};
}

}  // namespace

void tabulate_cases(Graph& graph, std::span<const Ref> roots, const std::function<bool(Ref)>& is_number,
                    std::unordered_map<Ref, Ref>& replaced) {
  // An agent's old state and its new one, and a few more.
  constexpr int most_selectors = 4;
  std::set<Ref> selectors;
  std::set<Ref> case_numbers;
  for (int round = 0; round < most_selectors; ++round) {
    const TermList terms(graph, roots, {.replaced = replaced, .is_number = is_number});
    const std::optional<Selector> selector = next_selector(graph, terms, selectors);
    if (!selector) return;
    const Ref case_number = Splitter(graph, terms, *selector, case_numbers).split(replaced);
    case_numbers.insert(case_number);
    selectors.insert({selector->ref, case_number});
  }
}

}  // namespace covey::detail
