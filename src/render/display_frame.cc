#include "render/display_frame.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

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
  return field == "speed" || field == "size" ||
         std::any_of(species.variables.begin(), species.variables.end(),
                     [&](const FieldInfo& variable) { return variable.name == field; });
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

}  // namespace

Id DisplayFrame::id(std::size_t agent) const { return (high_ids.empty() ? 0 : Id{high_ids[agent]} << 32) | ids[agent]; }
Vec DisplayFrame::position(std::size_t agent) const { return vector_at(positions, agent, dimensions); }
Vec DisplayFrame::heading(std::size_t agent) const { return vector_at(headings, agent, dimensions) / heading_scale; }

void RawFrame::copy(const Simulation& simulation, const std::string& wanted_field, Order order) {
  const auto& species = simulation.scenario().species();
  step = simulation.steps_done();
  time = simulation.time();
  dimensions = simulation.scenario().dimensions();
  field = wanted_field;
  counts.clear();
  for (int index = 0; index < std::ssize(species); ++index) counts.push_back(simulation.count(index));

  const auto gather = [&](const std::string& name, std::vector<double>& column) {
    const std::size_t width = simulation.field_type(name) == Type::vector ? dimensions : 1;
    column.resize(simulation.count() * width);
    std::span<double> rest = column;
    for (int index = 0; index < std::ssize(species); ++index) {
      const auto part = rest.first(counts[index] * width);
      if (&column != &values || has_field(species[index], name)) {
        simulation.read(index, name, part, order);
      } else {
        std::fill(part.begin(), part.end(), std::numeric_limits<double>::quiet_NaN());
      }
      rest = rest.subspan(part.size());
    }
  };
  gather("id", ids);
  gather("position", positions);
  gather("velocity", velocities);
  gather("size", sizes);
  const auto has_states = [](const SpeciesInfo& each) { return !each.states.empty(); };
  std::any_of(species.begin(), species.end(), has_states) ? gather("state", states) : states.clear();
  field.empty() ? values.clear() : gather(field, values);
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
}

DisplayFrame capture_frame(const Simulation& simulation, const std::string& field) {
  RawFrame raw;
  raw.copy(simulation, field, Order::by_id);
  DisplayFrame frame;
  raw.pack(frame);
  return frame;
}

}  // namespace covey::detail
