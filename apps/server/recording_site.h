#pragma once

#include <utility>

#include "render/playback.h"
#include "server/site.h"

namespace covey::server {

/// Serves a recording. Requests change nothing.
class RecordingSite : public Site {
 public:
  explicit RecordingSite(detail::Playback playback) : playback_(std::move(playback)) {}

 private:
  HttpResponse route(const HttpRequest& request) override;

  const detail::Playback playback_;
};

}  // namespace covey::server
