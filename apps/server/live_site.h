#pragma once

#include <functional>

#include "render/look.h"
#include "server/frame_share.h"
#include "server/session_thread.h"
#include "server/site.h"

namespace covey::server {

/// A running model.
class LiveSite : public Site {
 public:
  /// Gives the PNG of a bundled scenario. The studio has none, since its page paints them.
  using Thumbnail = std::function<std::string(const std::string& name, detail::Theme theme)>;

  /// Throws `InputError`.
  explicit LiveSite(Launch launch, Thumbnail thumbnail = {})
      : LiveSite(Session(std::move(launch)), std::move(thumbnail)) {}
  explicit LiveSite(Session session, Thumbnail thumbnail = {})
      : session_(std::move(session), [this] { announce_change(); }),
        frames_(session_),
        thumbnail_(std::move(thumbnail)) {}

  /// Sets the model going. Until then only commands move it on.
  void start();
  SessionThread& session() { return session_; }

 private:
  HttpResponse route(const HttpRequest& request) override;
  HttpResponse frame(const HttpRequest& request);
  HttpResponse agents_csv();

  SessionThread session_;
  FrameShare frames_;
  Thumbnail thumbnail_;
};

}  // namespace covey::server
