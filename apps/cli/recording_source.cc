#include "cli/recording_source.h"

#include <fmt/format.h>

#include <filesystem>

#include "cli/recording_flags.h"
#include "cli/terminal.h"
#include "io/extension.h"
#include "io/line_reader.h"

namespace covey::cli {
namespace {

bool loads_as_scenario(const ScenarioOptions& options) {
  try {
    options.load();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// After blank lines and comments, TOML begins with a table's name or a key. Excel's line `sep=;` is neither.
bool begins_like_toml(const std::string& path) {
  detail::LineReader reader(path);
  for (std::string line; reader.next(line);) {
    if (line.starts_with("sep=")) return false;
    const std::size_t first = line.find_first_not_of(" \t");
    if (first != std::string::npos && line[first] != '#') return line[first] == '[' || line.find('=') != line.npos;
  }
  return true;
}

bool is_recording(const ScenarioOptions& options) {
  const std::string& path = options.scenario;
  const std::string ending = detail::extension_of(path);
  if (path == "-" || ending == ".csv" || ending == ".tsv" || ending == ".gz") return true;
  // A bundled scenario is no file, and a pipe can be read only once.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return ending == ".txt";
  return ending == ".txt" ? !loads_as_scenario(options) : ending != ".toml" && !begins_like_toml(path);
}

}  // namespace

bool names_recording(const ScenarioOptions& options) {
  if (is_recording(options)) return true;
  if (options.more_files.empty()) return false;
  const std::string& extra = options.more_files.front();
  throw InputError(fmt::format(
      "'{}' is one argument too many. {}", extra,
      extra.find('=') != extra.npos ? "Each KEY=VALUE needs its own flag." : "Only a recording may be several files."));
}

detail::Playback read_recording(const ScenarioOptions& options) {
  if (!options.overrides.empty() || options.seed || !options.start.empty() || options.start_options.frame) {
    throw InputError("--set, --seed, --start and --start-frame are for scenarios; a recording is shown as it is");
  }
  std::vector<std::string> paths{options.scenario};
  paths.insert(paths.end(), options.more_files.begin(), options.more_files.end());
  Recording recording(paths, options.start_options.recording);
  tell_notes(recording.info().notes);
  const std::string first = options.scenario == "-" ? "stdin" : std::filesystem::path(options.scenario).filename();
  detail::Playback playback(recording, first + (paths.size() > 1 ? " and others" : ""),
                            options.start_options.recording.period);
  if (playback.stride() > 1)
    note(fmt::format("The recording is long, so one frame in {} is shown.", playback.stride()));
  return playback;
}

}  // namespace covey::cli
