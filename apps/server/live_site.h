#pragma once

#include "server/frame_share.h"
#include "server/gallery.h"
#include "server/runner.h"
#include "server/site.h"

namespace covey::server {

/// A running model.
class LiveSite : public Site {
 public:
  /// Throws `InputError`.
  explicit LiveSite(Launch launch) : runner_(std::move(launch)), frames_(runner_) {}

  /// Sets the model going. Until then only commands move it on.
  void start();

 private:
  Response route(const Request& request) override;
  Response frame(const Request& request);
  Response agents_csv();

  Runner runner_;
  FrameShare frames_;
  Gallery gallery_;
};

}  // namespace covey::server
