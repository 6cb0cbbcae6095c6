#pragma once

#include <optional>

#include "compiler/call.h"

// Lowers what formulas read of links, and the actions that change them.
namespace covey::detail {

/// `link.weight`.
Typed lower_link_variable(Context& context, const Expr& field, const Scope& scope);
/// Of `count(NAME)` or `any(NAME)`; nothing unless that names a kind of link.
std::optional<Scalar> count_of_links(const Call& call);

/// The values that the variables of a kind of link have unless they are given others.
WorldValues lower_link_defaults(Context& context, int kind);
/// `sense` is the one that its `to` names, or null.
action::Link lower_linking(Context& context, JobId job, const LinkingSpec& written, bool removes,
                           const SenseSpec* sense, const Scope& scope, Scalar guard);

}  // namespace covey::detail
