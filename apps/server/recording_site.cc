#include "server/recording_site.h"

#include "server/reports.h"

namespace covey::server {

HttpResponse RecordingSite::route(const HttpRequest& request) {
  if (request.method != "GET") return HttpResponse::not_found();
  if (request.path == "/api/world") return HttpResponse::json(recording_report(playback_));
  if (request.path == "/api/series") return HttpResponse::json(series_report(playback_.series()));
  if (request.path == "/api/measures.csv") return HttpResponse::csv(playback_.series().csv());
  const auto index = static_cast<std::uint64_t>(request.whole("index").value_or(0));
  if (request.path != "/api/frame" || index >= playback_.frame_count()) return HttpResponse::not_found();
  std::string bytes;
  playback_.append_frame(bytes, index);
  return HttpResponse::of("application/octet-stream", std::move(bytes));
}

}  // namespace covey::server
