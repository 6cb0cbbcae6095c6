#include "render/page_data.h"

#include <algorithm>
#include <array>
#include <bit>
#include <nlohmann/json.hpp>

#include "render/look.h"
#include "render/style.h"

namespace covey::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "the page reads columns in place, as little-endian");

template <class Items, class Convert>
Json list_of(const Items& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(std::invoke(convert, item));
  return list;
}

Json look_json(const Look& look) {
  return {{"background", look.background.text()},
          {"floor", look.floor.text()},
          {"edge", look.edge.text()},
          {"rock", look.rock.text()},
          {"ink", look.ink.text()},
          {"glow", look.glow},
          {"wheel", list_of(look.wheel, &Rgb::text)},
          {"ramp", list_of(look.ramp, &Rgb::text)},
          {"palette", list_of(look.palette, &Rgb::text)}};
}

Json marks_json() {
  using namespace marks;
  return {{"markerShare", marker_share},
          {"largestMarker", largest_marker},
          {"smallestBody", smallest_body},
          {"restingScale", resting_scale},
          {"restingOpacity", resting_opacity},
          {"dartNose", dart_nose},
          {"dartTail", dart_tail},
          {"dartNotch", dart_notch},
          {"dartWing", dart_wing},
          {"shortestDart", shortest_dart},
          {"shadedRadius", shaded_radius},
          {"dartShade", dart_shade},
          {"fog", fog},
          {"fogStart", fog_start},
          {"fogEnd", fog_end},
          {"trailShare", trail_share},
          {"thinnestTrail", thinnest_trail},
          {"widestTrail", widest_trail},
          {"trailOpacity", trail_opacity},
          {"rimmedRadius", rimmed_radius},
          {"rimWidth", rim_width},
          {"rimOpacity", rim_opacity},
          {"arrowShare", arrow_share},
          {"arrowHead", arrow_head},
          {"arrowOpacity", arrow_opacity},
          {"linkWidth", link_width},
          {"linkOpacity", link_opacity},
          {"linkCover", link_cover},
          {"faintestLink", faintest_link},
          {"linkHead", link_head},
          {"linkHeadPlace", link_head_place},
          {"linkBarb", link_barb}};
}

Json geometry_json(const Geometry& geometry) {
  constexpr std::array kinds{"ball", "box", "polygon", "wall"};
  constexpr std::array edges{"reflect", "wrap", "escape"};
  const auto along = [&](int axis) { return edges[static_cast<int>(geometry.edges_along(axis))]; };
  const auto obstacle_json = [&](const Obstacle& obstacle) -> Json {
    return {{"kind", kinds[static_cast<int>(obstacle.kind)]},
            {"points", list_of(obstacle.points, point_json)},
            {"radius", obstacle.radius}};
  };
  return {{"bounded", geometry.bounded()},
          {"round", geometry.shape == Shape::circle || geometry.shape == Shape::sphere},
          {"edges", along(0)},
          {"edgesByAxis", Json::array({along(0), along(1), along(2)})},
          {"size", point_json(geometry.size)},
          {"obstacles", list_of(geometry.obstacles, obstacle_json)}};
}

Json species_json(const Scene& scene) {
  const std::vector<SpeciesInfo>& all = scene.species;
  const auto dark_bodies = scene.tints(Theme::dark), light_bodies = scene.tints(Theme::light);
  const auto dark = tints_of(all, Theme::dark), light = tints_of(all, Theme::light);
  const auto source_json = [](const EventSource& each) -> Json {
    return {{"event", each.event},
            {"sent", each.sent},
            {"states", each.states},
            {"trigger", each.trigger},
            {"condition", each.condition}};
  };
  Json list = Json::array();
  for (std::size_t index = 0; index < all.size(); ++index) {
    const auto tint = [&](std::size_t entry) -> Json {
      return {{"dark", dark[index][entry].text()}, {"light", light[index][entry].text()}};
    };
    Json states = Json::array();
    for (const StateInfo& state : all[index].states) {
      states.push_back({{"name", state.name}, {"groups", state.groups}, {"color", tint(states.size() + 1)}});
    }
    Json transitions = Json::array();
    for (const auto& [from, to, label] : all[index].transitions) {
      const std::string& event = all[index].awaited_events[transitions.size()];
      transitions.push_back({{"from", from}, {"to", to}, {"label", label}, {"event", event}});
    }
    list.push_back(
        {{"name", all[index].name},
         {"color", tint(0)},
         {"states", states},
         {"travels", travels(all[index])},
         {"bodyColors",
          {{"dark", list_of(dark_bodies[index], &Rgb::text)}, {"light", list_of(light_bodies[index], &Rgb::text)}}},
         {"transitions", transitions},
         {"eventSources", list_of(all[index].event_sources, source_json)}});
  }
  return list;
}

