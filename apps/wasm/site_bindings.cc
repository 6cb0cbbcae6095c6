// The viewer's sites for the studio. A worker holds one, and viewer/src/engine/worker.ts passes it the page's requests.
#include <emscripten/bind.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "base/encoding.h"
#include "base/limits.h"
#include "cli/recording_flags.h"
#include "io/checkpoint.h"
#include "render/page_data.h"
#include "server/gallery.h"
#include "server/live_site.h"
#include "server/recording_site.h"
#include "wasm/model.h"

namespace covey::wasm {
namespace {

using server::Launch;
using server::Session;

std::unique_ptr<server::Site> site;
/// The same site, where it is a model's.
server::LiveSite* live = nullptr;

void serve(Session session) {
  auto made = std::make_unique<server::LiveSite>(std::move(session));
  live = made.get();
  site = std::move(made);
}

MapSource studio_maps(const Js& model) {
  return maps_of(model, "Drop that file on the page, or open it from the File menu.");
}

void open_model(const Js& model) {
  Launch launch{.scenario = scenario_of(model, studio_maps(model)),
                .options = {.seed = seed_from(model["seed"])},
                .pause_at = whole_from(model["pauseAt"], "the step to pause at", detail::limits::steps),
                .settings = overrides_from(model["settings"]),
                .edited = model["edited"].isTrue()};
  if (const Js start = model["start"]; !start.isUndefined()) {
    launch.start_file = text_from(start["name"]);
    launch.start_options = start_options_of(start);
  }
  serve(Session(std::move(launch)));
}

/// An empty world, with the model's text offered for mending.
void open_refused(const Js& model, const InputError& error) {
  const std::string nothing =
      "about = \"This scenario does not run. The Text tab says why.\"\n[species.agents]\ncount = 0";
  Session session({.scenario = Scenario::from_text(nothing, text_from(model["name"]), {}, studio_maps(model)),
                   .edited = model["edited"].isTrue()});
  session.play(false);
  session.offer({text_from(model["text"]), error, false});
  serve(std::move(session));
}

/// Says whether the model runs. `reason`, unless it is empty, is why it should not be tried.
bool launch_model(const Js& model, const std::string& reason) {
  try {
    if (!reason.empty()) throw InputError(reason);
    open_model(model);
    return true;
  } catch (const InputError& error) {
    open_refused(model, error);
  } catch (const std::exception&) {
    open_refused(model, InputError(text_from(failure_outcome()["failure"]["message"])));
  }
  return false;
}

void resume(const std::string& bytes, const std::string& name) {
  Simulation run = detail::restore_checkpoint(detail::parse_checkpoint(bytes, name), name, {});
  Launch launch{.scenario = run.scenario(), .options = {.seed = run.seed()}};
  serve(Session(std::move(launch), std::move(run)));
}

/// `values` has a text for some of `recording_flags()`. Gives the reader's notes.
Js open_recording(const Js& paths, const Js& values) {
  RecordingOptions options;
  cli::Flags flags;
  cli::declare_recording_flags(flags, options);
  for (const cli::Flag& flag : flags.all()) {
    try {
      if (const Js value = values[flag.name]; value.isString()) flag.take(text_from(value));
    } catch (const InputError& error) {
      throw InputError(flag.name + ": " + error.cause());
    }
  }
  const auto names = emscripten::vecFromJSArray<std::string>(paths);
  Recording recording(names, options);
  std::vector<std::string> notes = recording.info().notes;
  detail::Playback playback(recording, names.at(0) + (names.size() > 1 ? " and others" : ""), options.period);
  if (playback.stride() > 1)
    notes.push_back("The recording is long, so one frame in " + std::to_string(playback.stride()) + " is shown.");
  live = nullptr;
  site = std::make_unique<server::RecordingSite>(std::move(playback));
  return Js::array(notes);
}

std::string recording_flags() {
  RecordingOptions options;
  cli::Flags flags;
  cli::declare_recording_flags(flags, options);
  detail::Json list = detail::Json::array();
  for (const cli::Flag& flag : flags.all()) list.push_back({{"name", flag.name}, {"help", flag.help}});
  return list.dump();
}

Js answer(const std::string& method, const std::string& path, const Js& query, const std::string& body) {
  if (!site) throw RunError("nothing has been opened");
  server::HttpRequest request{.method = method, .path = path, .body = body};
  for (const auto& [name, value] : overrides_from(query)) request.query[name] = value;
  const server::HttpResponse response = site->answer(request);
  Js reply = Js::object();
  reply.set("status", response.status);
  reply.set("type", response.type);
  if (response.body) reply.set("body", js_bytes(*response.body));
  return reply;
}

/// Takes the steps that are due, and gives the milliseconds until the next call.
double catch_up() {
  if (live == nullptr) return HUGE_VAL;
  const server::Clock::time_point next = live->session().catch_up();
  return std::chrono::duration<double, std::milli>(next - server::Clock::now()).count();
}

/// What would start the present model again, without its files. Nothing while a text is only offered.
Js describe() {
  const auto session = live->session().lock();
  if (session->status().refused_file) return Js::undefined();
  const Launch& launch = session->launch();
  Js model = Js::object();
  model.set("name", launch.scenario.name());
  model.set("text", launch.scenario.text());
  model.set("seed", std::to_string(session->simulation().seed()));
  model.set("overrides", js_overrides(launch.scenario.overrides()));
  model.set("settings", js_overrides(session->lasting_settings()));
  model.set("pauseAt", launch.pause_at ? Js(static_cast<double>(*launch.pause_at)) : Js::undefined());
  model.set("edited", launch.edited);
  return model;
}

Js loaded_maps() { return js_maps(live->session().lock()->simulation().scenario()); }

/// The world of a bundled scenario, and end to end the frames that make its picture in the gallery.
Js preview(const std::string& name) {
  Simulation simulation = server::start_bundled(name);
  const detail::Scene scene = detail::scene_of(simulation);
  const std::string readings = detail::readings_json({}).dump();
  std::string frames;
  server::play_for_picture(simulation, scene, [&] {
    detail::append_frame(frames, detail::capture_frame(simulation, scene.frame_choice()), {}, readings);
  });
  Js result = Js::object();
  result.set("world", detail::json_for_page(detail::scene_json(scene)));
  result.set("frames", js_bytes(frames));
  return result;
}

std::string decode_text(const std::string& bytes) { return detail::to_utf8(bytes); }

}  // namespace

EMSCRIPTEN_BINDINGS(site) {
  emscripten::function("launch", guarded<launch_model>);
  emscripten::function("resume", guarded<resume>);
  emscripten::function("openRecording", guarded<open_recording>);
  emscripten::function("recordingFlags", guarded<recording_flags>);
  emscripten::function("answer", guarded<answer>);
  emscripten::function("catchUp", guarded<catch_up>);
  emscripten::function("describe", guarded<describe>);
  emscripten::function("loadedMaps", guarded<loaded_maps>);
  emscripten::function("preview", guarded<preview>);
  emscripten::function("decodeText", guarded<decode_text>);
}

}  // namespace covey::wasm
