// A sweep for the studio's experiment panel. Each of its workers plans the same one, and does some of the runs.
#include <emscripten/bind.h>

#include <nlohmann/json.hpp>
#include <optional>

#include "base/color_maps.h"
#include "base/limits.h"
#include "io/csv_reader.h"
#include "plot/panel_scales.h"
#include "plot/sweep_plot.h"
#include "render/page_data.h"
#include "sweep/axis.h"
#include "sweep/rows.h"
#include "wasm/model.h"

namespace covey::wasm {
namespace {

using detail::Json;

std::optional<Sweep> sweep;

/// The model's overrides and sliders, but for those of the keys that vary.
std::vector<Override> fixed_values(const Js& model, const std::vector<std::string>& vary) {
  std::vector<Override> values = overrides_from(model["overrides"]);
  for (const Override& setting : overrides_from(model["settings"])) {
    std::erase_if(values, [&](const Override& earlier) { return detail::same_key(earlier.key, setting.key); });
    values.push_back(setting);
  }
  for (const std::string& axis : vary) {
    std::erase_if(values,
                  [&](const Override& each) { return detail::same_key(each.key, axis.substr(0, axis.find('='))); });
  }
  return values;
}

Js plan_sweep(const Js& model, const Js& design) {
  SweepSettings settings{.vary = emscripten::vecFromJSArray<std::string>(design["vary"]),
                         .replicates = whole_from(design["replicates"], "replicates", Sweep::most_runs).value_or(1),
                         .seed = seed_from(model["seed"])};
  settings.runs = {
      .steps = whole_from(design["steps"], "steps", detail::limits::steps),
      .average_last = whole_from(design["averageLast"], "the steps to average", detail::limits::steps).value_or(0),
      .hashes = false};
  const std::vector<Override> fixed = fixed_values(model, settings.vary);
  const Scenario scenario = Scenario::from_text(text_from(model["text"]), text_from(model["name"]), fixed,
                                                maps_of(model, "Drop that file on the page."));
  if (const Js start = model["start"]; !start.isUndefined())
    settings.runs.start =
        std::make_shared<const RecordedStart>(text_from(start["name"]), scenario, start_options_of(start));
  sweep.emplace(scenario, settings);
  std::vector<std::string> warnings;
  for (const Warning& warning : sweep->warnings()) warnings.push_back(warning.text());
  Js plan = Js::object();
  plan.set("runs", static_cast<double>(sweep->experiment().size()));
  plan.set("columns", Js::array(sweep->columns()));
  plan.set("header", sweep->csv_header());
  plan.set("fixed", js_overrides(fixed));
  plan.set("warnings", Js::array(warnings));
  return plan;
}

Js sweep_run(int run) {
  const RunResult result = sweep.value().experiment().run_one(run);
  Js done = Js::object();
  const std::string row = sweep->csv_row(run, result);
  detail::Cells cells;
  detail::split_cells(std::string_view(row).substr(0, row.size() - 1), ',', cells);
  done.set("row", row);
  done.set("cells", Js::array(cells));
  done.set("error", result.error);
  return done;
}

Json axis_json(const std::string& label, const detail::Scale& scale) {
  Json ticks = Json::array();
  for (const auto& [value, text] : scale.ticks()) ticks.push_back({{"at", scale.share(value)}, {"text", text}});
  return {{"label", label}, {"ticks", ticks}, {"unit", scale.share(1) - scale.share(0)}};
}

/// All places are shares of an axis, from 0 to 1.
Json panel_json(const detail::Panel& panel) {
  const detail::Scale x = x_scale(panel), y = y_scale(panel), shades = shade_scale(panel);
  Json all = Json::array();
  for (const detail::PlotSeries& series : panel.series) {
    Json points = Json::array();
    for (const auto& [across, up, z] : series.points)
      points.push_back({x.share(across), y.share(up), panel.map ? shades.share(z) : y.share(up + z) - y.share(up)});
    all.push_back({{"name", series.name}, {"color", series.color}, {"line", series.line}, {"points", points}});
  }
  Json json = {{"x", axis_json(panel.x.label, x)}, {"y", axis_json(panel.y.label, y)}, {"series", all}};
  if (panel.map) json["shades"] = axis_json(panel.title, shades);
  return json;
}

/// The figure of `covey sweep --plot` for these rows, as viewer/src/studio/sweep-plot.ts draws it.
std::string sweep_plot(const Js& rows) {
  std::map<std::int64_t, RunResult> results;
  for (const std::string& row : emscripten::vecFromJSArray<std::string>(rows))
    results[detail::run_of_row(row)] = detail::result_of_row(sweep.value(), row).value();
  const detail::Figure figure = detail::sweep_figure(sweep.value(), results);
  Json panels = Json::array();
  for (const detail::Panel& panel : figure.panels) panels.push_back(panel_json(panel));
  return detail::json_for_page(
      {{"caption", figure.caption}, {"ramp", detail::color_map(detail::usual_color_map)}, {"panels", panels}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(sweep) {
  emscripten::function("planSweep", guarded<plan_sweep>);
  emscripten::function("sweepRun", guarded<sweep_run>);
  emscripten::function("sweepPlot", guarded<sweep_plot>);
}

}  // namespace covey::wasm
