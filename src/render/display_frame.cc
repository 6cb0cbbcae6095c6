#include "render/display_frame.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

#include "io/list_values.h"

namespace covey::detail {
namespace {

constexpr double heading_scale = 127;

template <class Number>
Vec vector_at(const std::vector<Number>& column, std::size_t agent, int dimensions) {
  const Number* parts = &column[agent * dimensions];
  return {static_cast<double>(parts[0]), static_cast<double>(parts[1]), dimensions == 3 ? parts[2] : 0.0};
}

/// Far beyond anything that can be drawn, and small enough that no sum of a few overflows a float.
float narrow(double value) { return static_cast<float>(std::clamp(value, -1e30, 1e30)); }

void narrow_all(const std::vector<double>& from, std::vector<float>& to) {
  to.resize(from.size());
  std::transform(from.begin(), from.end(), to.begin(), narrow);
}

bool has_field(const SpeciesInfo& species, const std::string& field) {
  return field == "speed" || field == "size" || std::ranges::count(species.variables, field, &FieldInfo::name) > 0 ||
         has_plain_item(species, field);
}

/// Leaves out the outermost hundredth of a sample on each side, so that one stray does not shrink the flock to a dot.
/// A rare agent is taken in while it is near.
void find_bounds(DisplayFrame& frame) {
  constexpr std::size_t sample_size = 2000;
  frame.low = frame.high = {};
  if (frame.count() == 0) return;
  std::vector<double> sample;
  for (int axis = 0; axis < frame.dimensions; ++axis) {
    sample.clear();
    for (std::size_t agent = 0; agent < frame.count(); agent += frame.count() / sample_size + 1) {
      sample.push_back(frame.position(agent)[axis]);
    }
    const auto strays = static_cast<std::ptrdiff_t>(sample.size() / 100);
    std::nth_element(sample.begin(), sample.begin() + strays, sample.end());
    frame.low[axis] = sample[strays];
    std::nth_element(sample.begin(), sample.end() - 1 - strays, sample.end());
    frame.high[axis] = *(sample.end() - 1 - strays);
  }

  const Vec centre = (frame.low + frame.high) / 2;
  const double near = 1.5 * length(frame.high - frame.low);
  std::size_t first = 0;
  for (const std::size_t members : frame.counts) {
    for (std::size_t agent = first; is_rare(members, frame.count()) && agent < first + members; ++agent) {
      const Vec position = frame.position(agent);
      for (int axis = 0; axis < frame.dimensions && length(position - centre) < near; ++axis) {
        frame.low[axis] = std::min(frame.low[axis], position[axis]);
        frame.high[axis] = std::max(frame.high[axis], position[axis]);
      }
    }
    first += members;
  }
}

/// One whose look makes it a dart points along its heading even at rest.
void aim_darts(std::span<const Marker> shapes, std::span<const double> headings, std::span<double> velocities) {
  const std::size_t dimensions = headings.size() / shapes.size();
  for (std::size_t part = 0; part < headings.size(); ++part) {
    if (shapes[part / dimensions] == Marker::dart) velocities[part] = headings[part];
  }
}

void add_looks(DisplayFrame& frame, int species, const SpeciesInfo& info, const Appearance& appearance) {
  const Shading shading = shade(species, frame.counts[species], info.looks, appearance);
  frame.key.insert(frame.key.end(), shading.key.begin(), shading.key.end());
  for (std::size_t member = 0; member < shading.codes.size(); ++member) {
    const Pixel colour = shading.palette[shading.codes[member]];
    const Marker shape = appearance.shapes.empty() ? Marker::usual : appearance.shapes[member];
    const auto byte = [](unsigned bits) { return static_cast<std::uint8_t>(bits); };
    frame.looks.push_back({byte(colour), byte(colour >> 8U), byte(colour >> 16U),
                           byte(2 * static_cast<unsigned>(shape) + (colour != 0 ? 1 : 0))});
  }
}

/// An agent without a size fills its cell if it is a square, and nearly does if it has the cell to itself.
void fit_to_cells(DisplayFrame& frame, std::span<const SpeciesInfo> species, double side) {
  std::size_t agent = 0;
  for (std::size_t index = 0; index < species.size(); ++index) {
    for (const std::size_t end = agent + frame.counts[index]; agent < end; ++agent) {
      const bool square = !frame.looks.empty() && frame.looks[agent].shape() == Marker::square;
      if (!square && !species[index].one_per_cell) continue;
      frame.sizes.resize(frame.count());
      if (frame.sizes[agent] == 0) frame.sizes[agent] = narrow((square ? 0.5 : 0.42) * side);
    }
  }
}

}  // namespace

Id DisplayFrame::id(std::size_t agent) const { return (high_ids.empty() ? 0 : Id{high_ids[agent]} << 32) | ids[agent]; }
Vec DisplayFrame::position(std::size_t agent) const { return vector_at(positions, agent, dimensions); }
Vec DisplayFrame::heading(std::size_t agent) const { return vector_at(headings, agent, dimensions) / heading_scale; }

void RawFrame::copy(const Simulation& simulation, const FrameChoice& choice, Order order) {
  scenario = simulation.scenario();
  const auto& species = scenario->species();
  step = simulation.steps_done();
  time = simulation.time();
  dimensions = scenario->dimensions();
  grid = simulation.grid();
  field = choice.field;
  grid&& choice.cells ? cells.emplace().copy(simulation, *choice.cells, choice.with_looks) : cells.reset();
  if (choice.with_links) {
    links.copy(simulation);
  } else {
    links = {};
  }

  const auto any_agents_have = [&](auto list) {
    return std::ranges::any_of(species,
                               [&](const SpeciesInfo& each) { return !each.is_grid && !(each.*list).empty(); });
  };
  const std::size_t count = simulation.count();
  ids.resize(count);
  positions.resize(count * dimensions);
  velocities.resize(count * dimensions);
  sizes.resize(count);
  states.resize(any_agents_have(&SpeciesInfo::states) ? count : 0);
  values.resize(field.empty() ? 0 : count * (simulation.field_type(field) == Type::vector ? dimensions : 1));
  appearances.assign(choice.with_looks && any_agents_have(&SpeciesInfo::looks) ? species.size() : 0, {});

  counts.clear();
  std::size_t first = 0;
  for (int index = 0; index < std::ssize(species); ++index) {
    const std::size_t members = counts.emplace_back(species[index].is_grid ? 0 : simulation.count(index));
    if (species[index].is_grid) continue;
    // This may reorder any species, so all of one is read before the look of the next.
    if (!appearances.empty()) appearances[index] = simulation.appearance(index, order);
    if (members == 0) continue;
    const auto part_of = [&](std::vector<double>& column) {
      const std::size_t width = column.size() / count;
      return std::span(column).subspan(first * width, members * width);
    };
    simulation.read(index, "id", part_of(ids), order);
    simulation.read(index, "position", part_of(positions), order);
    simulation.read(index, "velocity", part_of(velocities), order);
    simulation.read(index, "size", part_of(sizes), order);
    if (!states.empty()) simulation.read(index, "state", part_of(states), order);
    if (has_field(species[index], field)) {
      simulation.read(index, field, part_of(values), order);
    } else {
      std::ranges::fill(part_of(values), std::numeric_limits<double>::quiet_NaN());
    }
    if (!appearances.empty() && std::ranges::count(appearances[index].shapes, Marker::dart) > 0)
      aim_darts(appearances[index].shapes, simulation.read(index, "heading", order), part_of(velocities));
    first += members;
  }
}

void RawFrame::pack(DisplayFrame& out) const {
  const std::size_t count = ids.size();
  out.step = step;
  out.time = time;
  out.dimensions = dimensions;
  out.counts = counts;
  out.field = field;

  out.ids.resize(count);
  std::transform(ids.begin(), ids.end(), out.ids.begin(),
                 [](double id) { return static_cast<std::uint32_t>(static_cast<Id>(id)); });
  const auto high_bits = [](double id) { return static_cast<std::int32_t>(static_cast<Id>(id) >> 32); };
  out.high_ids.clear();
  if (std::ranges::any_of(ids, high_bits)) std::ranges::transform(ids, std::back_inserter(out.high_ids), high_bits);
  narrow_all(positions, out.positions);
  const bool has_sizes = std::any_of(sizes.begin(), sizes.end(), [](double size) { return size != 0; });
  has_sizes ? narrow_all(sizes, out.sizes) : out.sizes.clear();
  out.states.resize(states.size());
  std::transform(states.begin(), states.end(), out.states.begin(),
                 [](double state) { return static_cast<std::uint16_t>(state + 1); });

  out.headings.resize(count * dimensions);
  std::int8_t* heading = out.headings.data();
  for (std::size_t agent = 0; agent < count; ++agent) {
    const Vec velocity = vector_at(velocities, agent, dimensions);
    const double speed = length(velocity);
    const Vec scaled = speed > 1e-150 && std::isfinite(speed) ? velocity * (heading_scale / speed) : Vec{};
    *heading++ = static_cast<std::int8_t>(scaled.x);
    *heading++ = static_cast<std::int8_t>(scaled.y);
    if (dimensions == 3) *heading++ = static_cast<std::int8_t>(scaled.z);
  }

  if (values.size() > count) {
    out.values.resize(count);
    for (std::size_t agent = 0; agent < count; ++agent) {
      out.values[agent] = narrow(length(vector_at(values, agent, dimensions)));
    }
  } else {
    narrow_all(values, out.values);
  }
  find_bounds(out);
  out.links = links.pack(ids, positions, out.high - out.low);

  out.key.clear();
  out.looks.clear();
  out.cells = cells ? cells->pack(out.key) : CellLayer{};
  for (int species = 0; species < std::ssize(appearances); ++species) {
    const SpeciesInfo& info = scenario->species()[species];
    if (!info.is_grid) add_looks(out, species, info, appearances[species]);
  }
  if (grid) fit_to_cells(out, scenario->species(), grid->side);
}

DisplayFrame capture_frame(const Simulation& simulation, const FrameChoice& choice) {
  RawFrame raw;
  raw.copy(simulation, choice, Order::by_id);
  DisplayFrame frame;
  raw.pack(frame);
  return frame;
}

std::size_t weight_of(const Simulation& simulation) {
  const std::optional<Grid> grid = simulation.grid();
  std::size_t weight = simulation.count() + (grid ? simulation.count(grid->species) / 16 : 0);
  for (const ListInfo& list : simulation.scenario().list_measures()) weight += list.size();
  return weight + links_drawn(simulation) / 2;
}

}  // namespace covey::detail
