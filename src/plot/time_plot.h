#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "covey/simulation.h"
#include "io/columns.h"
#include "plot/figure.h"

namespace covey::detail {

/// A value over time, in little memory however long: of each stretch of samples it keeps the lowest and the highest.
class Trace {
 public:
  void add(double time, double value);
  std::vector<PlotPoint> points() const;

 private:
  struct Extremes {
    PlotPoint lowest, highest;

    void take_in(const Extremes& later);
  };

  std::vector<Extremes> stretches_;
  std::int64_t samples_ = 0, samples_per_stretch_ = 1;
};

/// The most panels that a figure shows, so that each stays readable.
inline constexpr std::size_t most_panels = 12;

/// Sets the number of columns, and leaves out the panels past `most_panels`, saying so in the caption.
void arrange(Figure& figure);

/// The items of a list share a panel, up to this many.
inline constexpr std::size_t most_lines = 32;

/// Makes one panel of those of a list's first items, each of which has one series.
Panel join_panels(const ColumnGroup& list, std::vector<Panel> items);

/// A scenario's title, or else its name.
std::string title_of(const Scenario& scenario);

/// The counts and measures of a run over time.
class RunPlot {
 public:
  explicit RunPlot(const Scenario& scenario);

  void record(const Simulation& simulation);
  Figure figure() const;

 private:
  Scenario scenario_;
  std::vector<std::string> columns_;
  std::vector<ColumnGroup> groups_;
  /// For each column; empty for one that is not drawn.
  std::vector<Trace> traces_;
  std::uint64_t seed_ = 0;
};

}  // namespace covey::detail