Json grid_json(const Scene& scene) {
  constexpr std::array types{"number", "truth", "vector"};
  Json variables = Json::array();
  for (const auto& [name, type] : scene.species[scene.grid->species].variables) {
    if (type != Type::agent) variables.push_back({{"name", name}, {"type", types[static_cast<int>(type)]}});
  }
  return {
      {"species", scene.grid->species}, {"counts", scene.grid->counts},    {"origin", point_json(scene.grid->origin)},
      {"side", scene.grid->side},       {"firstId", scene.grid->first_id}, {"colourings", scene.cell_fields},
      {"variables", variables}};
}

Json link_json(const LinkInfo& link) {
  return {{"name", link.name},
          {"directed", link.directed},
          {"shown", link.shown},
          {"color", {{"dark", tint_of(link, Theme::dark).text()}, {"light", tint_of(link, Theme::light).text()}}}};
}

Json link_layer_json(const LinkLayer& links) {
  return {{"counts", list_of(links.kinds, &LinkLayer::Kind::count)},
          {"drawn", list_of(links.kinds, &LinkLayer::Kind::drawn)},
          {"density", links.density}};
}

Json key_item_json(const KeyItem& item) {
  constexpr std::array kinds{"swatch", "bar", "arrow"};
  return {{"kind", kinds[static_cast<int>(item.kind)]},
          {"species", item.species},
          {"label", item.label},
          {"colours", item.colours},
          {"count", item.count},
          {"start", item.start},
          {"end", item.end},
          {"logarithmic", item.logarithmic}};
}

Json cells_json(const CellLayer& cells) {
  return {{"by", cells.by},
          {"layer", cells.layer},
          {"colours", cells.palette.size()},
          {"codes", cells.codes.size()},
          {"arrowSpacing", cells.arrow_spacing},
          {"arrows", cells.arrows.size()}};
}

/// Five numbers for each species. They are not in the JSON header, which would slow the replay of a small world.
std::vector<float> style_column(const DisplayFrame& frame) {
  std::vector<float> column;
  for (const auto& [marker_scale, smallest_marker, glow_radius, resting_body_opacity, layer] : styles_of(frame)) {
    for (const double number : {marker_scale, smallest_marker, glow_radius, resting_body_opacity, layer})
      column.push_back(static_cast<float>(number));
  }
  return column;
}

template <class Number>
void append_column(std::string& out, const std::vector<Number>& column) {
  const std::size_t bytes = column.size() * sizeof(Number);
  if (bytes > 0) out.append(reinterpret_cast<const char*>(column.data()), bytes);
  out.append(-bytes % 4, '\0');
}

/// A cell takes one byte, or two where there are more than 256 colours.
void append_cells(std::string& out, const CellLayer& cells) {
  append_column(out, cells.palette);
  if (cells.palette.size() > 256) {
    append_column(out, cells.codes);
  } else {
    append_column(out, std::vector<std::uint8_t>(cells.codes.begin(), cells.codes.end()));
  }
  append_column(out, cells.arrows);
}

}  // namespace

std::string json_for_page(const Json& json) {
  std::string text;
  for (const char character : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    character == '<' ? text += "\\u003c" : text += character;
  }
  return text;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  unsigned bits = 0;
  int held = 0;
  for (const char byte : bytes) {
    bits = bits << 8 | static_cast<unsigned char>(byte);
    for (held += 8; held >= 6; held -= 6) text += digits[bits >> (held - 6) & 63];
  }
  if (held > 0) text += digits[bits << (6 - held) & 63];
  return text;
}

Json point_json(Vec point) { return {point.x, point.y, point.z}; }

