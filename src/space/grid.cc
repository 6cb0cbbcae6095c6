#include "space/grid.h"

#include <atomic>
#include <bit>
#include <numeric>
#include <tuple>

#include "base/maths.h"

namespace covey::detail {
namespace {

/// The points wanted in a square or cube as wide as a row is high. Starting a run costs as much as testing that many.
constexpr double points_per_tile = 4;
/// Occupancy is the mean number of points in a point's cell. Above this, a sparse grid pays for its slower searches.
constexpr double crowded = 48;
/// Above an occupancy of `bunched`, the grid is given `refinement` times as many cells.
constexpr double bunched = 9, refinement = 4;
/// Of a sparse grid, on average.
constexpr std::size_t points_per_bucket = 4;
/// The least that a row's height or a side may be, so that its reciprocal is finite.
constexpr double tiny = 1e-290;

/// The side of the tiles that hold `points_per_tile` each, if the points fill the extent. A thin axis has one tile.
double even_spacing(Vec extent, std::size_t count) {
  std::array sides = {extent.x, extent.y, extent.z};
  std::ranges::sort(sides, std::greater{});
  const double line = sides[0] * points_per_tile / static_cast<double>(count);
  if (line >= sides[1]) return line;
  const double square = std::sqrt(line) * std::sqrt(sides[1]);
  return square >= sides[2] ? square : square * maths::pow(sides[2] / square, 1.0 / 3);
}

/// With a whole number of rows to the radius, a search touches the fewest.
double row_height_for(double spacing, double reach) {
  const double rows_in_reach = std::round(reach / spacing);
  return rows_in_reach >= 1 && rows_in_reach < 8 ? reach / rows_in_reach : spacing;
}

bool is_fine_enough(double occupancy, double row_height, double reach) {
  return occupancy <= crowded || row_height <= 2 * reach;
}

/// Puts each cell's points in order of x, and then of id. It is an insertion sort, since few points change order in a
/// step; a cell in which one has moved `far` is sorted afresh.
void order_within_cells(std::uint32_t* first, std::uint32_t* last, const std::uint32_t* cell, const double* x,
                        const double* ids) {
  constexpr std::ptrdiff_t far = 24;
  const auto less = [&](std::uint32_t a, std::uint32_t b) { return x[a] != x[b] ? x[a] < x[b] : ids[a] < ids[b]; };
  for (std::uint32_t* at = first + 1; at < last; ++at) {
    const std::uint32_t point = *at;
    // Along a row, x rises from cell to cell too.
    if (x[at[-1]] < x[point]) continue;
    std::uint32_t* hole = at;
    for (; hole > first && cell[hole[-1]] == cell[point] && less(point, hole[-1]) && at - hole < far; --hole)
      *hole = hole[-1];
    *hole = point;
    if (at - hole < far) continue;
    while (hole > first && cell[hole[-1]] == cell[point]) --hole;
    while (at + 1 < last && cell[at[1]] == cell[point]) ++at;
    std::sort(hole, at + 1, less);
  }
}

/// Lists the points band by band, a band being the cells with one value of `cell >> shift`.
void split_into_bands(std::size_t bands, int shift, Workers& workers, Grid::Scratch& scratch) {
  const std::size_t count = scratch.cell.size();
  const std::size_t parts = 4 * static_cast<std::size_t>(workers.threads());
  const std::uint32_t* const cell = scratch.cell.data();
  const std::size_t stride = round_up(bands, chunk) + chunk;
  std::vector<std::uint32_t> next(parts * stride);
  // Neighbouring slots mostly share a band, so whole stretches of them are counted and copied at once.
  const auto for_each_stretch = [&](const auto& visit) {
    workers.for_each(parts, true, [&](std::size_t part, int) {
      const std::size_t end = count * (part + 1) / parts;
      for (std::size_t begin = count * part / parts, at = begin; begin < end; begin = at) {
        const std::uint32_t band = cell[begin] >> shift;
        while (at < end && cell[at] >> shift == band) ++at;
        visit(next[part * stride + band], static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at - begin));
      }
    });
  };
  for_each_stretch([](std::uint32_t& total, std::uint32_t, std::uint32_t length) { total += length; });
  std::uint32_t start = 0;
  for (std::size_t band = 0; band < bands; ++band) {
    scratch.band_starts[band] = start;
    for (std::size_t part = 0; part < parts; ++part) start += std::exchange(next[part * stride + band], start);
  }
  scratch.banded.resize(count);
  for_each_stretch([&](std::uint32_t& to, std::uint32_t begin, std::uint32_t length) {
    std::iota(&scratch.banded[to], &scratch.banded[to] + length, begin);
    to += length;
  });
}

template <class Visit>
void for_each_point(const Grid::Scratch& scratch, std::size_t band, const Visit& visit) {
  const std::uint32_t* const banded = scratch.banded.data();
  const std::uint32_t end = scratch.band_starts[band + 1];
  if (scratch.banded.size() == 0) {
    for (std::uint32_t at = 0; at < end; ++at) visit(at);
    return;
  }
  for (std::uint32_t at = scratch.band_starts[band]; at < end; ++at) visit(banded[at]);
}

}  // namespace

