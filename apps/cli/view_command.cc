#include <chrono>
#include <cstdlib>
#include <thread>

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/recording_source.h"
#include "cli/scenario_options.h"
#include "cli/terminal.h"
#include "cli/warnings.h"
#include "render/page.h"
#include "render/process.h"
#include "server/http_server.h"
#include "server/live_site.h"
#include "server/recording_site.h"
#include "server/thumbnails.h"

namespace covey::cli {
namespace {

void open_browser(const std::string& address) {
#ifdef __APPLE__
  const bool has_screen = true;
  const std::string opener = "open";
#else
  // Without a screen xdg-open would start a text browser, which cannot show the page.
  const bool has_screen = std::getenv("DISPLAY") != nullptr || std::getenv("WAYLAND_DISPLAY") != nullptr;
  const std::string opener = "xdg-open";
#endif
  pid_t process = 0;
  if (!has_screen || detail::start_process({opener, address}, -1, process) != 0) {
    note("No browser could be opened. Open that address in one.");
  }
}

class View : public Command {
  Help help() const override {
    return {"view", "Watch and stir a scenario in the browser, or play a recording",
            "covey view food-chain\n"
            "covey view my-model.toml --set birds=5000\n"
            "covey view tracks.csv\n"
            "covey view pond --host 0.0.0.0 --port 8000"};
  }

  void declare(Flags& flags) override {
    scenario_.declare_with_recordings(flags);
    flags.whole("--port", "P", port_, "The port to listen on (default: any free one)", 0, 65535);
    flags.text("--host", "ADDRESS", host_, "Listen here, not on 127.0.0.1; 0.0.0.0 lets other machines watch");
    flags.toggle("--no-browser", no_browser_, "Only print the page's address");
  }

  Status run() override { return names_recording(scenario_) ? play_recording() : run_model(); }

  Status run_model() const {
    const Scenario scenario = scenario_.load();
    warn(scenario_.warnings(scenario));
    // Refuses the flags that mean nothing without a start file.
    if (scenario_.start.empty()) scenario_.read_start(scenario);
    server::Thumbnails thumbnails;
    server::LiveSite site({.scenario = scenario,
                           .options = scenario_.engine_options(),
                           .file = scenario_.inputs().front().path,
                           .start_file = scenario_.start,
                           .start_options = scenario_.start_options,
                           .pause_at = scenario_.steps},
                          std::bind_front(&server::Thumbnails::png, &thumbnails));
    site.start();
    return serve(site, true);
  }

  Status play_recording() const {
    if (scenario_.steps) throw InputError("--steps is for scenarios; a recording is played as it is");
    server::RecordingSite site(read_recording(scenario_));
    return serve(site, false);
  }

  Status serve(server::Site& site, bool can_change) const {
    catch_interrupts();
    const server::HttpServer server(site, detail::viewer_page(), host_, port_);
    const std::string address = can_change ? server.address_with_token() : server.address();
    print(address + "\n");
    if (host_ == "0.0.0.0" || host_ == "::") {
      note("Others can watch at this machine's address and that port. Only those with the token can change anything.");
    }
    if (!no_browser_) open_browser(address);
    note("Press Ctrl-C to stop.");
    while (!interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return Status::interrupted;
  }

  ScenarioOptions scenario_;
  int port_ = 0;
  std::string host_ = "127.0.0.1";
  bool no_browser_ = false;
};

}  // namespace

std::unique_ptr<Command> view_command() { return std::make_unique<View>(); }

}  // namespace covey::cli
