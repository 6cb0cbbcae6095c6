#pragma once

#include <span>
#include <string_view>

#include "engine/world.h"
#include "plan/plan.h"

// The lists that a world holds in its heap.
namespace covey::detail {

/// Between steps: frees those that nothing holds any more, once there may be enough of them to repay it.
void collect_lists(const Plan& plan, World& world);

/// Copies a list's numbers as hosts see them.
void show_list(const ListInfo& form, std::span<const double> stored, double* out);
NamedList shown_list(const ListInfo& form, std::span<const double> stored);

/// Throws `InputError` unless a host may give the list these numbers.
void check_list(const Schema& schema, const ListInfo& form, std::span<const double> numbers);

}  // namespace covey::detail