Json scene_json(const Scene& scene) {
  return {{"name", scene.name},
          {"title", scene.title},
          {"about", scene.about},
          {"text", scene.text},
          {"dimensions", scene.geometry.dimensions()},
          {"geometry", geometry_json(scene.geometry)},
          {"species", species_json(scene)},
          {"fields", scene.fields},
          {"colouring", scene.colouring},
          {"hasLooks", scene.has_looks()},
          {"grid", scene.grid ? grid_json(scene) : Json()},
          {"links", list_of(scene.links, link_json)},
          {"looks", {{"dark", look_json(look_of(Theme::dark))}, {"light", look_json(look_of(Theme::light))}}},
          {"marks", marks_json()},
          {"pace", scene.tempo.pace},
          {"trail", scene.tempo.trail}};
}

Json series_json(const Series& series) {
  // Fewer where long lists make many columns.
  const std::size_t most_points = std::clamp<std::size_t>(200'000 / series.names().size(), 32, 1024);
  const auto& rows = series.rows();
  // A power of two keeps the same rows as the series grows, so that the line does not shimmer.
  const std::size_t stride = std::bit_ceil(rows.size() / most_points + 1);
  std::vector<std::vector<double>> columns(rows.empty() ? series.names().size() : rows[0].values.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (row % stride != 0 && row + 1 != rows.size()) continue;
    for (std::size_t column = 0; column < columns.size(); ++column) columns[column].push_back(rows[row].values[column]);
  }
  const auto list_json = [](const ColumnGroup& list) -> Json {
    return {{"name", list.name}, {"first", list.first}, {"count", list.count}};
  };
  return {{"names", series.names()},     {"lists", list_of(series.lists(), list_json)},
          {"tallied", series.tallied()}, {"columns", columns},
          {"rows", rows.size()},         {"steps", rows.empty() ? 0 : rows.back().step - rows.front().step + 1}};
}

Json readings_json(std::span<const double> figures, const EventHistory& events, EventKinds kinds) {
  Json tallies = Json::object();
  for (std::size_t index = 0; index < event_kind_count; ++index) {
    const auto kind = static_cast<Event::Kind>(index);
    const auto& [count, incomplete] = events.tally(kind);
    if (kinds.has(kind)) tallies[std::string(name_of(kind))] = {{"count", count}, {"incomplete", incomplete}};
  }
  return {{"figures", std::vector(figures.begin(), figures.end())}, {"events", tallies}};
}

Json events_json(std::span<const Event> events, const std::vector<SpeciesInfo>& species) {
  return list_of(events, [&](const Event& event) -> Json {
    return {{"step", event.step},
            {"kind", name_of(event.kind)},
            {"id", event.id},
            {"species", event.species},
            {"text", narrate(event, species)}};
  });
}

void append_frame(std::string& out, const DisplayFrame& frame, std::string_view status, std::string_view readings) {
  std::string header = json_for_page({{"step", frame.step},
                                      {"time", frame.time},
                                      {"dimensions", frame.dimensions},
                                      {"counts", frame.counts},
                                      {"low", point_json(frame.low)},
                                      {"high", point_json(frame.high)},
                                      {"field", frame.field},
                                      {"hasHighIds", !frame.high_ids.empty()},
                                      {"hasSizes", !frame.sizes.empty()},
                                      {"hasStates", !frame.states.empty()}});
  const auto add = [&](const std::string& name, std::string_view json) {
    if (!json.empty()) header.insert(header.size() - 1, ",\"" + name + "\":" + std::string(json));
  };
  add("status", status);
  add("readings", readings);
  if (!frame.looks.empty()) add("hasLooks", "true");
  if (!frame.key.empty()) add("key", json_for_page(list_of(frame.key, key_item_json)));
  if (frame.cells.width > 0) add("layer", json_for_page(cells_json(frame.cells)));
  if (!frame.links.kinds.empty()) add("links", json_for_page(link_layer_json(frame.links)));
  header.append(-header.size() % 4, ' ');
  append_column(out, std::vector{static_cast<std::uint32_t>(header.size())});
  out += header;
  append_column(out, frame.ids);
  append_column(out, frame.high_ids);
  append_column(out, frame.positions);
  append_column(out, frame.sizes);
  append_column(out, frame.values);
  append_column(out, frame.states);
  append_column(out, frame.headings);
  append_column(out, style_column(frame));
  append_column(out, frame.looks);
  append_cells(out, frame.cells);
  append_column(out, frame.links.ends);
  if (frame.field.empty()) return;
  const auto [least, most, varies] = range_of(frame);
  append_column(out, std::vector{static_cast<float>(least), static_cast<float>(most), varies ? 1.0F : 0.0F});
}

}  // namespace covey::detail
