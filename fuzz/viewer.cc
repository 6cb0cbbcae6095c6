// Requests to the viewer, one to a line. A line that starts with `{` is a command; `/path name value...` is a GET; any
// other is a Host header.
#include <sstream>

#include "server/guard.h"
#include "server/live_site.h"
#include "target.h"

namespace {

using covey::fuzz::require;
using namespace covey::server;

constexpr std::string_view pond = R"toml(
[parameters]
bugs = 4
reach = 3
wind = [0, 0]
[world]
shape = "circle"
size = 20
obstacles = [{ ball = { center = [5, 10], radius = 1 } }]
[measures]
middle = "centroid(bug)"
[species.frog]
count = 1
vars = { goal = "[1, 1]", foe = "nobody" }
sense.food = { of = "bug", radius = "2 * reach" }
let.pull = "cohesion(food)"
move = { heading = "pull", speed = 2, drift = "wind" }
eat = { of = "bug", radius = "reach", say = "{id} eats" }
[species.bug]
count = "bugs"
states = { rest = {}, run = { speed = 1 } }
when = [{ if = "chance(0.5)", goto = "run" }]
)toml";

HttpRequest request_from(const std::string& line) {
  if (line.starts_with('{')) return {.method = "POST", .path = "/api/command", .body = line};
  HttpRequest request{.method = "GET"};
  std::istringstream words(line);
  words >> request.path;
  for (std::string name, value; words >> name >> value;) request.query[name] = value;
  return request;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto scenario = covey::Scenario::from_text(pond, "pond", {{"run.max_agents", "200"}});
  LiveSite site({.scenario = scenario, .options = {.threads = 1}});
  const Guard guard("token", {});
  std::istringstream lines{std::string(covey::fuzz::text_of(data, size))};
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('{') && !line.starts_with('/')) {
      require(guard.check({.method = "POST", .path = "/api/command", .host = line}).has_value(),
              "a change needs the token");
      continue;
    }
    // These run whole bundled scenarios, which would leave little time for the requests themselves.
    if (line.find("open") != std::string::npos || line.starts_with("/api/gallery")) continue;
    const HttpResponse response = site.answer(request_from(line));
    require(response.status == 204 || response.body != nullptr, "every answer has a body");
    if (line == "/api/stirred.toml" && response.status == 200) covey::Scenario::from_text(*response.body);
  }
  return 0;
}
