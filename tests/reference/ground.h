#pragma once

#include <array>

#include "generator.h"
#include "grammar.h"

namespace covey::test {

/// The parts of a random scenario that concern cells, jumps, gifts, passes and the order of acting. Its texts are
/// patterns of the grammar. Species of agents are numbered from 0, and `patch` stands for the cells.
class Ground {
 public:
  static constexpr int patch = 3;

  /// With `Theme::flocks` it adds nothing.
  Ground(Grammar& grammar, Theme theme);

  bool is_used() const { return theme_ != Theme::flocks; }
  bool has_grid() const { return has_grid_; }

  /// For a grid: chooses the cells, and how crowded they are.
  void choose_grid(int dimensions, Crowd crowd, bool obstacles);
  int agents() const { return agents_; }
  double shortest_side() const;
  std::string world_size() const;

  void choose_cast(int species);
  bool in_random_order(int species) const { return cast_[species].in_random_order; }
  /// The keys `turns` and `setup`.
  std::string turns();
  const Grammar::Patterns& passes_of(int species) const { return cast_[species].passes; }

  /// The keys of a species that has at most so many agents.
  std::string species_keys(int species, int count);
  /// The key `position` of `start`, if it is to have one.
  std::string start_position(int species);
  /// The keys of the cells, and the rules that only they can have.
  std::string patch_keys(const std::string& further_variables);
  std::string patch_rules();

  /// Adds to the grammar what the world's formulas may use; then what a species' first values may, and its rules.
  void define_world_names();
  void define_start_names(int species);
  void define_rule_names(int species);

  /// A rule's keys beyond those of `Theme::flocks`.
  std::string rule_keys(int species);
  /// Further actions for `[[at]]`, and keys for `spawn` to choose from.
  Grammar::Patterns planned_changes(const std::string& point);
  Grammar::Patterns birthplaces(int species) const;

 private:
  struct Role {
    bool in_random_order = false, one_per_cell = false, scatters = false;
    /// Those that `run.turns` names, those that `run.setup` does, and both.
    Grammar::Patterns in_turns, in_setup, passes;
  };
  struct Part {
    int species = 0;
    std::string name;
  };

  std::vector<int> roles() const;
  std::vector<std::string> grouped(std::vector<Part> parts);

  Grammar& g_;
  Theme theme_;
  bool has_grid_, obstacles_ = false, floods_ = false;
  int dimensions_ = 2, species_ = 1, agents_ = 0;
  std::array<int, 3> counts_{1, 1, 1};
  double side_ = 1;
  /// The cells that are sure to be clear of obstacles, and how many of them have been given away.
  int room_ = 0, taken_ = 0;
  std::array<Role, patch + 1> cast_;
};

}  // namespace covey::test
