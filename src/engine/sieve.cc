#include "engine/sieve.h"

#include "base/overloaded.h"
#include "engine/perception.h"

namespace covey::detail {
namespace {

bool is_published(const PairInput& input) { return std::holds_alternative<pair_input::Published>(input); }

bool is_of_other_alone(const kernel::Nearest& kernel) {
  return kernel.filter_terms.size() == 1 && kernel.filter->inputs.size() == 1 && is_published(kernel.filter->inputs[0]);
}

/// The nearest images of these offsets, as `offset_between` takes them.
ValueRange nearest_images(ValueRange offsets, double side) {
  const double half = side / 2;
  if (side == 0 || (offsets.low >= -half && offsets.high <= half)) return offsets;
  if (offsets.low > half) return {offsets.low - side, offsets.high - side};
  if (offsets.high < -half) return {offsets.low + side, offsets.high + side};
  return {-half, half};
}

/// Widens the bounds of each input that is a published column to hold its values for these agents.
void add_published(const PairProgram& filter, const Perception& perception, std::span<const Tree::Point> points,
                   ValueRange* bounds) {
  for (std::size_t index = 0; index < filter.inputs.size(); ++index) {
    if (!is_published(filter.inputs[index])) continue;
    const Buffer<double>& values = perception.published[std::get<pair_input::Published>(filter.inputs[index]).column];
    for (const Tree::Point& point : points) bounds[index].add(ValueRange::of(values[point.index]));
  }
}

}  // namespace

bool can_sift(const kernel::Nearest& kernel) {
  return std::ranges::count(kernel.filter_terms, FilterTerm::Source::input, &FilterTerm::source) > 0;
}

void FilterBounds::set_other(const Perception& perception, std::uint32_t handle) {
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    if (const auto* const from = std::get_if<pair_input::Published>(&kernel_.filter->inputs[index]))
      inputs_[index] = ValueRange::of(perception.published[from->column][handle]);
  }
}

void FilterBounds::set_others(std::span<const ValueRange> bounds) {
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    if (is_published(kernel_.filter->inputs[index])) inputs_[index] = bounds[index];
  }
}

void FilterBounds::set_places(const Box& from, const Box& to, Vec period) {
  std::array<ValueRange, 3> offsets;
  ValueRange squared{0, 0};
  for (int axis = 0; axis < 3; ++axis) {
    const ValueRange& offset = offsets[axis] =
        nearest_images({to.low[axis] - from.high[axis], to.high[axis] - from.low[axis]}, period[axis]);
    const double least = std::max({offset.low, -offset.high, 0.0});
    const double most = std::max(-offset.low, offset.high);
    squared = {squared.low + least * least, squared.high + most * most};
  }
  for (std::size_t index = 0; index < inputs_.size(); ++index) {
    ValueRange& input = inputs_[index];
    match(
        kernel_.filter->inputs[index], [&](pair_input::Offset offset) { input = offsets[offset.axis]; },
        [&](pair_input::SquaredDistance) { input = squared; },
        [&](pair_input::Distance) {
          input = {std::sqrt(squared.low), std::sqrt(squared.high)};
        },
        [&](pair_input::OtherHandle) {
          input = {0, 0x1p32};
        },
        [](pair_input::Published) {}, [](pair_input::Argument) {});
  }
}

ValueRange FilterBounds::compute() {
  using Source = FilterTerm::Source;
  for (std::size_t index = 0; index < terms_.size(); ++index) {
    const auto& [source, kind, op, args, constant] = kernel_.filter_terms[index];
    const auto [low, high, may_be_nan] = source == Source::operation
                                             ? bounds_of(op, terms_[args[0]], terms_[args[1]], terms_[args[2]])
                                         : source == Source::input    ? inputs_[args[0]]
                                         : source == Source::constant ? ValueRange::of(constant)
                                         : source == Source::fraction ? ValueRange{0, 1}
                                                                      : ValueRange::anything();
    const ValueRange possible = kind == ValueKind::mask ? ValueRange{0, 1} : ValueRange::anything();
    terms_[index] = {std::max(low, possible.low), std::min(high, possible.high), may_be_nan};
  }
  return terms_.back();
}

void Sieve::build(const kernel::Nearest& kernel, const Perception& perception, Workers& workers) {
  thinned_ = false;
  of_all_.assign(kernel.filter->inputs.size(), {});
  of_nodes_.clear();
  if (!can_sift(kernel) || std::ranges::none_of(kernel.filter->inputs, is_published)) return;
  add_published(*kernel.filter, perception, perception.trees[kernel.tree].points(), of_all_.data());
  thin_out(kernel, perception, workers);
  if (!is_of_other_alone(kernel)) bound_nodes(kernel, perception, workers);
}

