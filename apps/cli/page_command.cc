#include "cli/commands.h"
#include "cli/scenario_options.h"
#include "cli/warnings.h"
#include "io/extension.h"
#include "io/output_file.h"
#include "render/studio_page.h"

namespace covey::cli {
namespace {

class PageCommand : public Command {
  Help help() const override {
    return {"page", "Write one web page that holds the engine and opens on a scenario",
            "covey page pond --out pond.html\n"
            "covey page homework.toml --seed 7 --set fear=2 --steps 500 --out homework.html"};
  }

  void declare(Flags& flags) override {
    Flags usual;
    scenario_.declare(usual);
    for (Flag flag : usual.all()) {
      if (flag.name == "--steps") flag.help = "Pause at step N, where the page shows the state hash";
      if (flag.name != "--threads" && flag.name != "--simd") flags.add(std::move(flag));
    }
    flags.text("--out", "FILE", out_, "The page, which ends in .html").required = true;
  }

  Status run() override {
    if (const std::string ending = detail::extension_of(out_); ending != ".html" && ending != ".htm")
      throw InputError("--out must end in .html, or a browser will not open the page");
    if (scenario_.start == "-") throw InputError("--start needs a file, to be copied into the page");
    const Scenario scenario = scenario_.load();
    const OutputClaim claim(std::vector<NamedPath>{{"--out", out_}}, scenario_.inputs(scenario.maps()));
    warn(scenario_.warnings(scenario));
    // A model that cannot start is refused here, and not in front of a class.
    scenario_.begin(scenario);
    detail::replace_file(out_, detail::studio_page(scenario, {.seed = scenario_.seed,
                                                              .pause_at = scenario_.steps,
                                                              .start_file = scenario_.start,
                                                              .start_options = scenario_.start_options}));
    return Status::done;
  }

  ScenarioOptions scenario_;
  std::string out_;
};

}  // namespace

std::unique_ptr<Command> page_command() { return std::make_unique<PageCommand>(); }

}  // namespace covey::cli