void Grid::arrange(const Points& points, const double* ids, double reach, Simd simd, Workers& workers,
                   Scratch& scratch) {
  count_ = points.count;
  rows_.clear();
  compressed_.reset();
  scratch.order.resize(count_);
  bounds_ = bounds_of(points, simd, workers);
  if (count_ == 0) return;
  const Vec extent = bounds_.high - bounds_.low;
  if (try_cells(points, extent, reach, simd, workers, scratch)) return sort_into_cells(points, ids, workers, scratch);
  const double sparse_height = std::max(reach, row_height_ * 0x1p-30);
  const Vec compressed = compressed_.emplace(points, bounds_, reach, workers).extent();
  if (2 * even_spacing(compressed, count_) < even_spacing(extent, count_) &&
      try_cells(points, compressed, reach, simd, workers, scratch))
    return sort_into_cells(points, ids, workers, scratch);
  row_height_ = sparse_height;
  sort_into_rows(points, ids, workers, scratch);
}

bool Grid::try_cells(const Points& points, Vec extent, double reach, Simd simd, Workers& workers, Scratch& scratch) {
  const auto trial_of = [&](std::size_t cells) {
    const double spacing = std::max(even_spacing(extent, cells), tiny);
    choose_cells(points.dimensions, extent, spacing, reach);
    return Trial{spacing, row_height_, count_in_cells(points, simd, workers, scratch)};
  };
  first_trial_ = trial_of(count_);
  finer_trial_.reset();
  if (wants_finer_cells(first_trial_, reach)) finer_trial_ = trial_of(static_cast<std::size_t>(refinement) * count_);
  const Trial last = finer_trial_.value_or(first_trial_);
  return is_fine_enough(last.occupancy, last.row_height, reach);
}

bool Grid::wants_finer_cells(const Trial& trial, double reach) const {
  return trial.occupancy > bunched && count_ > few &&
         (trial.occupancy < refinement * crowded || trial.row_height <= 4 * reach);
}

bool Grid::is_as_for(double reach) const {
  if (count_ <= few) return true;
  const auto has_same_rows = [&](const Trial& trial) {
    return row_height_for(trial.spacing, reach) == trial.row_height;
  };
  const Trial last = finer_trial_.value_or(first_trial_);
  return rows_.empty() && !compressed_ && has_same_rows(first_trial_) && has_same_rows(last) &&
         wants_finer_cells(first_trial_, reach) == finer_trial_.has_value() &&
         is_fine_enough(last.occupancy, last.row_height, reach);
}

