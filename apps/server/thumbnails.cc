#include "server/thumbnails.h"

#include "render/painter.h"
#include "server/gallery.h"

namespace covey::server {

std::string Thumbnails::png(const std::string& name, detail::Theme theme) {
  const std::lock_guard lock(mutex_);
  const std::pair key(name, theme);
  if (!drawn_.contains(key)) {
    Simulation simulation = start_bundled(name);
    const detail::Scene scene = detail::scene_of(simulation);
    detail::Painter painter(scene, {.size = {560, 350}, .theme = theme, .caption = false});
    play_for_picture(simulation, scene, [&] { painter.show(detail::capture_frame(simulation)); });
    drawn_.emplace(key, painter.png());
  }
  return drawn_.at(key);
}

}  // namespace covey::server
