// A front moves out from the centre. A body is `ahead_` until the front meets its near edge, and `straddling_` until
// the front meets its centre. Then it is judged as a target, by the shadows of those that have been passed and by an
// exact test of those that straddle the front, and adds its own shadow.
#include <utility>

#include "space/sight.h"

namespace covey::detail {

class SightSearch::Sweep {
 public:
  Sweep(SightSearch& memory, const Query& query)
      : memory_(memory), query_(query), period_(query.tree.period()), limit_(query.radius * (1 + 0x1p-30)) {
    Box all = query.tree.nodes()[1].box;
    all.add(query.centre);
    is_vast_ = length(all.high - all.low) > 1e60;
  }

  void run() {
    for (int image = 0; image < 9; ++image) {
      const Vec laps = laps_of(image);
      if ((laps.x == 0 || period_.x > 0) && (laps.y == 0 || period_.y > 0)) meet_node(1, image);
    }
    std::vector<Event>&ahead = memory_.ahead_, &straddling = memory_.straddling_;
    while (holders_ < 2 && !(ahead.empty() && straddling.empty())) {
      const bool passes = ahead.empty() || (!straddling.empty() && straddling[0].distance < ahead[0].distance);
      const Event event = take_next(passes ? straddling : ahead);
      front_ = std::max(front_, event.distance);
      if (front_ > limit_) return;
      if (passes) {
        pass(event.index);
      } else if (event.image < 0) {
        if (!is_in_shadow(event.index))
          schedule(straddling, {std::sqrt(memory_.bodies_[event.index].squared), event.index});
      } else if (!memory_.shadows_.covers(outline_of(event.index, event.image))) {
        open(event.index, event.image);
      }
    }
  }

 private:
  static Vec laps_of(int image) {
    const int row = image / 3;
    return {image % 3 - 1.0, row - 1.0};
  }
  Vec shift_of(int image) const { return {laps_of(image).x * period_.x, laps_of(image).y * period_.y}; }

  static bool is_later(const Event& a, const Event& b) { return a.distance > b.distance; }
  static void schedule(std::vector<Event>& heap, Event event) {
    heap.push_back(event);
    std::ranges::push_heap(heap, [](const Event& a, const Event& b) { return is_later(a, b); });
  }
  static Event take_next(std::vector<Event>& heap) {
    std::ranges::pop_heap(heap, [](const Event& a, const Event& b) { return is_later(a, b); });
    const Event event = heap.back();
    heap.pop_back();
    return event;
  }

  /// Holds the offsets of the node's points for which this image is the nearest. It may be empty.
  Box offsets_of(std::size_t node, int image) const {
    const Box& box = query_.tree.nodes()[node].box;
    Box offsets{box.low - query_.centre + shift_of(image), box.high - query_.centre + shift_of(image)};
    for (int axis = 0; axis < 2; ++axis) {
      if (period_[axis] == 0) continue;
      offsets.low[axis] = std::max(offsets.low[axis], -period_[axis] / 2);
      offsets.high[axis] = std::min(offsets.high[axis], period_[axis] / 2);
    }
    return offsets;
  }
  Box outline_of(std::size_t node, int image) const {
    return offsets_of(node, image).grown(query_.bodies.largest_in(node));
  }

  void meet_node(std::size_t node, int image) {
    const Box box = offsets_of(node, image);
    if (box.low.x > box.high.x || box.low.y > box.high.y) return;
    const double distance = near_edge(std::sqrt(squared_gap<false>({}, box, {})), query_.bodies.largest_in(node));
    if (distance > limit_ || holders_ > 1) return;
    if (distance <= front_) {
      if (!memory_.shadows_.covers(outline_of(node, image))) open(node, image);
    } else {
      schedule(memory_.ahead_, {distance, static_cast<std::uint32_t>(node), image});
    }
  }

  void open(std::size_t node, int image) {
    const std::vector<Tree::Node>& nodes = query_.tree.nodes();
    if (2 * node < nodes.size()) {
      meet_node(2 * node, image);
      meet_node(2 * node + 1, image);
      return;
    }
    const Vec shift = shift_of(image);
    for (std::size_t at = nodes[node].begin; at < nodes[node].end; ++at) {
      const Tree::Point& point = query_.tree.points()[at];
      const Vec offset = offset_between(query_.centre, point.position, period_);
      if (point.id != query_.own_id && offset == point.position - query_.centre + shift)
        meet_body({offset, query_.bodies.size_at(at), dot(offset, offset), &point});
    }
  }

  /// Whether its arc is exact enough, and `hides` is safe from overflow and underflow.
  bool has_arc(const Body& body) const {
    return body.squared > body.size * body.size * (1 + 1e-6) && body.squared > 1e-100 && !is_vast_;
  }

  void meet_body(const Body& body) {
    const double distance = std::sqrt(body.squared), edge = near_edge(distance, body.size);
    if (edge > limit_) return;
    const auto index = static_cast<std::uint32_t>(memory_.bodies_.size());
    Shadows::Arc arc;
    if (has_arc(body)) {
      arc = Shadows::arc_of(body.offset, body.size);
      if (memory_.shadows_.covers(arc)) return;
    } else if (body.size > 0) {
      memory_.shadowless_.push_back(index);
    }
    // A body that holds the centre hides all but itself, so two hide all.
    if (body.squared < body.size * body.size) {
      ++holders_;
      limit_ = std::min(limit_, distance);
    }
    memory_.bodies_.push_back(body);
    memory_.arcs_.push_back(arc);
    schedule(memory_.ahead_, {edge, index});
  }

  bool is_in_shadow(std::uint32_t index) const {
    return has_arc(memory_.bodies_[index]) && memory_.shadows_.covers(memory_.arcs_[index]);
  }

  void pass(std::uint32_t index) {
    const Body& body = memory_.bodies_[index];
    if (body.squared <= query_.radius * query_.radius && is_visible(body))
      memory_.seen_.emplace_back(body.point->id, body.point->index);
    if (body.size > 0 && has_arc(body)) memory_.shadows_.add(memory_.arcs_[index]);
  }

  bool is_visible(const Body& target) const {
    const std::vector<Body>& bodies = memory_.bodies_;
    const Shadows::Light light = memory_.shadows_.light_toward(target.offset);
    if (light == Shadows::Light::dark) return false;
    if (light == Shadows::Light::doubtful)
      return std::ranges::none_of(bodies, [&](const Body& body) { return blocks(body, target); });
    const auto hides_it = [&](std::uint32_t body) { return blocks(bodies[body], target); };
    return std::ranges::none_of(memory_.straddling_, hides_it, &Event::index) &&
           std::ranges::none_of(memory_.shadowless_, hides_it);
  }

  SightSearch& memory_;
  const Query& query_;
  Vec period_;
  /// How far the front has come, and how far it need go.
  double front_ = 0, limit_;
  int holders_ = 0;
  bool is_vast_ = false;
};

void SightSearch::sweep(const Query& query) {
  bodies_.clear();
  arcs_.clear();
  ahead_.clear();
  straddling_.clear();
  shadowless_.clear();
  shadows_.clear();
  Sweep(*this, query).run();
}

}  // namespace covey::detail
