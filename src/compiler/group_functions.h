#pragma once

#include <functional>

#include "compiler/call.h"

// What the functions over a sense share with generators.
namespace covey::detail {

/// The sense that an argument names, or null.
const Sense* sense_in(const Call& call, std::size_t index);

/// Calls `of_neighbour` with the call as it stands for each neighbour.
void for_each_neighbour(const Call& call, const Sense& sense, const std::function<Typed(const Call&)>& of_neighbour);

}  // namespace covey::detail
