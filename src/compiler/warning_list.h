#pragma once

#include <set>
#include <tuple>
#include <vector>

#include "covey/scenario.h"
#include "formula/parser.h"

namespace covey::detail {

/// What is allowed, but probably a slip. A formula may be lowered many times, and is warned of once.
class WarningList {
 public:
  void add(const Expr& at, const std::string& cause) {
    constexpr std::size_t most = 100;
    if (all_.size() == most) return;
    if (seen_.emplace(at.span.source.get(), at.span.line, at.span.column, at.begin, cause).second)
      all_.push_back({at.locate(), cause});
  }

  const std::vector<Warning>& all() const { return all_; }

 private:
  std::vector<Warning> all_;
  std::set<std::tuple<const Source*, int, int, std::uint32_t, std::string>> seen_;
};

}  // namespace covey::detail