void Grid::choose_cells(int dimensions, Vec extent, double spacing, double reach) {
  row_height_ = row_height_for(spacing, reach);
  cells_ = {.origin = compressed_ ? Vec{} : bounds_.low};
  if (count_ <= few) {
    row_height_ = infinity;
    return;
  }
  for (int axis = 0; axis < dimensions; ++axis) {
    // Cells along a row cost nothing to pass, so they are narrow.
    cells_.scale[axis] = axis == 0 ? points_per_tile / spacing : 1 / row_height_;
    cells_.count[axis] = static_cast<int>(std::min(extent[axis] * cells_.scale[axis], 2e9)) + 1;
  }
  const double room = 2e9 / cells_.count[1] / cells_.count[2];
  if (cells_.count[0] > room) {
    cells_.scale.x *= room / cells_.count[0];
    cells_.count[0] = std::max(static_cast<int>(room), 1);
  }
}

void Grid::find_compressed_cells(const Points& points, Simd simd, Workers& workers, std::uint32_t* out) const {
  workers.for_blocks(count_, [&](std::size_t begin, std::size_t end) {
    std::array<std::array<double, Workers::largest_block + chunk>, 3> room;
    const Points compressed{{room[0].data(), room[1].data(), room[2].data()}, end - begin, points.dimensions};
    for (int axis = 0; axis < points.dimensions; ++axis) {
      compressed_->apply(axis, {points.axes[axis] + begin, compressed.count}, compressed.axes[axis]);
      std::fill_n(compressed.axes[axis] + compressed.count, chunk, 0);
    }
    Workers this_thread;
    find_cells(compressed, cells_, out + begin, simd, this_thread);
  });
}

double Grid::count_in_cells(const Points& points, Simd simd, Workers& workers, Scratch& scratch) {
  const std::size_t cells = static_cast<std::size_t>(cells_.count[0]) * cells_.count[1] * cells_.count[2];
  scratch.cell.resize(count_);
  if (compressed_) {
    find_compressed_cells(points, simd, workers, scratch.cell.data());
  } else {
    find_cells(points, cells_, scratch.cell.data(), simd, workers);
  }
  const std::uint32_t* const cell = scratch.cell.data();

  const bool shared = workers.shares(count_);
  const std::size_t wanted = shared ? 16 * static_cast<std::size_t>(workers.threads()) : 1;
  const int shift = static_cast<int>(std::bit_width((cells - 1) / wanted));
  const std::size_t bands = ((cells - 1) >> shift) + 1;
  scratch.band_starts.assign(bands + 1, 0);
  scratch.band_starts[bands] = static_cast<std::uint32_t>(count_);
  scratch.banded.resize(0);
  if (shared && bands > 1) split_into_bands(bands, shift, workers, scratch);

  // A counting sort. `next[cell]` first counts the cell's points, and then holds the slot for the next of them. Once
  // `sort_into_cells` has filled the cell, that is the first slot of the following cell, as `starts_` requires.
  starts_.resize(cells + 1);
  starts_[0] = 0;
  std::uint32_t* const next = starts_.data() + 1;
  std::atomic<std::uint64_t> squares = 0;
  workers.for_each(bands, shared, [&](std::size_t band, int) {
    std::uint32_t* const first = next + (band << shift);
    std::uint32_t* const last = next + std::min(cells, (band + 1) << shift);
    std::fill(first, last, 0);
    for_each_point(scratch, band, [=](std::uint32_t point) { ++next[cell[point]]; });
    std::uint64_t band_squares = 0;
    std::uint32_t start = scratch.band_starts[band];
    for (std::uint32_t* at = first; at != last; ++at) {
      band_squares += std::uint64_t{*at} * *at;
      start += std::exchange(*at, start);
    }
    squares += band_squares;
  });
  return static_cast<double>(squares) / static_cast<double>(count_);
}

void Grid::sort_into_cells(const Points& points, const double* ids, Workers& workers, Scratch& scratch) {
  const std::uint32_t* const cell = scratch.cell.data();
  std::uint32_t* const next = starts_.data() + 1;
  std::uint32_t* const order = scratch.order.data();
  workers.for_each(scratch.band_starts.size() - 1, true, [&](std::size_t band, int) {
    for_each_point(scratch, band, [=](std::uint32_t point) { order[next[cell[point]]++] = point; });
    order_within_cells(order + scratch.band_starts[band], order + scratch.band_starts[band + 1], cell, points.axes[0],
                       ids);
  });
}

