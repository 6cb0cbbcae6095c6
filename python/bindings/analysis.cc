#include <atomic>

#include "bindings/convert.h"
#include "bindings/gil.h"
#include "covey/frame_measures.h"
#include "covey/neighbour_index.h"
#include "covey/recording.h"
#include "io/output_file.h"
#include "sweep/results_file.h"

namespace covey::python {
namespace {

/// A sweep whose runs Python's threads do side by side.
struct Plan {
  Plan(const Scenario& scenario, std::vector<std::string> vary, std::int64_t samples, std::int64_t replicates,
       std::int64_t average_last, std::optional<std::int64_t> steps, std::optional<std::uint64_t> seed,
       const std::optional<std::string>& start)
      : sweep(scenario, {.vary = std::move(vary),
                         .samples = samples,
                         .replicates = replicates,
                         .average_last = average_last,
                         .steps = steps,
                         .seed = seed,
                         .start = start ? std::make_shared<RecordedStart>(*start, scenario) : nullptr}) {}

  /// The run's row, and why it failed if it did.
  std::pair<std::string, std::string> execute(std::int64_t index) const {
    const WithoutGil released;
    const auto result = sweep.execute(index, {.threads = 1}, [&] { return cancelled.load(); });
    if (!result) throw RunError("the sweep was stopped");
    return {result->row, result->error};
  }

  detail::Sweep sweep;
  std::atomic<bool> cancelled = false;
};

void open_results(detail::ResultsFile* results, const Plan& plan, const std::string& path, bool overwrite) {
  const WithoutGil released;
  new (results) detail::ResultsFile(plan.sweep, path, {}, overwrite);
}

/// Reads a recording frame by frame, so that Python can answer Ctrl-C and show progress.
struct Measurer {
  Measurer(const std::vector<std::string>& paths, const RecordingOptions& options, std::optional<double> link)
      : recording(paths, options), measures{options.period, link, recording.info().velocities_per_frame} {}

  /// The frame's number, its measures and its time; nothing after the last.
  std::vector<double> next() {
    const WithoutGil released;
    if (!recording.next(frame)) return {};
    std::vector<double> row = measures.values(frame.positions, frame.velocities);
    row.insert(row.begin(), static_cast<double>(frame.number));
    row.push_back(frame.time);
    return row;
  }

