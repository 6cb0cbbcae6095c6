#include "engine/inbox.h"

#include <algorithm>
#include <tuple>

#include "formula/columns.h"

namespace covey::detail {
namespace {

/// Up to this many senders are simply all measured.
constexpr std::size_t few_senders = 16;

}  // namespace

void sort_mail(std::vector<Message>& mail, Workers& workers) {
  workers.sort(mail.begin(), mail.end(), [](const Message& a, const Message& b) {
    return std::tie(a.event, a.audience, a.to, a.sender, a.rank) <
           std::tie(b.event, b.audience, b.to, b.sender, b.rank);
  });
}

void Inbox::receive(const Schema& schema, World& world, Workers& workers, bool keeps_multicasts) {
  period_ = world.space().period();
  messages_.swap(world.mail);
  world.mail.clear();
  kept_multicasts_ = keeps_multicasts ? world.multicasts : Multicasts{};
  if (!kept_multicasts_.all.empty()) kept_messages_ = messages_;
  world.multicasts.deliver(world.species, period_, workers, messages_);
  sort_into_channels(schema, workers);
}

void Inbox::follow_hearers(const Schema& schema, const World& world, Workers& workers) {
  if (kept_multicasts_.all.empty()) return;
  messages_ = kept_messages_;
  Multicasts(kept_multicasts_).deliver(world.species, period_, workers, messages_);
  sort_into_channels(schema, workers);
}

void Inbox::sort_into_channels(const Schema& schema, Workers& workers) {
  const Vec period = period_;
  sort_mail(messages_, workers);
  channels_.resize(schema.events.size());
  for (std::size_t event = 0; event < channels_.size(); ++event) {
    channels_[event].direct = {};
    channels_[event].broadcasts.clear();
    channels_[event].read = schema.events[EventId(event)].read;
  }
  for (auto first = messages_.begin(); first != messages_.end();) {
    const auto last = std::partition_point(first, messages_.end(), [&](const Message& each) {
      return each.event == first->event && each.audience == first->audience &&
             (each.audience == Message::to_one || each.to == first->to);
    });
    const std::span<const Message> batch(std::exchange(first, last), last);
    Channel& channel = channels_[batch[0].event.number()];
    if (batch[0].audience == Message::to_one) {
      channel.direct = batch;
      continue;
    }
    Broadcast& broadcast = channel.broadcasts.emplace_back(Broadcast{batch});
    if (!channel.read || batch.size() <= few_senders) continue;
    Tree& senders = broadcast.senders.emplace();
    for (std::uint32_t index = 0; index < batch.size(); ++index) {
      senders.points().push_back({wrapped(batch[index].from, period), static_cast<double>(batch[index].sender), index});
    }
    senders.build(period, workers);
  }
}

void Inbox::hear(EventId event, const Tile& tile, std::span<double* const> results,
                 std::vector<Tree::Found>& found) const {
  for (std::size_t part = 0; part < results.size(); ++part)
    fill_chunks(results[part], tile.count, part == 1 ? nobody : 0);
  const Channel& channel = channels_[event.number()];
  if (channel.direct.empty() && channel.broadcasts.empty()) return;
  for (std::size_t row = 0; row < tile.count; ++row) {
    const Id id = tile.id(row);
    NearestMessage nearest{tile.position(row)};
    auto direct = std::ranges::lower_bound(channel.direct, id, {}, &Message::to);
    for (; direct != channel.direct.end() && direct->to == id; ++direct) nearest.consider(*direct, period_);
    for (const auto& [messages, senders] : channel.broadcasts) {
      const bool was_there = id < messages[0].to || id >= first_cell_id;
      if (!was_there || (messages[0].audience != Message::to_all && messages[0].audience != tile.species)) continue;
      if (senders) {
        senders->nearest({.centre = nearest.hearer, .skipped_id = static_cast<double>(id)}, found);
        if (!found.empty()) nearest.consider(messages[found[0].index], period_);
        continue;
      }
      for (const Message& message : messages) {
        if (message.sender != id) nearest.consider(message, period_);
        if (nearest.message != nullptr && !channel.read) break;
      }
    }
    if (nearest.message == nullptr) continue;
    const Vec value = nearest.message->value;
    const std::array heard = {1.0, static_cast<double>(nearest.message->sender), value.x, value.y, value.z};
    for (std::size_t part = 0; part < results.size(); ++part) results[part][row] = heard[part];
  }
}

}  // namespace covey::detail
