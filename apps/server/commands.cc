#include "server/commands.h"

#include <fmt/format.h>

#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/limits.h"
#include "render/page_data.h"

namespace covey::server {
namespace {

using detail::Json;

constexpr std::size_t most_in_list = 5000;

Json parse(const std::string& text) {
  constexpr int deepest = 4;
  return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    if (depth > deepest) throw InputError("the command is nested too deeply");
    return true;
  });
}

/// Adding zero makes -0 into 0, which is how it would read back from a saved scenario.
double number_from(const Json& json) { return json.get<double>() + 0.0; }

std::int64_t whole_from(const Json& json, std::uint64_t end = std::numeric_limits<std::int64_t>::max()) {
  if (!json.is_number_unsigned() || json.get<std::uint64_t>() >= end) {
    throw InputError(fmt::format("the command needs a whole number below {}", end));
  }
  return json.get<std::int64_t>();
}

const Json& list_from(const Json& json) {
  if (!json.is_array() || json.size() > most_in_list) {
    throw InputError(fmt::format("the command needs a list of up to {} items", most_in_list));
  }
  return json;
}

Vec point_from(const Json& json, const Session& session) {
  Vec point;
  for (int axis = 0; axis < session.simulation().scenario().dimensions(); ++axis)
    point[axis] = number_from(json.at(axis));
  return point;
}

Value value_from(const Json& json, const Session& session) {
  if (json.is_boolean()) return {Type::truth, {json.get<bool>() ? 1.0 : 0.0}};
  return json.is_array() ? Value(point_from(json, session)) : Value(number_from(json));
}

/// A seed travels as text, since JavaScript's numbers cannot hold all of them.
std::optional<std::uint64_t> seed_from(const Json& command) {
  if (!command.contains("seed")) return {};
  const auto digits = command.at("seed").get<std::string>();
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), seed);
  if (error != std::errc() || end != digits.data() + digits.size())
    throw InputError("A seed is a whole number from 0.");
  return seed;
}

std::vector<Id> carry_out(Session& session, const Json& command) {
  const auto verb = command.at("do").get<std::string>();
  if (verb == "play" || verb == "pause") {
    session.play(verb == "play");
  } else if (verb == "step") {
    session.play(false);
    session.step();
  } else if (verb == "rate") {
    session.set_rate(number_from(command.at("rate")));
  } else if (verb == "reset") {
    session.reset(seed_from(command), command.value("defaults", false));
  } else if (verb == "run-to") {
    session.run_to(command.contains("step") ? std::optional(whole_from(command.at("step"), detail::limits::steps + 1))
                                            : std::nullopt);
  } else if (verb == "edit") {
    session.edit(command.at("text").get<std::string>());
  } else if (verb == "open") {
    session.open_bundled(command.at("name").get<std::string>());
  } else if (verb == "set") {
    session.set_parameter(command.at("name").get<std::string>(), value_from(command.at("value"), session));
  } else if (verb == "set-list") {
    std::vector<double> numbers;
    for (const Json& number : list_from(command.at("numbers"))) numbers.push_back(number_from(number));
    session.set_list_parameter(command.at("name").get<std::string>(), numbers);
  } else if (verb == "add") {
    std::vector<Vec> positions;
    for (const Json& position : list_from(command.at("positions"))) positions.push_back(point_from(position, session));
    return session.add(static_cast<int>(whole_from(command.at("species"), session.scene().species.size())), positions);
  } else if (verb == "remove") {
    std::vector<Id> ids;
    for (const Json& id : list_from(command.at("ids"))) ids.push_back(whole_from(id));
    session.remove(ids);
  } else if (verb == "paint") {
    std::vector<Vec> points;
    for (const Json& point : list_from(command.at("positions"))) points.push_back(point_from(point, session));
    session.paint(command.at("name").get<std::string>(), value_from(command.at("value"), session), points,
                  static_cast<int>(whole_from(command.at("reach"), Dab::widest + 1)));
  } else if (verb == "drag" || verb == "steer") {
    session.hold(whole_from(command.at("id")), point_from(command.at("position"), session), verb == "steer");
  } else if (verb == "release") {
    session.release();
  } else {
    throw InputError("there is no such command");
  }
  return {};
}

}  // namespace

std::string run_command(Session& session, const std::string& command) {
  try {
    return Json(carry_out(session, parse(command))).dump();
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("the command is malformed: {:.200}", error.what()));
  }
}

}  // namespace covey::server