void Grid::sort_entries(const Points& points, const double* ids, Workers& workers, Scratch& scratch) {
  using Entry = Scratch::Entry;
  const auto entry_of = [&](std::size_t at) -> Entry {
    const Vec point = points[at];
    return {by_layer_ ? row_number(2, point.z) : 0, row_number(1, point.y), point.x, static_cast<std::uint32_t>(at)};
  };
  // A counting sort by bucket, in which `next` serves as it does in `count_in_cells`.
  const std::size_t buckets = starts_.size() - 1;
  std::uint32_t* const next = starts_.data() + 1;
  std::fill_n(starts_.data(), starts_.size(), 0);
  scratch.cell.resize(count_);
  std::uint32_t* const bucket = scratch.cell.data();
  workers.for_blocks(count_, [&](std::size_t begin, std::size_t end) {
    for (std::size_t at = begin; at < end; ++at) {
      const Entry entry = entry_of(at);
      bucket[at] = static_cast<std::uint32_t>(bucket_of(entry.z, entry.y));
    }
  });
  for (std::size_t at = 0; at < count_; ++at) ++next[bucket[at]];
  std::exclusive_scan(next, next + buckets, next, std::uint32_t{0});
  for (std::uint32_t at = 0; at < count_; ++at) scratch.order[next[bucket[at]]++] = at;

  scratch.entries.resize(count_);
  Entry* const entries = scratch.entries.data();
  workers.for_blocks(count_, [&](std::size_t begin, std::size_t end) {
    for (std::size_t slot = begin; slot < end; ++slot) entries[slot] = entry_of(scratch.order[slot]);
  });
  const auto less = [&](const Entry& a, const Entry& b) {
    if (a.z != b.z || a.y != b.y) return a.z != b.z ? a.z < b.z : a.y < b.y;
    return a.x != b.x ? a.x < b.x : ids[a.point] < ids[b.point];
  };
  // Small buckets are shared out among the threads, and each large one takes them all.
  const auto is_large = [&](std::size_t index) { return workers.shares(starts_[index + 1] - starts_[index]); };
  workers.for_each(workers.blocks(buckets), workers.shares(count_), [&](std::size_t block, int) {
    for (auto index = block * workers.block(); index < std::min(buckets, (block + 1) * workers.block()); ++index) {
      if (!is_large(index)) std::sort(entries + starts_[index], entries + starts_[index + 1], less);
    }
  });
  for (std::size_t index = 0; index < buckets; ++index) {
    if (is_large(index)) workers.sort(entries + starts_[index], entries + starts_[index + 1], less);
  }
}

void Grid::sort_into_rows(const Points& points, const double* ids, Workers& workers, Scratch& scratch) {
  const std::size_t buckets = count_ / points_per_bucket + 1;
  by_layer_ = row_number(2, bounds_.high.z) > 0;
  const int axis = by_layer_ ? 2 : 1;
  buckets_per_row_ = static_cast<double>(buckets) / (row_number(axis, bounds_.high[axis]) + 1);
  last_bucket_ = static_cast<double>(buckets - 1);
  starts_.resize(buckets + 1);
  sort_entries(points, ids, workers, scratch);

  x_.resize(count_);
  for (std::uint32_t bucket = 0, slot = 0; bucket < buckets; ++bucket) {
    for (; slot < starts_[bucket + 1]; ++slot) {
      const Scratch::Entry& entry = scratch.entries[slot];
      if (slot == 0 || entry.z != rows_.back().z || entry.y != rows_.back().y)
        rows_.push_back({entry.z, entry.y, slot});
      x_[slot] = entry.x;
      scratch.order[slot] = entry.point;
    }
    starts_[bucket + 1] = static_cast<std::uint32_t>(rows_.size());
  }
  rows_.push_back({infinity, infinity, static_cast<std::uint32_t>(count_)});
}

}  // namespace covey::detail
