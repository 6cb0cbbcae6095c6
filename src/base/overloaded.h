#pragma once

#include <variant>

namespace covey::detail {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

/// Calls the case that takes the variant's alternative. Leaving one out is a compile error.
template <class Variant, class... Cases>
decltype(auto) match(const Variant& variant, Cases... cases) {
  return std::visit(Overloaded<Cases...>{cases...}, variant);
}

}  // namespace covey::detail
