#include "space/grid.h"

namespace covey::detail {
namespace {

/// `std::partition_point` without its branches, half of which are mispredicted.
template <class T, class Before>
const T* first_not(const T* first, std::size_t count, const Before& before) {
  for (; count > 1; count -= count / 2) first += before(first[count / 2 - 1]) ? count / 2 : 0;
  return first + (count == 1 && before(*first) ? 1 : 0);
}

}  // namespace

double Grid::coordinate(int axis, double at) const {
  if (rows_.empty()) return cells_.along(axis, compressed_ ? compressed_->along(axis, at) : at);
  return axis == 0 ? at : row_number(axis, at);
}

Grid::Spans Grid::spans(int axis, const Box& box, Vec period) const {
  Spans found;
  const auto add = [&](double low, double high, bool across) {
    low = std::max(low, bounds_.low[axis]);
    high = std::min(high, bounds_.high[axis]);
    if (low > high) return;
    const Span span{coordinate(axis, low), coordinate(axis, high), across};
    if (found.count == 1 && span.first <= found.spans[0].last) {
      found.spans[0] = {found.spans[0].first, span.last, true};
    } else {
      found.spans[found.count++] = span;
    }
  };
  const double low = box.low[axis];
  const double high = box.high[axis];
  const double side = period[axis];
  if (side == 0 || (low >= 0 && high < side)) {
    add(low, high, false);
  } else if (high - low >= side) {
    add(0, side, true);
  } else if (low < 0) {
    add(0, high, false);
    add(low + side, side, true);
  } else {
    add(0, high - side, true);
    add(low, side, false);
  }
  return found;
}

std::size_t Grid::first_row_from(double z, double y) const {
  const auto before = [&](const Row& row) { return row.z == z ? row.y < y : row.z < z; };
  const std::uint32_t* const bucket = &starts_[bucket_of(z, y)];
  return first_not(&rows_[bucket[0]], bucket[1] - bucket[0], before) - rows_.data();
}

SlotRange Grid::run_in_row(std::size_t row, const Span& along, bool across) const {
  const double* const last = x_.data() + rows_[row + 1].begin;
  const double* const begin = first_not(&x_[rows_[row].begin], rows_[row + 1].begin - rows_[row].begin,
                                        [&](double x) { return x < along.first; });
  // The run is about to be read anyway, so its end is found by reading it.
  const double* const end = std::find_if(begin, last, [&](double x) { return x > along.last; });
  return {static_cast<std::uint32_t>(begin - x_.data()), static_cast<std::uint32_t>(end - x_.data()),
          across || along.across};
}

void Grid::find_sparse_runs(const Spans& xs, const Spans& ys, const Span& zs, std::vector<SlotRange>& runs) const {
  const std::size_t end = rows_.size() - 1;
  for (std::size_t layer = zs.first > 0 ? first_row_from(zs.first, -infinity) : 0;
       layer < end && rows_[layer].z <= zs.last;) {
    const double z = rows_[layer].z;
    for (const Span& rows : ys) {
      for (auto row = first_row_from(z, rows.first); row < end && rows_[row].z == z && rows_[row].y <= rows.last;
           ++row) {
        for (const Span& x : xs) runs.push_back(run_in_row(row, x, rows.across || zs.across));
      }
    }
    layer = z < zs.last ? first_row_from(z, infinity) : end;
  }
}

void Grid::find_runs(const Box& box, Vec period, std::vector<SlotRange>& runs) const {
  runs.clear();
  const Spans xs = spans(0, box, period);
  const Spans ys = spans(1, box, period);
  for (const Span& zs : spans(2, box, period)) {
    if (!rows_.empty()) {
      find_sparse_runs(xs, ys, zs, runs);
      continue;
    }
    for (int z = static_cast<int>(zs.first); z <= zs.last; ++z) {
      for (const Span& rows : ys) {
        for (int y = static_cast<int>(rows.first); y <= rows.last; ++y) {
          const std::uint32_t* const row = row_at(y, z);
          for (const Span& x : xs) {
            runs.push_back({row[static_cast<int>(x.first)], row[static_cast<int>(x.last) + 1],
                            x.across || rows.across || zs.across});
          }
        }
      }
    }
  }
}

}  // namespace covey::detail
