#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/executor.h"
#include "engine/link_set.h"

// The ways in which links come and go.
namespace covey::detail {

/// What one thread's agents have asked of one kind of link during a turn.
struct LinkRequests {
  std::vector<LinkEnds> removals;
  NewLinks additions;

  // These throw `std::bad_alloc`.
  void remove(LinkEnds ends);
  void add(LinkEnds ends, double precedence, std::span<const double> values);
};

/// Lands the requests, which are by thread and then by kind, and drops the links of those who have gone.
void change_links(std::span<std::vector<LinkRequests>> requests, World& world);
void drop_links_of_departed(World& world);

/// Links that come from outside the run. Their ends may name anything.
struct GivenLinks {
  std::size_t count = 0;
  std::function<LinkEnds(std::size_t link)> ends;
  /// For each variable, a value for each link or none at all. NaN stands for the scenario's value too.
  std::span<const std::vector<double>> values;
  /// Throws the `InputError` for one of them.
  std::function<void(std::size_t link, const std::string& cause)> refuse;
};

/// It passes over those that join an agent to itself, and changes nothing if it refuses one.
void add_given_links(const Plan& plan, int kind, const GivenLinks& given, World& world, Executor& executor);
void remove_given_links(const LinkInfo& kind, std::span<const Id> ends, LinkSet& links);

}  // namespace covey::detail
