#pragma once

#include <string>
#include <vector>

#include "scenario/spec.h"

namespace covey::detail {

/// Keeps a pass that writes out `let`s and functions within the limits of depth and size, and out of circles.
class Expansion {
 public:
  /// While it exists, the pass is one level deeper. The constructors throw `InputError`.
  class Level {
   public:
    /// `made` counts the terms that the pass has made so far, if it makes any.
    Level(Expansion& expansion, const Expr& at, std::size_t made = 0);
    /// Inside the formula of a name, which must not be under way already.
    Level(Expansion& expansion, const Formula& formula, const Name& name);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level();

   private:
    Expansion& expansion_;
    bool named_ = false;
  };

 private:
  int depth_ = 0;
  std::size_t visits_ = 0;
  std::vector<std::pair<const Formula*, std::string>> under_way_;
};

}  // namespace covey::detail
