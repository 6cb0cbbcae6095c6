#include "server/live_site.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "covey/run_tables.h"
#include "server/commands.h"
#include "server/gallery.h"
#include "server/histogram.h"
#include "server/reports.h"
#include "server/vocabulary.h"

namespace covey::server {

void LiveSite::start() { session_.start(); }

HttpResponse LiveSite::route(const HttpRequest& request) {
  const std::string& path = request.path;
  if (request.method == "POST") {
    return path == "/api/command" ? HttpResponse::json(run_command(*session_.lock(), request.body))
                                  : HttpResponse::not_found();
  }
  if (path == "/api/frame") return frame(request);
  if (path == "/api/world") return HttpResponse::json(world_report(*session_.lock()));
  if (path == "/api/series") return HttpResponse::json(series_report(session_.lock()->series()));
  if (path == "/api/vocabulary") return HttpResponse::json(vocabulary_report());
  if (path == "/api/histogram") {
    // The run goes on while the copy is sorted into bins.
    const auto values = histogram_values(session_.lock()->simulation(), request.text("species"), request.text("field"));
    return HttpResponse::json(Histogram::of(values).json());
  }
  if (path == "/api/events") {
    constexpr std::int64_t usual_events = 200;
    const std::int64_t most = request.whole("most").value_or(usual_events);
    return HttpResponse::json(events_report(*session_.lock(), request.text("kinds"), most));
  }
  if (path == "/api/measures.csv") return HttpResponse::csv(session_.lock()->series().csv());
  if (path == "/api/hash") return HttpResponse::json(hash_report(*session_.lock()));
  if (path == "/api/checkpoint.covey")
    return HttpResponse::of("application/octet-stream", session_.lock()->checkpoint());
  if (path == "/api/agents.csv") return agents_csv();
  if (path == "/api/stirred.toml") return HttpResponse::of("application/toml", session_.lock()->stirred_scenario());
  if (path == "/api/gallery") return HttpResponse::json(gallery_report());
  if (path == "/api/thumbnail.png" && thumbnail_) {
    const detail::Theme theme = request.text("theme") == "light" ? detail::Theme::light : detail::Theme::dark;
    return HttpResponse::of("image/png", thumbnail_(request.text("name"), theme));
  }
  return HttpResponse::not_found();
}

HttpResponse LiveSite::frame(const HttpRequest& request) {
  const FrameShare::Contents contents{request.text("field"),
                                      request.whole("inspect").value_or(nobody),
                                      {request.text("cells"), request.whole("layer")}};
  const std::optional<std::int64_t> seen = request.whole("after");
  if (seen == session_.serial()) return {.status = 204};
  return {.type = "application/octet-stream", .body = frames_.frame(contents, seen)};
}

HttpResponse LiveSite::agents_csv() {
  std::optional<TracksTable> table;
  TrackRows rows;
  {
    const SessionThread::Lock session = session_.lock();
    table.emplace(session->simulation().scenario(), std::vector<std::string>{"size", "all"});
    table->append(session->simulation(), rows);
  }
  std::string scratch;
  return HttpResponse::csv(table->csv_header().append(table->format(rows, 0, rows.ids.size(), scratch)));
}

}  // namespace covey::server
