#include "server/reports.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/text.h"
#include "io/list_values.h"
#include "render/page_data.h"
#include "server/histogram.h"

namespace covey::server {
namespace {

using detail::Json;
using detail::json_for_page;

Json number_json(double number) { return std::isfinite(number) ? Json(number) : Json(detail::number_text(number)); }

Json value_json(const Value& value, int dimensions) {
  switch (value.type) {
    case Type::truth:
      return value.number() != 0;
    case Type::agent:
      if (value.number() >= detail::limits::id)
        return "cell " + detail::number_text(value.number() - detail::limits::id);
      return value.number() == nobody ? "nobody" : "agent " + detail::number_text(value.number());
    case Type::vector: {
      Json parts = Json::array();
      for (int axis = 0; axis < dimensions; ++axis) parts.push_back(number_json(value.vector[axis]));
      return parts;
    }
    default:
      return number_json(value.number());
  }
}

Json named_values_json(const std::vector<NamedValue>& values, int dimensions) {
  Json list = Json::array();
  for (const auto& [name, value] : values) list.push_back({{"name", name}, {"value", value_json(value, dimensions)}});
  return list;
}

Json lists_json(const std::vector<NamedList>& lists, int dimensions) {
  constexpr std::size_t most_items = 1000;
  Json all = Json::array();
  for (const NamedList& list : lists) {
    Json items = Json::array();
    for (std::size_t item = 0; item < std::min(list.info.size(), most_items); ++item)
      items.push_back(value_json(detail::item_value(list, item, dimensions), dimensions));
    all.push_back({{"name", list.info.name}, {"lengths", list.info.lengths}, {"items", items}});
  }
  return all;
}

Json problem_json(const InputError& error) {
  const Location& location = error.location();
  return {{"message", error.cause()},
          {"line", location.line},
          {"column", location.column},
          {"length", location.length},
          {"lineText", location.line_text}};
}

Json inspection_json(const Session& session, Id id, const Inspection& agent) {
  constexpr std::size_t most_neighbours = 300, most_events = 12;
  const int dimensions = session.simulation().scenario().dimensions();
  Json senses = Json::array();
  for (const auto& [name, radius, view_degrees, neighbours] : agent.senses) {
    const auto& [kind, link, walls] = agent.sense_details.at(senses.size());
    const auto shown = std::span(neighbours).first(std::min(neighbours.size(), most_neighbours));
    Json points = Json::array();
    for (const Vec point : std::span(walls).first(std::min(walls.size(), most_neighbours)))
      points.push_back(detail::point_json(point));
    senses.push_back({{"name", name},
                      {"kind", kind},
                      {"link", link},
                      {"wallCount", walls.size()},
                      {"walls", points},
                      {"radius", radius},
                      {"viewDegrees", view_degrees},
                      {"count", neighbours.size()},
                      {"neighbours", std::vector(shown.begin(), shown.end())}});
  }
  // An agent may raise the same event at every step, which would crowd out all that is worth knowing.
  const EventKinds all_but_raised{~EventKinds{}.with(Event::Kind::raised).bits};
  const std::vector<Event> events = session.events().latest(all_but_raised, most_events, id);
  return {{"id", id},
          {"heading", detail::point_json(agent.heading)},
          {"speed", agent.speed},
          {"state", agent.state},
          {"senses", senses},
          {"variables", named_values_json(agent.variables, dimensions)},
          {"lets", named_values_json(agent.lets, dimensions)},
          {"listVariables", lists_json(agent.list_variables, dimensions)},
          {"listLets", lists_json(agent.list_lets, dimensions)},
          {"events", detail::events_json(events, session.scene().species)}};
}

/// A formula that fails for this agent must not cost the page its picture, so the fault takes the inspection's
/// location.
void add_inspection(Json& report, const Session& session, Id id) {
  try {
    std::optional<Inspection> agent = session.simulation().inspect_turn(id, session.held());
    const bool has_turn = agent.has_value();
    if (!has_turn) agent = session.simulation().inspect(id);
    if (!agent) return;
    report["inspection"] = inspection_json(session, id, *agent);
    report["inspection"]["hasTurn"] = has_turn;
  } catch (const InputError& error) {
    report["inspectionFault"] = problem_json(error);
  }
}

}  // namespace

std::string problem_report(const InputError& error) { return json_for_page(problem_json(error)); }

std::string world_report(const Session& session) {
  const Scenario& scenario = session.launch().scenario;
  Json parameters = Json::array(), overrides = Json::array();
  // The run's own, since a list that was set may have become a vector.
  for (const ParameterInfo& each : session.simulation().scenario().parameters()) {
    Json choices = Json::array();
    for (const Value& choice : each.choices) choices.push_back(value_json(choice, scenario.dimensions()));
    parameters.push_back({{"name", each.name},
                          {"about", each.about},
                          {"min", each.min.value_or(NAN)},
                          {"max", each.max.value_or(NAN)},
                          {"step", each.step.value_or(NAN)},
                          {"choices", choices},
                          {"needsRestart", each.needs_restart}});
  }
  for (const auto& [key, value] : scenario.overrides()) overrides.push_back(key + "=" + value);
  Json histograms = Json::array();
  for (const SpeciesInfo& species : scenario.species()) histograms.push_back(histogram_fields(species));
  Json world = detail::scene_json(session.scene());
  world["edition"] = session.status().edition;
  const std::string seed = std::to_string(session.simulation().seed());
  world["seed"] = seed;
  world["live"] = {{"seed", seed},
                   {"edited", session.launch().edited},
                   {"parameters", parameters},
                   {"hasListParameters", !session.simulation().scenario().list_parameters().empty()},
                   {"histograms", histograms},
                   {"overrides", overrides},
                   {"warnings", scenario.warnings()}};
  if (const auto& step = session.launch().pause_at) world["live"]["pauseAt"] = *step;
  return json_for_page(world);
}

std::string recording_report(const detail::Playback& playback) {
  std::vector<std::size_t> all(playback.frame_count());
  std::iota(all.begin(), all.end(), 0);
  return json_for_page(playback.world_json(playback.scene(), all));
}

std::string status_report(const Session& session, Id inspected, const std::optional<InputError>& look_fault) {
  const Session::Condition& status = session.status();
  const Simulation& simulation = session.simulation();
  Json parameters = Json::array();
  for (const NamedValue& each : session.parameters()) {
    parameters.push_back(value_json(each.value, simulation.scenario().dimensions()));
  }
  Json report = {{"serial", status.serial},   {"edition", status.edition}, {"run", status.run},
                 {"playing", status.playing}, {"rate", status.rate},       {"ended", status.ended},
                 {"failed", status.failed},   {"parameters", parameters},  {"restartDue", status.restart_due}};
  report["listParameters"] = lists_json(simulation.list_parameters(), simulation.scenario().dimensions());
  if (const auto& refused = status.refused_file) {
    report["refused"] = {
        {"text", refused->text}, {"problem", problem_json(refused->error)}, {"fromFile", refused->from_file}};
  }
  if (status.fault) report["fault"] = problem_json(*status.fault);
  if (look_fault) report["lookFault"] = problem_json(*look_fault);
  report["readings"] = detail::readings_json(session.figures(), session.events(), EventKinds::all());
  if (inspected != nobody) add_inspection(report, session, inspected);
  return json_for_page(report);
}

std::string hash_report(const Session& session) {
  const Simulation& simulation = session.simulation();
  return json_for_page({{"step", simulation.steps_done()}, {"hash", simulation.state_hash()}});
}

std::string series_report(const detail::Series& series) { return json_for_page(detail::series_json(series)); }

std::string events_report(const Session& session, const std::string& kinds, std::size_t most) {
  const std::string listed = ',' + kinds + ',';
  EventKinds wanted;
  for (std::size_t index = 0; index < detail::event_kind_count; ++index) {
    const auto kind = static_cast<Event::Kind>(index);
    if (listed.find(',' + std::string(name_of(kind)) + ',') != std::string::npos) wanted = wanted.with(kind);
  }
  return json_for_page(detail::events_json(session.events().latest(wanted, most), session.scene().species));
}

}  // namespace covey::server
