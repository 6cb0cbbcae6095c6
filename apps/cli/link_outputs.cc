#include "cli/link_outputs.h"

#include <fmt/format.h>

#include "base/text.h"
#include "covey/run_writer.h"

namespace covey::cli {

void LinkOutputs::declare(Flags& flags) {
  const auto take = [this](const std::string& text) {
    // A path such as `runs/n=3.csv` names no kind.
    const std::size_t equals = text.find_first_of("=/");
    const bool named = equals != std::string::npos && text[equals] == '=';
    files_.push_back(named ? File{text.substr(0, equals), text.substr(equals + 1)} : File{"", text});
    if (files_.back().path.empty()) throw InputError("the file's name is empty");
  };
  flags.add({.name = "--links",
             .value_name = "FILE",
             .help = "Write the links at the end as a CSV edge list; NAME=FILE chooses a kind, and may be repeated",
             .take = take,
             .repeated = true});
}

std::vector<NamedPath> LinkOutputs::paths() const {
  std::vector<NamedPath> all;
  for (const File& file : files_) all.push_back({"--links", file.path});
  return all;
}

int LinkOutputs::File::kind_in(const Scenario& scenario) const {
  const std::vector<LinkInfo>& kinds = scenario.links();
  if (kinds.empty()) throw InputError("--links: this scenario has no links");
  if (!link.empty()) return scenario.link_index(link);
  if (kinds.size() == 1) return 0;
  throw InputError(fmt::format("--links: this scenario has {} kinds of link. Name one, as in --links {}={}",
                               kinds.size(), kinds.front().name, detail::printable(path)));
}

void LinkOutputs::check(const Scenario& scenario) const {
  for (const File& file : files_) file.kind_in(scenario);
}

void LinkOutputs::write(const Simulation& simulation) const {
  for (const File& file : files_) write_links(simulation, file.kind_in(simulation.scenario()), file.path);
}

}  // namespace covey::cli
