// The commands that describe a scenario or the program, and run nothing.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "api/catalogue.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "cli/scenario_options.h"
#include "cli/terminal.h"
#include "cli/warnings.h"

namespace covey::cli {
namespace {

class List : public Command {
  Help help() const override { return {"list", "List the bundled scenarios", "covey list\ncovey list --by-subject"}; }

  void declare(Flags& flags) override {
    flags.toggle("--by-subject", by_subject_, "Group them under headings, as on a terminal, in a pipe or a file too");
  }

  Status run() override {
    std::vector<detail::CatalogueEntry> entries = detail::catalogue();
    // Programs read one line for each scenario, in alphabetical order.
    const bool grouped = by_subject_ || isatty(STDOUT_FILENO) != 0;
    if (!grouped) std::ranges::sort(entries, {}, &detail::CatalogueEntry::name);
    const std::size_t width = std::ranges::max(Scenario::bundled(), {}, &std::string::size).size();
    std::string text, subject;
    for (const detail::CatalogueEntry& entry : entries) {
      if (grouped && entry.subject != subject) text += fmt::format("{}{}\n", text.empty() ? "" : "\n", entry.subject);
      subject = entry.subject;
      text += fmt::format("{}{:<{}}  {}\n", grouped ? "  " : "", entry.name, width, entry.title);
    }
    print(text);
    return Status::done;
  }

  bool by_subject_ = false;
};

class Show : public Command {
  Help help() const override {
    return {"show", "Print a bundled scenario, to read or to copy",
            "covey show pond > my-pond.toml\ncovey show steering"};
  }

  void declare(Flags& flags) override {
    flags.argument("NAME", name_, "A name from 'covey list', or 'steering' for the built-in steering rules");
  }

  Status run() override {
    print(name_ == "steering" ? Scenario::steering_rules() : Scenario::bundled_text(name_));
    return Status::done;
  }

  std::string name_;
};

class Check : public Command {
  Help help() const override {
    return {"check", "Find the mistakes in a scenario without running it",
            "covey check my-pond.toml\ncovey check boids --explain\ncovey check event-flock --diagram --species bird > "
            "bird.mmd"};
  }

  void declare(Flags& flags) override {
    options_.declare_scenario(flags);
    flags.text("--start", "FILE", options_.start, "Check a start file too");
    flags.toggle("--diagram", diagram_, "Print each species' states and rules as Mermaid text");
    flags.text("--species", "NAME", species_, "Print the diagram of this species only");
    flags.toggle("--explain", explain_,
                 "Print the plan: the stages of a step, each search's kernel, what is stored, and the programs");
    flags.text("--pass", "NAME", pass_, "Print what one pass of the compiler makes, such as bind or lower");
  }

  Status run() override {
    const bool draws = diagram_ || !species_.empty();
    if (draws && (explain_ || !pass_.empty())) throw InputError("choose either a diagram, or --explain or --pass");
    const Scenario scenario = options_.load();
    // Counts, radii and starting places are formulas, so some mistakes show only when the agents are placed.
    const Simulation simulation = options_.begin(scenario);
    const std::vector<Warning> warnings = options_.warnings(scenario);
    warn(warnings);
    print(draws            ? diagram(scenario)
          : !pass_.empty() ? scenario.explain_pass(pass_)
          : explain_       ? scenario.explain()
                           : verdict(simulation, warnings.size()));
    return Status::done;
  }

  std::string diagram(const Scenario& scenario) const {
    return species_.empty() ? scenario.diagram() : scenario.diagram(scenario.species_index(species_));
  }

  static std::string verdict(const Simulation& simulation, std::size_t warnings) {
    const Scenario& scenario = simulation.scenario();
    const auto counted = [](std::size_t count, std::string_view noun) {
      return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
    };
    const std::optional<Grid> grid = simulation.grid();
    const std::size_t species = scenario.species().size() - (grid ? 1 : 0);
    std::vector<std::string> parts;
    if (species > 0) parts.push_back(fmt::format("{} of {} species", counted(simulation.count(), "agent"), species));
    if (grid) parts.push_back(counted(simulation.count(grid->species), "cell"));
    return fmt::format("{} is valid: {}, {}.\n{}{}", detail::printable(scenario.name()), fmt::join(parts, " and "),
                       warnings == 0 ? "no warnings" : counted(warnings, "warning"), lists_report(scenario),
                       links_report(simulation));
  }

  ScenarioOptions options_;
  bool diagram_ = false, explain_ = false;
  std::string species_, pass_;
};

class Info : public Command {
  Help help() const override { return {"info", "Show the version, threads and instruction sets", "covey info"}; }

  Status run() override {
    print(fmt::format("version: {}\nthreads: {}\nsimd: {}\n", version(), available_threads(),
                      fmt::join(simd_names(), " ")));
    return Status::done;
  }
};

}  // namespace

std::unique_ptr<Command> list_command() { return std::make_unique<List>(); }
std::unique_ptr<Command> show_command() { return std::make_unique<Show>(); }
std::unique_ptr<Command> check_command() { return std::make_unique<Check>(); }
std::unique_ptr<Command> info_command() { return std::make_unique<Info>(); }

}  // namespace covey::cli
