#pragma once

#include <span>
#include <vector>

#include "engine/bit_runs.h"
#include "engine/message.h"
#include "engine/population.h"

namespace covey::detail {

/// A message to many of an agent's neighbours, which is kept once for them all.
struct Multicast {
  /// To one, with no hearer filled in.
  Message message;
  BitRuns hearers;
};

/// The multicasts that are to be heard in the next step. Which of them an agent heeds rests on where it is then, so
/// none can be dropped sooner.
struct Multicasts {
  /// Their hearers are places in the roster.
  std::vector<Multicast> all;
  /// Ids in order of handle, in which neighbours lie close together. It holds `nobody` where no hearer stands.
  std::vector<Id> roster;

  /// Takes multicasts whose hearers are handles. `ids` has the id of each handle.
  void post(std::span<Multicast> sent, std::span<const double> ids);
  /// Puts them in an order that does not depend on the threads that made them.
  void sort(Workers& workers);
  /// Replaces them all with messages in `mail`: for each event and place in the roster, that of the nearest sender.
  void deliver(std::span<const Population> species, Vec period, Workers& workers, std::vector<Message>& mail);
};

}  // namespace covey::detail
