#include "bindings/convert.h"
#include "bindings/gil.h"
#include "covey/frame_measures.h"
#include "covey/neighbour_index.h"
#include "covey/recording.h"

namespace covey::python {
namespace {

/// Reads a recording frame by frame, so that Python can answer Ctrl-C and show progress.
struct Measurer {
  /// `source` is a list of paths, or a `PositionTable`, which is left empty.
  template <class Source>
  Measurer(Source& source, const RecordingOptions& options, std::optional<double> link)
      : recording(std::move(source), options), measures{options.period, link, recording.info().velocities_per_frame} {}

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

nb::dict measure_frame(const PointArray& positions, const PointArray& velocities, const std::vector<double>& period,
                       std::optional<double> link) {
  const FrameMeasures measures{vector_of(period), link};
  const std::vector<double> values = measures.values(vectors_of(positions), vectors_of(velocities));
  nb::dict named;
  for (std::size_t at = 0; const std::string& name : measures.names()) named[name.c_str()] = values[at++];
  return named;
}

/// For each centre, the indices of the `k` nearest points (or -1) and the offsets to them. With `own`, the centres are
/// the points, and none finds itself.
nb::tuple nearest_points(const PointArray& points, const PointArray& around, std::size_t k, double radius,
                         const std::vector<double>& period, bool own) {
  const NeighbourIndex index(vectors_of(points), vector_of(period));
  const std::vector<Vec> centers = vectors_of(around);
  const std::size_t dimensions = around.shape(1);
  std::vector<std::int64_t> found(centers.size() * k, -1);
  std::vector<double> offsets(found.size() * dimensions);
  for (std::size_t center = 0; center < centers.size(); ++center) {
    std::size_t slot = center * k;
    for (const NeighbourIndex::Neighbour& neighbour : index.nearest(centers[center], own ? k + 1 : k, radius)) {
      if ((own && neighbour.index == center) || slot == (center + 1) * k) continue;
      found[slot] = static_cast<std::int64_t>(neighbour.index);
      for (std::size_t axis = 0; axis < dimensions; ++axis) {
        offsets[slot * dimensions + axis] = neighbour.offset[static_cast<int>(axis)];
      }
      ++slot;
    }
  }
  return nb::make_tuple(array_of(std::move(found)), array_of(std::move(offsets)));
}

void bind_position_table(nb::module_& module) {
  using Rows = std::vector<std::vector<std::string>>;
  nb::class_<PositionTable>(module, "PositionTable")
      .def("__init__",
           [](PositionTable* table, Rows upper) { new (table) PositionTable{.upper_headers = std::move(upper)}; })
      .def_static(
          "from_arrays",
          [](std::size_t animals, int dimensions, const Flat<double>& positions, const Flat<double>& velocities) {
            return PositionTable::from_arrays(animals, dimensions, span_of(positions), span_of(velocities));
          })
      .def("add_numbers",
           [](PositionTable& table, const std::string& name, const Flat<double>& numbers) {
             table.columns.push_back({name, PositionTable::Numbers(numbers.data(), numbers.data() + numbers.size())});
           })
      .def("add_texts", [](PositionTable& table, const std::string& name, std::vector<std::string> labels,
                           const Flat<std::int64_t>& indices) {
        table.columns.push_back(
            {name, PositionTable::Texts{std::move(labels), {indices.data(), indices.data() + indices.size()}}});
      });
}

}  // namespace

void bind_measures(nb::module_& module) {
  using nb::literals::operator""_a;
  bind_position_table(module);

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
      .def(nb::init<PositionTable&, const RecordingOptions&, std::optional<double>>(), "table"_a, "options"_a,
           "link"_a.none(), nb::call_guard<WithoutGil>())
      .def("names", [](const Measurer& measurer) { return measurer.measures.names(); })
      .def("notes", [](const Measurer& measurer) { return measurer.recording.info().notes; })
      .def("positions", [](const Measurer& measurer) { return measurer.recording.info().positions; })
      .def("has_times", [](const Measurer& measurer) { return measurer.recording.info().has_times; })
      .def("next", &Measurer::next);
  module.def("measure_frame", measure_frame, "positions"_a, "velocities"_a, "period"_a, "link"_a.none());
  module.def("nearest", nearest_points);
}

}  // namespace covey::python
