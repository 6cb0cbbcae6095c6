#include "cli/recording_flags.h"

#include "base/text.h"
#include "cli/terminal.h"
#include "io/csv_reader.h"

namespace covey::cli {
namespace {

Vec parse_sides(const std::string& text) {
  detail::Cells sides;
  detail::split_cells(text, ',', sides);
  if (sides.size() > 3) throw InputError("give one side, or one for each axis, such as 480,270");
  if (sides.size() == 1) sides.resize(3, sides.front());
  Vec period;
  for (int axis = 0; const std::string& side : sides) period[axis++] = side == "0" ? 0 : parse_positive(side);
  return period;
}

}  // namespace

double parse_positive(const std::string& text) {
  const double number = parse_number(text);
  if (number <= 0) throw InputError("'" + text + "' is not above 0");
  return number;
}

void declare_common_recording_flags(Flags& flags, RecordingOptions& options) {
  flags.text("--id", "COLUMN", options.id_column, "The column of a recording that tells the animals apart, or none");
  flags.add({"--fps", "RATE", "A recording's frames per second, where it has no times",
             [&options](const std::string& text) { options.frame_rate = parse_positive(text); }});
}

void declare_recording_flags(Flags& flags, RecordingOptions& options) {
  declare_common_recording_flags(flags, options);
  flags.text("--frame", "COLUMN", options.frame_column, "The column of frame numbers, if its name is unusual");
  flags.text("--time", "COLUMN", options.time_column, "Likewise the times");
  flags.text("--x", "COLUMN", options.x_column, "Likewise x");
  flags.text("--y", "COLUMN", options.y_column, "Likewise y");
  flags.text("--z", "COLUMN", options.z_column, "Likewise z");
  flags.text("--body-part", "NAME", options.body_part, "The body part that stands for an animal in a file of poses");
  flags.number("--min-likelihood", "P", options.min_likelihood, "Skip DeepLabCut points that are less likely than P");
  flags.text("--species", "NAME", options.species, "Read only this species");
  flags.add({"--wrap", "SIZE", "The world wraps around at this size, or at W,H[,D]",
             [&options](const std::string& text) { options.period = parse_sides(text); }});
}

void tell_notes(const std::vector<std::string>& notes) {
  for (const std::string& text : notes) note("note: " + detail::printable(text));
}

}  // namespace covey::cli
