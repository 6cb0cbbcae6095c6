#pragma once

#include <span>
#include <vector>

#include "engine/multicasts.h"
#include "engine/tile.h"
#include "engine/world.h"
#include "space/tree.h"

namespace covey::detail {

/// The messages that are heard in this step. A broadcast is kept once, however many hear it.
class Inbox {
 public:
  /// Takes all messages out of the world. From now on no agent may move before it has heard them.
  void receive(const Schema& schema, World& world, Workers& workers, bool keeps_multicasts);
  /// Delivers the multicasts that it has kept again, to where their hearers are now.
  void follow_hearers(const Schema& schema, const World& world, Workers& workers);
  /// Answers `Service::hear`, as far as `results` goes. `found` is working memory.
  void hear(EventId event, const Tile& tile, std::span<double* const> results, std::vector<Tree::Found>& found) const;

 private:
  /// Messages of one event to the same hearers.
  struct Broadcast {
    std::span<const Message> messages;
    /// Only where a rule asks who the sender is, and there are many.
    std::optional<Tree> senders;
  };
  struct Channel {
    /// In order of hearer.
    std::span<const Message> direct;
    std::vector<Broadcast> broadcasts;
    bool read = false;
  };

  void sort_into_channels(const Schema& schema, Workers& workers);

  /// The mail as it came, while multicasts are kept.
  Multicasts kept_multicasts_;
  std::vector<Message> kept_messages_;
  std::vector<Message> messages_;
  std::vector<Channel> channels_;
  Vec period_;
};

/// Puts messages in an order that does not depend on the threads that made them.
void sort_mail(std::vector<Message>& mail, Workers& workers);

}  // namespace covey::detail
