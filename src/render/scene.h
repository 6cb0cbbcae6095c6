#pragma once

#include <span>
#include <string>
#include <vector>

#include "covey/simulation.h"
#include "render/display_frame.h"
#include "render/look.h"

namespace covey::detail {

/// How to show motion, judged from how far agents go in a step, since models differ a thousandfold in that.
struct Tempo {
  /// The steps a second at which the model is easy to follow.
  double pace = 60;
  /// The length of a trail, in steps.
  double trail = 20;
};

/// `speeds` holds the mean length of a step for each species, at the moment of the frame.
Tempo tempo_for(const Geometry& geometry, const DisplayFrame& frame, std::span<const double> speeds);

/// What stays the same from one frame of a model or a recording to the next.
struct Scene {
  std::string name, title, about, text;
  Geometry geometry;
  std::vector<SpeciesInfo> species;
  /// The numbers that agents can be coloured by.
  std::vector<std::string> fields;
  /// `look`, `species`, `state`, `heading` or one of `fields`. An agent that its look gives no colour has its state's.
  std::string colouring;
  Tempo tempo;
  std::optional<Grid> grid;
  /// What the cells can be coloured by, and how they are shown at first.
  std::vector<std::string> cell_fields;
  CellChoice cells;
  std::vector<LinkInfo> links;

  /// Colours the agents or the cells by it, or both if both have it. An empty name chooses what tells most. Throws
  /// `InputError`.
  void colour_by(const std::string& wanted);
  /// Whether some agents have a look that colours them.
  bool has_looks() const;
  bool shows_states() const { return colouring == "state" || shows_looks(); }
  bool shows_looks() const { return colouring == "look" && has_looks(); }
  /// The colours of agents in the world: for each species, its own and then its states'.
  std::vector<std::vector<Rgb>> tints(Theme theme) const;
  FrameChoice frame_choice() const { return {field(), cells}; }
  /// `colouring` if it is a field, otherwise empty.
  std::string field() const;
  bool has_field(const std::string& wanted) const;
};

/// Judges the tempo from a few steps of a copy of the run.
Scene scene_of(const Simulation& simulation);

}  // namespace covey::detail
