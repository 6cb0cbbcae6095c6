#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "covey/simulation.h"
#include "io/columns.h"

namespace covey::detail {

/// Counts and measures over a run of any length, in bounded memory: when it is full it drops every second row.
class Series {
 public:
  /// With long lists among the measures, it is full sooner.
  static constexpr std::size_t most_rows = 20'000, most_values = 4'000'000;

  struct Row {
    std::int64_t step = 0;
    /// The time, the counts, the measures, then the count in each state of the `tallied` species.
    std::vector<double> values;
  };

  /// `names` stand for the values after the time.
  explicit Series(std::vector<std::string> names = {});
  explicit Series(const Scenario& scenario);

  /// Whether a row for this step would be kept.
  bool wants(std::int64_t step) const;
  void add(Row row);
  void add(const Simulation& simulation);
  /// The row for the present state, whether or not it would be kept. Throws `RunError` where a measure fails.
  Row row_of(const Simulation& simulation) const;

  /// Of the values before the states.
  const std::vector<std::string>& names() const { return names_; }
  const std::vector<int>& tallied() const { return tallied_; }
  /// The lists among `names`.
  const std::vector<ColumnGroup>& lists() const { return lists_; }
  const std::vector<Row>& rows() const { return rows_; }
  /// With the columns of `covey run --measures`.
  std::string csv() const;

 private:
  std::vector<std::string> names_;
  std::vector<int> tallied_;
  std::vector<ColumnGroup> lists_;
  std::vector<Row> rows_;
  std::int64_t stride_ = 1;
};

}  // namespace covey::detail
