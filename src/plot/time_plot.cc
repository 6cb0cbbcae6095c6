#include "plot/time_plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "base/color_maps.h"
#include "covey/run_tables.h"

namespace covey::detail {

void Trace::Extremes::take_in(const Extremes& later) {
  if (later.lowest.y < lowest.y || std::isnan(lowest.y)) lowest = later.lowest;
  if (later.highest.y >= highest.y || std::isnan(highest.y)) highest = later.highest;
}

void Trace::add(double time, double value) {
  constexpr std::size_t most_stretches = 4096;
  const Extremes sample{{time, value}, {time, value}};
  if (samples_++ % samples_per_stretch_ != 0) return stretches_.back().take_in(sample);
  if (stretches_.size() == most_stretches) {
    for (std::size_t pair = 0; pair < most_stretches / 2; ++pair) {
      stretches_[pair] = stretches_[2 * pair];
      stretches_[pair].take_in(stretches_[2 * pair + 1]);
    }
    stretches_.resize(most_stretches / 2);
    samples_per_stretch_ *= 2;
  }
  stretches_.push_back(sample);
}

std::vector<PlotPoint> Trace::points() const {
  std::vector<PlotPoint> points;
  for (const auto& [lowest, highest] : stretches_) {
    points.push_back(lowest.x < highest.x ? lowest : highest);
    if (lowest.x != highest.x) points.push_back(lowest.x < highest.x ? highest : lowest);
  }
  return points;
}

void arrange(Figure& figure) {
  if (figure.panels.size() > most_panels) {
    figure.caption += fmt::format(" The first {} of {} panels.", most_panels, figure.panels.size());
    figure.panels.resize(most_panels);
  }
  const bool maps = !figure.panels.empty() && figure.panels.front().map;
  figure.columns = figure.panels.size() > (maps ? 1 : 3) ? 2 : 1;
}

Panel join_panels(const ColumnGroup& list, std::vector<Panel> items) {
  // Okabe and Ito's. More lines than these have no legend, and run through a colour map in order.
  constexpr std::array palette{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000"};
  const std::vector<std::string> ramp = color_map(usual_color_map);
  Panel panel{.x = items.front().x, .y = {list.name}};
  if (items.size() < list.count) panel.y.label += fmt::format(" ({} of {})", items.size(), list.count);
  for (std::size_t item = 0; item < items.size(); ++item) {
    PlotSeries& series = panel.series.emplace_back(std::move(items[item].series.front()));
    const bool few = items.size() <= palette.size();
    series.name = few ? items[item].y.label.substr(list.name.size() + 1) : "";
    series.color = few ? palette.at(item) : ramp[item * (ramp.size() - 1) / items.size()];
  }
  return panel;
}

std::string title_of(const Scenario& scenario) { return scenario.title().empty() ? scenario.name() : scenario.title(); }

RunPlot::RunPlot(const Scenario& scenario) : scenario_(scenario), columns_(measures_columns(scenario)) {
  columns_.erase(columns_.begin(), columns_.begin() + 2);
  groups_ = measure_groups(scenario, columns_);
  traces_.resize(columns_.size());
}

void RunPlot::record(const Simulation& simulation) {
  seed_ = simulation.seed();
  const std::vector<double> row = measures_row(simulation);
  const auto values = std::span(row).last(traces_.size());
  for (const ColumnGroup& group : groups_) {
    for (std::size_t column = group.first; column < group.first + std::min(group.count, most_lines); ++column)
      traces_[column].add(simulation.time(), values[column]);
  }
}

Figure RunPlot::figure() const {
  Figure figure{.title = title_of(scenario_), .caption = fmt::format("Seed {}.", seed_)};
  Panel counts{.x = {"time"}, .y = {"count"}};
  bool counts_change = false;
  for (const ColumnGroup& group : groups_) {
    const std::size_t column = group.first;
    if (column >= scenario_.species().size()) {
      std::vector<Panel> items;
      for (std::size_t item = column; item < column + std::min(group.count, most_lines); ++item)
        items.push_back({.x = {"time"}, .y = {columns_[item]}, .series = {{.points = traces_[item].points()}}});
      figure.panels.push_back(group.is_list ? join_panels(group, std::move(items)) : std::move(items.front()));
      continue;
    }
    const std::vector<PlotPoint> points = traces_[column].points();
    if (scenario_.species()[column].is_grid) continue;
    counts.series.push_back({columns_[column], scenario_.species()[column].color, points});
    counts_change |= std::ranges::adjacent_find(points, std::not_equal_to{}, &PlotPoint::y) != points.end();
  }
  if (!counts.series.empty() || figure.panels.empty())
    figure.panels.insert(counts_change ? figure.panels.begin() : figure.panels.end(), counts);
  arrange(figure);
  return figure;
}

}  // namespace covey::detail
