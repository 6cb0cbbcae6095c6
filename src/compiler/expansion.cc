#include "compiler/expansion.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"

namespace covey::detail {

Expansion::Level::Level(Expansion& expansion, const Expr& at, std::size_t made) : expansion_(expansion) {
  if (expansion.depth_ >= limits::expansion_depth) {
    refuse(at, fmt::format("with names and functions written out, this is nested deeper than the limit of {}",
                           limits::expansion_depth));
  }
  if (++expansion.visits_ > limits::expansion_terms || made > limits::expansion_terms / 2) {
    refuse(at, fmt::format("with 'let's and functions written out, the formulas have more terms than the limit of {}",
                           limits::expansion_terms));
  }
  ++expansion.depth_;
}

Expansion::Level::Level(Expansion& expansion, const Formula& formula, const Name& name)
    : Level(expansion, formula.expr) {
  auto& under_way = expansion.under_way_;
  const auto first = std::ranges::find_if(under_way, [&](const auto& entry) { return entry.first == &formula; });
  if (first != under_way.end()) {
    std::string circle;
    for (auto entry = first; entry != under_way.end(); ++entry) circle += entry->second + " -> ";
    refuse(formula.expr,
           fmt::format("'{}' is circular: {}{}. Write one of these without the others.", name.text, circle, name.text));
  }
  under_way.emplace_back(&formula, name.text);
  named_ = true;
}

Expansion::Level::~Level() {
  --expansion_.depth_;
  if (named_) expansion_.under_way_.pop_back();
}

}  // namespace covey::detail
