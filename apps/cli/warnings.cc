#include "cli/warnings.h"

#include "cli/terminal.h"
#include "plot/glyphs.h"

namespace covey::cli {

void warn(const std::vector<Warning>& warnings) {
  for (const Warning& warning : warnings) note(warning.text());
}

void warn(const std::string& cause) { note(Warning{{}, cause}.text()); }

void warn_of_missing_glyphs(const std::string& words, bool bold) {
  const std::string missing = detail::characters_without_glyphs(words, bold);
  if (missing.empty()) return;
  warn("the system's sans-serif font lacks '" + missing +
       "', which will be drawn as boxes. Use other words (--set title=...), or make a font that has them the "
       "default.");
}

void write_plot(const detail::Figure& figure, const std::string& path, bool quiet) {
  std::string words = figure.title + figure.caption;
  for (const detail::Panel& panel : figure.panels) {
    words += panel.title;
    for (const detail::PlotAxis* axis : {&panel.x, &panel.y}) {
      words += axis->label;
      for (const std::string& category : axis->categories) words += category;
    }
    for (const detail::PlotSeries& series : panel.series) words += series.name;
  }
  if (!quiet) warn_of_missing_glyphs(words);
  detail::write_figure(figure, path);
}

}  // namespace covey::cli
