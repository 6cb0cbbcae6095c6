#include "links.h"

#include <algorithm>

namespace covey::plain {
namespace {

/// Nothing where these two can have no such link.
std::optional<Ends> ends_of(const detail::LinkSpec& kind, const Agent& asker, const Agent& target) {
  if (asker.id == target.id) return {};
  const bool forward = asker.species == kind.from && target.species == kind.to;
  const bool backward = target.species == kind.from && asker.species == kind.to;
  if (!forward && !backward) return {};
  const bool asker_first = forward && (!backward || kind.directed || asker.id < target.id);
  return asker_first ? Ends{asker.id, target.id} : Ends{target.id, asker.id};
}

void request(const detail::LinkingSpec& action, bool makes, const Evaluator& own, std::vector<LinkRequest>& requests) {
  const detail::LinkSpec& kind = own.world().spec->links[action.by];
  const auto* sense = own.sense_named(action.to->text);
  const auto targets = sense != nullptr ? own.moment.neighbours(own.self->id, *sense)
                                        : std::vector{own.moment.find(id_in(own(action.to)))};
  for (const Agent* target : targets) {
    const auto ends = target != nullptr ? ends_of(kind, *own.self, *target) : std::nullopt;
    if (!ends) {
      ++own.world().reached["link passed over"];
      continue;
    }
    requests.push_back({own.self->id, action.by, *ends});
    if (!makes) continue;
    Values& values = requests.back().values.emplace();
    for (const auto& [name, formula] : kind.vars) values[name.text] = own.once(formula);
    Evaluator pair = own.meeting(*target, sense);
    pair.self = own.self;
    for (const auto& [name, formula] : action.vars) values[name.text] = pair(formula);
  }
}

}  // namespace

int link_named(const World& world, std::string_view name) {
  for (int kind = 0; kind < std::ssize(world.spec->links); ++kind) {
    if (world.spec->links[kind].name.text == name) return kind;
  }
  return -1;
}

const Values* link_between(const Moment& moment, int kind, const Agent& from, const Agent& to) {
  const auto ends = ends_of(moment.world.spec->links[kind], from, to);
  return ends && moment.links[kind].contains(*ends) ? &moment.links[kind].at(*ends) : nullptr;
}

const Values* link_followed(const Moment& moment, const detail::SenseSpec& sense, const Agent& self,
                            const Agent& other) {
  const bool incoming = sense.among == detail::Neighbours::incoming_links;
  return link_between(moment, sense.link, incoming ? other : self, incoming ? self : other);
}

std::optional<Value> Evaluator::link_function(const Expr& expr) const {
  const int kind = expr.text == "linked" || expr.text == "count" ? link_named(world(), name_in(expr.args[0])) : -1;
  if (kind < 0) return {};
  if (expr.text == "count") return static_cast<double>(at_outset().moment.links[kind].size());
  const Agent* target = moment.find(id_in(value(expr.args[1])));
  const bool is_linked = target != nullptr && link_between(moment, kind, *self, *target) != nullptr;
  if (is_linked) ++world().reached["linked"];
  return truth(is_linked);
}

void request_links(const detail::RuleSpec& rule, const Evaluator& own, std::vector<LinkRequest>& requests) {
  for (const detail::LinkingSpec& action : rule.unlink) request(action, false, own, requests);
  for (const detail::LinkingSpec& action : rule.link) request(action, true, own, requests);
}

void settle_links(World& world, std::vector<LinkRequest> requests) {
  std::ranges::stable_sort(requests, {},
                           [](const LinkRequest& of) { return std::pair(of.values.has_value(), of.asker); });
  const Network before = world.links;
  for (const auto& [asker, kind, ends, values] : requests) {
    if (!values) {
      if (world.links[kind].erase(ends) > 0) ++world.reached["link removed"];
      continue;
    }
    const bool is_new = world.links[kind].emplace(ends, *values).second;
    ++world.reached[before[kind].contains(ends) ? (is_new ? "link made anew" : "link kept")
                                                : (is_new ? "link made" : "link asked for twice")];
  }
  for (auto& links : world.links) {
    const auto lost = std::erase_if(links, [&](const auto& link) {
      return !world.agents.contains(link.first.first) || !world.agents.contains(link.first.second);
    });
    if (lost > 0) ++world.reached["link of the dead"];
  }
}

}  // namespace covey::plain
