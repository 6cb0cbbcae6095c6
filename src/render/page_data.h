#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "render/display_frame.h"
#include "render/event_history.h"
#include "render/scene.h"
#include "render/series.h"

// What the page is told, in the forms that viewer/src/protocol.ts declares. These are private to the two.
namespace covey::detail {

using Json = nlohmann::json;

/// Valid UTF-8 whatever the strings hold, and with no `<`, so that it can stand inside a page.
std::string json_for_page(const Json& json);
/// Without padding, which `atob` does not need.
std::string base64(std::string_view bytes);

Json point_json(Vec point);
Json scene_json(const Scene& scene);
/// Thinned to as many rows as a chart can show.
Json series_json(const Series& series);
Json events_json(std::span<const Event> events, const std::vector<SpeciesInfo>& species);

/// The `figures` of one moment, in the order of a series' row, and the tallies of the events of these kinds until then.
Json readings_json(std::span<const double> figures, const EventHistory& events = {}, EventKinds kinds = {});

/// Appends a frame: the length of a JSON header, the header, each column, the species' styles, any looks, cells
/// and links, and the range of any field, all padded to multiples of four bytes.
/// A live run has a `status`, which holds its readings; a stored frame has `readings`. Each is JSON text, or empty.
void append_frame(std::string& out, const DisplayFrame& frame, std::string_view status = {},
                  std::string_view readings = {});

}  // namespace covey::detail
