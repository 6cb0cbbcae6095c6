#pragma once

#include <span>
#include <string>

#include "compiler/context.h"

// Lists as the values of formulas. `at` is what a refusal points to.
namespace covey::detail {

/// The list of this form at an address.
Typed list_at(const Context& context, Scalar address, ListInfo info);
/// Of all the numbers in a list.
Scalar number_in(const Typed& list, std::size_t place);
/// A list of as many numbers as the world has axes, as a vector; any other value as it is.
Typed vector_if_it_fits(const Context& context, const Typed& value);

/// `[a, b, c]`, which may be a vector.
Typed lower_literal(Context& context, const Expr& literal, const Scope& scope);
/// The list of the values that `item` has in the passes of a loop.
Typed collected(Context& context, Scalar counter, const Typed& item, const Expr& at);

/// Of a list or a vector. Refuses any other value.
std::size_t length_of(const Typed& list, const Expr& at);
/// `place` is a whole number within the length, or NaN.
Typed item_at(Context& context, const Typed& list, Scalar place, const Scope& scope);
/// `list[index]`.
Typed lower_item(Context& context, const Expr& item, const Scope& scope);

/// The value with the type and the form of `model`, if it can stand for such a one.
std::optional<Typed> in_form_of(Context& context, const Typed& value, const Typed& model);

/// The form of a list variable, which is that of its first value in the first species that has it.
const ListInfo& form_of_variable(Context& context, const Schema::Variable& variable);
/// The address, in the heap, of a value for a list of this form: needed where `guard` holds, and NaN if any number in
/// it is. `what` names the list in a refusal.
Scalar kept_list(Context& context, const Typed& value, const ListInfo& form, Scalar guard, const Expr& at,
                 const std::string& what);

}  // namespace covey::detail
