#include <fmt/compile.h>

#include <iterator>

#include "base/text.h"
#include "covey/run_writer.h"
#include "io/columns.h"
#include "io/staged_file.h"

namespace covey {

void write_links(const Simulation& simulation, int kind, const std::string& path) {
  const Links links = simulation.links(kind);
  std::vector<std::string> columns = {"source", "target"};
  for (const FieldInfo& variable : simulation.scenario().links()[kind].variables) columns.push_back(variable.name);
  detail::StagedFile file(path);
  file.write(detail::csv_header(columns));
  std::string row;
  for (std::size_t link = 0; 2 * link < links.ends.size(); ++link) {
    row.clear();
    fmt::format_to(std::back_inserter(row), FMT_COMPILE("{},{}"), links.ends[2 * link], links.ends[2 * link + 1]);
    for (const std::vector<double>& values : links.values) row.append(",").append(detail::number_text(values[link]));
    file.write(row.append("\n"));
  }
  file.commit();
}

}  // namespace covey
