#pragma once

#include "server/frame_share.h"
#include "server/gallery.h"
#include "server/session_thread.h"
#include "server/site.h"

namespace covey::server {

/// A running model.
class LiveSite : public Site {
 public:
  /// Throws `InputError`.
  explicit LiveSite(Launch launch) : session_(std::move(launch), [this] { announce_change(); }), frames_(session_) {}

  /// Sets the model going. Until then only commands move it on.
  void start();

 private:
  HttpResponse route(const HttpRequest& request) override;
  HttpResponse frame(const HttpRequest& request);
  HttpResponse agents_csv();

  SessionThread session_;
  FrameShare frames_;
  Gallery gallery_;
};

}  // namespace covey::server