  Recording recording;
  FrameMeasures measures;
  Frame frame;
};

nb::dict measure_frame(const Points& positions, const Points& velocities, const std::vector<double>& period,
                       std::optional<double> link) {
  const FrameMeasures measures{vector_of(period), link};
  const std::vector<double> values = measures.values(vectors_of(positions), vectors_of(velocities));
  nb::dict named;
  for (std::size_t at = 0; const std::string& name : measures.names()) named[name.c_str()] = values[at++];
  return named;
}

/// For each place, the indices of the `k` nearest points (or -1) and the offsets to them. With `own`, the places are
/// the points, and none finds itself.
nb::tuple nearest_points(const Points& points, const Points& places, std::size_t k, double radius,
                         const std::vector<double>& period, bool own) {
  const NeighbourIndex index(vectors_of(points), vector_of(period));
  const std::vector<Vec> centers = vectors_of(places);
  const std::size_t dimensions = places.shape(1);
  std::vector<std::int64_t> found(centers.size() * k, -1);
  std::vector<double> offsets(found.size() * dimensions);
  for (std::size_t place = 0; place < centers.size(); ++place) {
    std::size_t slot = place * k;
    for (const NeighbourIndex::Neighbour& neighbour : index.nearest(centers[place], own ? k + 1 : k, radius)) {
      if ((own && neighbour.index == place) || slot == (place + 1) * k) continue;
      found[slot] = static_cast<std::int64_t>(neighbour.index);
      for (std::size_t axis = 0; axis < dimensions; ++axis) {
        offsets[slot * dimensions + axis] = neighbour.offset[static_cast<int>(axis)];
      }
      ++slot;
    }
  }
  return nb::make_tuple(array_of(std::move(found)), array_of(std::move(offsets)));
}

void bind_sweep(nb::module_& module) {
  using nb::literals::operator""_a;
  nb::class_<Plan>(module, "Sweep")
      .def(nb::init<const Scenario&, std::vector<std::string>, std::int64_t, std::int64_t, std::int64_t,
                    std::optional<std::int64_t>, std::optional<std::uint64_t>, const std::optional<std::string>&>(),
           "scenario"_a, "vary"_a, "samples"_a, "replicates"_a, "average_last"_a, "steps"_a.none(), "seed"_a.none(),
           "start"_a.none())
      .def("__len__", [](const Plan& plan) { return plan.sweep.size(); })
      .def("header", [](const Plan& plan) { return plan.sweep.header(); })
      .def("warnings", [](const Plan& plan) { return plan.sweep.warnings(); })
      .def("execute", &Plan::execute)
      .def("cancel", [](Plan& plan) { plan.cancelled = true; });
  using detail::ResultsFile;
  nb::class_<ResultsFile>(module, "ResultsFile")
      .def("__init__", open_results, nb::keep_alive<1, 2>())
      .def_static("record_path", ResultsFile::record_path)
      .def("rows",
           [](const ResultsFile& results) {
             return std::vector<std::pair<std::int64_t, std::string>>(results.rows().begin(), results.rows().end());
           })
      .def("add",
           [](ResultsFile& results, std::int64_t run, const std::string& row, const std::string& error) {
             results.add(run, {row, error});
           })
      .def("warnings", &ResultsFile::warnings)
      .def("close", &ResultsFile::close);
  module.def("check_output", [](const std::string& role, const std::string& path, const Pairs& named) {
    std::vector<detail::NamedPath> inputs;
    for (const auto& [input_role, input_path] : named) inputs.push_back({input_role, input_path});
    detail::check_outputs(std::array{detail::NamedPath{role, path}}, inputs);
  });
}

void bind_measures(nb::module_& module) {
  using nb::literals::operator""_a;

  nb::class_<RecordingOptions>(module, "RecordingOptions")
      .def(nb::init<>())
      .def_rw("id", &RecordingOptions::id_column)
      .def_rw("frame", &RecordingOptions::frame_column)
      .def_rw("time", &RecordingOptions::time_column)
      .def_rw("x", &RecordingOptions::x_column)
      .def_rw("y", &RecordingOptions::y_column)
      .def_rw("z", &RecordingOptions::z_column)
      .def_rw("body_part", &RecordingOptions::body_part)
      .def_rw("min_likelihood", &RecordingOptions::min_likelihood)
      .def_rw("species", &RecordingOptions::species)
      .def("set_fps", [](RecordingOptions& options, double rate) { options.frame_rate = rate; })
      .def("set_period",
           [](RecordingOptions& options, const std::vector<double>& sides) { options.period = vector_of(sides); });
  nb::class_<Measurer>(module, "Measurer")
      .def(nb::init<const std::vector<std::string>&, const RecordingOptions&, std::optional<double>>(), "paths"_a,
           "options"_a, "link"_a.none(), nb::call_guard<WithoutGil>())
      .def("names", [](const Measurer& measurer) { return measurer.measures.names(); })
      .def("notes", [](const Measurer& measurer) { return measurer.recording.info().notes; })
      .def("positions", [](const Measurer& measurer) { return measurer.recording.info().positions; })
      .def("has_times", [](const Measurer& measurer) { return measurer.recording.info().has_times; })
      .def("next", &Measurer::next);
  module.def("measure_frame", measure_frame, "positions"_a, "velocities"_a, "period"_a, "link"_a.none());
  module.def("nearest", nearest_points);
}

}  // namespace

void bind_analysis(nb::module_& module) {
  bind_sweep(module);
  bind_measures(module);
}

}  // namespace covey::python