void Sieve::thin_out(const kernel::Nearest& kernel, const Perception& perception, Workers& workers) {
  const Tree& everyone = perception.trees[kernel.tree];
  const std::vector<Tree::Point>& points = everyone.points();
  std::vector<std::uint8_t> may_pass(points.size());
  workers.for_blocks(points.size(), [&](std::size_t begin, std::size_t end) {
    FilterBounds bounds(kernel);
    for (std::size_t at = begin; at < end; ++at) {
      bounds.set_other(perception, points[at].index);
      may_pass[at] = bounds.may_pass() ? 1 : 0;
    }
  });
  thinned_ = std::ranges::find(may_pass, 0) != may_pass.end();
  if (!thinned_) return;
  some_.points().clear();
  for (std::size_t at = 0; at < points.size(); ++at) {
    if (may_pass[at] != 0) some_.points().push_back(points[at]);
  }
  some_.build(everyone.period(), workers);
}

void Sieve::bound_nodes(const kernel::Nearest& kernel, const Perception& perception, Workers& workers) {
  const Tree& tree = thinned_ ? some_ : perception.trees[kernel.tree];
  const std::size_t inputs = of_all_.size();
  const std::size_t leaves = tree.nodes().size() / 2;
  of_nodes_.resize(tree.nodes().size() * inputs);
  workers.for_blocks(leaves, [&](std::size_t begin, std::size_t end) {
    for (std::size_t leaf = leaves + begin; leaf < leaves + end; ++leaf) {
      const Tree::Node& node = tree.nodes()[leaf];
      add_published(*kernel.filter, perception, std::span(tree.points()).subspan(node.begin, node.end - node.begin),
                    &of_nodes_[leaf * inputs]);
    }
  });
  for (std::size_t node = tree.nodes().size() - 1; node > 1; --node) {
    for (std::size_t input = 0; input < inputs; ++input)
      of_nodes_[node / 2 * inputs + input].add(of_nodes_[node * inputs + input]);
  }
}

SiftedSearch::SiftedSearch(const Sieve& sieve, const kernel::Nearest& kernel, const Perception& perception,
                           std::span<const Operand> args)
    : sieve_(sieve),
      kernel_(kernel),
      perception_(perception),
      everyone_(perception.trees[kernel.tree]),
      args_(args),
      bounds_(kernel) {}

bool SiftedSearch::may_give_nan(const Tile& tile, Operand radius) {
  Box searchers;
  for (std::size_t row = 0; row < tile.count; ++row) {
    if (radius[row] >= 0) searchers.add(tile.position(row));
  }
  if (everyone_.points().empty() || searchers.low.x > searchers.high.x) return false;
  bounds_.set_places(searchers, everyone_.nodes()[1].box, everyone_.period());
  bounds_.set_others(sieve_.of_all_);
  bounds_.set_own([&](std::size_t argument) {
    ValueRange own;
    for (std::size_t row = 0; row < tile.count; ++row) {
      if (radius[row] >= 0) own.add(ValueRange::of(args_[argument][row]));
    }
    return own;
  });
  return bounds_.compute().may_be_nan;
}

bool SiftedSearch::all_pass() const { return is_of_other_alone(kernel_); }

void SiftedSearch::nearest(std::size_t row, const Tree::Search& search, Tree::Indexes& found) {
  found.clear();
  if (search.most == 0) return;
  from_ = {search.centre, search.centre};
  bounds_.set_own([&](std::size_t argument) { return ValueRange::of(args_[argument][row]); });
  tree().nearest(search, found_, this);
  for (const Tree::Found& each : found_) found.push_back(each.index);
}

bool SiftedSearch::may_admit_any(std::size_t node) {
  bounds_.set_places(from_, tree().nodes()[node].box, everyone_.period());
  if (!sieve_.of_nodes_.empty()) bounds_.set_others(std::span(sieve_.of_nodes_).subspan(node * sieve_.of_all_.size()));
  return bounds_.may_pass();
}

bool SiftedSearch::admits(const Tree::Point& point) {
  bounds_.set_places(from_, {point.position, point.position}, everyone_.period());
  bounds_.set_other(perception_, point.index);
  return bounds_.may_pass();
}

}  // namespace covey::detail
