#include "server/live_site.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "covey/run_tables.h"
#include "server/commands.h"
#include "server/reports.h"

namespace covey::server {

void LiveSite::start() { runner_.start(); }

Response LiveSite::route(const Request& request) {
  const std::string& path = request.path;
  if (request.method == "POST") {
    return path == "/api/command" ? Response::json(obey(*runner_.turn(), request.body)) : Response::not_found();
  }
  if (path == "/api/frame") return frame(request);
  if (path == "/api/world") return Response::json(world_report(*runner_.turn()));
  if (path == "/api/series") return Response::json(series_report(runner_.turn()->series()));
  if (path == "/api/events") {
    constexpr std::int64_t usual_events = 200;
    const std::int64_t most = request.whole("most").value_or(usual_events);
    return Response::json(events_report(*runner_.turn(), request.text("kinds"), most));
  }
  if (path == "/api/measures.csv") return Response::csv(runner_.turn()->series().csv());
  if (path == "/api/agents.csv") return agents_csv();
  if (path == "/api/stirred.toml") return Response::of("application/toml", runner_.turn()->stirred_scenario());
  if (path == "/api/gallery") return Response::json(Gallery::list());
  if (path == "/api/thumbnail.png") {
    const detail::Theme theme = request.text("theme") == "light" ? detail::Theme::light : detail::Theme::dark;
    return Response::of("image/png", gallery_.thumbnail(request.text("name"), theme));
  }
  return Response::not_found();
}

Response LiveSite::frame(const Request& request) {
  const FrameShare::Wish wish{request.text("field"), request.whole("inspect").value_or(nobody)};
  const std::optional<std::int64_t> seen = request.whole("after");
  if (seen == runner_.serial()) return {.status = 204};
  return {.type = "application/octet-stream", .body = frames_.frame(wish, seen)};
}

Response LiveSite::agents_csv() {
  std::optional<TracksTable> table;
  TrackRows rows;
  {
    const Runner::Turn session = runner_.turn();
    table.emplace(session->simulation().scenario(), std::vector<std::string>{"size", "all"});
    table->append(session->simulation(), rows);
  }
  std::string scratch;
  return Response::csv(table->csv_header().append(table->format(rows, 0, rows.ids.size(), scratch)));
}

}  // namespace covey::server
