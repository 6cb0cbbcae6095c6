#pragma once

#include "evaluator.h"

namespace covey::plain {

/// The index of a kind of link, or -1.
int link_named(const World& world, std::string_view name);

/// The values of the link of that kind that `from` would get by asking for one with `to`, if it is there.
const Values* link_between(const Moment& moment, int kind, const Agent& from, const Agent& to);
/// Likewise for the link that a sense by links follows.
const Values* link_followed(const Moment& moment, const detail::SenseSpec& sense, const Agent& self,
                            const Agent& other);

struct LinkRequest {
  Id asker = nobody;
  int kind = 0;
  Ends ends;
  /// Nothing for an `unlink`.
  std::optional<Values> values;
};

/// Adds what the rule's `unlink` and `link` ask for.
void request_links(const detail::RuleSpec& rule, const Evaluator& own, std::vector<LinkRequest>& requests);
/// Grants the requests of a whole turn, and removes the links of the dead.
void settle_links(World& world, std::vector<LinkRequest> requests);

}  // namespace covey::plain
