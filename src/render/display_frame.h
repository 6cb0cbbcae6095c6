#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "covey/simulation.h"
#include "render/cell_layer.h"
#include "render/link_layer.h"

namespace covey::detail {

/// What a `look` gives one agent, in four bytes.
struct AgentLook {
  std::uint8_t blue = 0, green = 0, red = 0;
  /// Twice its `Marker`, plus 1 if it has a colour.
  std::uint8_t form = 0;

  bool has_colour() const { return form % 2 == 1; }
  Marker shape() const { return static_cast<Marker>(form / 2); }
};

/// All agents at one moment, species after species, as exactly as a picture needs them. Cells are no agents: their
/// species has a count of zero.
struct DisplayFrame {
  std::int64_t step = 0;
  double time = 0;
  int dimensions = 2;
  std::vector<std::size_t> counts;
  /// The corners of the box that holds all the agents but a few strays.
  Vec low, high;

  /// The low and the high 32 bits of each id. The second is empty where all are zero.
  std::vector<std::uint32_t> ids;
  std::vector<std::int32_t> high_ids;
  /// `dimensions` numbers for each agent. A heading is a unit vector times 127, or zero at rest.
  std::vector<float> positions;
  std::vector<std::int8_t> headings;
  /// Empty where all are zero. A state is its index plus 1, or 0 in a species without states.
  std::vector<float> sizes;
  std::vector<std::uint16_t> states;
  /// The field to colour by, if any: a vector's length, and NaN for a species that lacks it.
  std::string field;
  std::vector<float> values;
  /// Empty where no species of agents has a look.
  std::vector<AgentLook> looks;
  CellLayer cells;
  LinkLayer links;
  /// What the colours of the cells and of the looks mean.
  std::vector<KeyItem> key;

  std::size_t count() const { return ids.size(); }
  Id id(std::size_t agent) const;
  Vec position(std::size_t agent) const;
  Vec heading(std::size_t agent) const;
};

/// A few predators or leaders among many would be lost, so they are kept in view, drawn larger, and glow.
inline bool is_rare(std::size_t members, std::size_t all) { return members <= 20 && members * 10 <= all; }

/// What a frame is to show.
struct FrameChoice {
  /// Empty, or one of `Scene::fields`.
  std::string field;
  /// Nothing to leave the cells out.
  std::optional<CellChoice> cells = CellChoice{};
  bool with_looks = true, with_links = true;
};

/// The numbers for a `DisplayFrame`, as the engine gives them. Copying them is all that the engine must wait for;
/// `pack` can be done beside it.
struct RawFrame {
  std::int64_t step = 0;
  double time = 0;
  int dimensions = 2;
  std::vector<std::size_t> counts;
  std::vector<double> ids, positions, velocities, sizes, states;
  std::string field;
  /// One or `dimensions` numbers for each agent.
  std::vector<double> values;
  /// A recording has none of these. `appearances` has one for each species, or none if no agents have a look.
  std::optional<Scenario> scenario;
  std::optional<Grid> grid;
  std::vector<Appearance> appearances;
  std::optional<RawCells> cells;
  RawLinks links;

  /// Reuses the memory of the last copy. Throws `InputError` for a measure that fails in a look.
  void copy(const Simulation& simulation, const FrameChoice& choice, Order order);
  void pack(DisplayFrame& out) const;
};

DisplayFrame capture_frame(const Simulation& simulation, const FrameChoice& choice = {});

/// What watching a run costs, in agents. An agent is about sixteen bytes of a frame, as is an item of a list measure;
/// a link is eight, and a cell one.
std::size_t weight_of(const Simulation& simulation);

}  // namespace covey::detail
