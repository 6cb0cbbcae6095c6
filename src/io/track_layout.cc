#include "io/track_layout.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "io/column_name.h"

namespace covey::detail {
namespace {

using AnimalColumns = TrackLayout::AnimalColumns;

constexpr std::string_view frame_names =
    "frame step frames frame_idx frame_index frame_number frame_num frame_no frame_nr frame_id framenumber frameid "
    "timestep time_step tick";
constexpr std::string_view time_names =
    "time t seconds time_s time_sec time_seconds time_ms t_s position_t time_centroid time_wcentroid";
constexpr std::string_view animal_names =
    "track trajectory traj individual ind animal agent particle object subject fish bird ant fly";

/// Whether a column's name says that it tells the animals apart.
bool names_identity(const std::string& key) {
  const std::size_t split = std::min(key.find('_'), key.size());
  const std::string first = key.substr(0, split);
  if (split < key.size()) {
    return is_among(first, animal_names) && is_among(key.substr(split + 1), "id fixed name no nr num number index");
  }
  return is_among(key, "id ids identity individuals who") ||
         is_among(key.ends_with("id") ? key.substr(0, key.size() - 2) : key, animal_names);
}

bool may_name_identity(const std::string& key) { return key.ends_with("_id") || is_among(key, "name label tag"); }

std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t most = 12;
  const auto shown = std::span(names).first(std::min(names.size(), most));
  return fmt::format("'{}'{}", fmt::join(shown, "', '"), names.size() > most ? " and more" : "");
}

/// The columns that share the words beside their axis.
struct CoordinateGroup {
  std::string source;
  AnimalColumns point;
};

class LayoutFinder {
 public:
  LayoutFinder(TableReader& table, const RecordingOptions& options)
      : table_(table), header_(table.header()), options_(options), taken_(header_.size()) {
    for (const std::string& cell : header_) names_.emplace_back(cell);
  }

  TrackLayout find() {
    const auto has = [&](const char* key) { return std::ranges::count(names_, key, &ColumnName::key) > 0; };
    layout_.own = has("step") && has("time") && has("id") && has("species") && has("vx");
    layout_.frame = named(options_.frame_column, "--frame");
    layout_.time = named(options_.time_column, "--time");
    if (options_.id_column != "none") layout_.id = named(options_.id_column, "--id");
    if (names_[0].key() == "coords" && !table_.preamble().empty()) {
      find_deeplabcut();
    } else {
      find_values();
      find_clock();
      find_identity();
      find_points();
      layout_.species = claim("species");
      layout_.state = claim("state");
      layout_.rejected = layout_.own ? -1 : claim("missing");
    }
    skip_units();
    drop_unreadable_time();
    return std::move(layout_);
  }

 private:
  /// The column that a flag names, or -1 if the flag is not given.
  int named(const std::string& wanted, std::string_view flag) {
    if (wanted.empty()) return -1;
    auto column = std::ranges::find(header_, wanted) - header_.begin();
    if (std::cmp_equal(column, header_.size()) && !ColumnName(wanted).key().empty()) {
      column = std::ranges::find(names_, ColumnName(wanted).key(), &ColumnName::key) - names_.begin();
    }
    if (std::cmp_equal(column, header_.size())) {
      table_.refuse(-1, fmt::format("there is no column '{}' for {}.{}", wanted, flag, hint_among(wanted, header_)));
    }
    taken_[column] = true;
    return static_cast<int>(column);
  }

  /// Takes the one free column whose name passes `test`, if there is one, and asks where there are several.
  template <class Test>
  int claim(Test test, std::string_view role, std::string_view flag) {
    std::vector<std::string> found;
    int first = -1;
    for (int column = 0; std::cmp_less(column, names_.size()); ++column) {
      if (taken_[column] || !test(names_[column].key())) continue;
      if (found.empty()) first = column;
      found.push_back(header_[column]);
    }
    // In covey's own tracks a later column of the same name is a variable.
    if (found.size() > 1 && !layout_.own) {
      table_.refuse(first, fmt::format("the columns {} could each be {}. {}", listed(found), role,
                                       flag.empty() ? "Keep one." : fmt::format("Choose one with {}.", flag)));
    }
    if (first >= 0) taken_[first] = true;
    return first;
  }

  int claim(std::string_view keys, std::string_view flag = "") {
    const auto role = fmt::format("the {}", keys.substr(0, keys.find(' ')));
    return claim([&](const std::string& key) { return is_among(key, keys); }, role, flag);
  }

  void find_values() {
    for (const std::string& name : options_.value_columns) {
      int column = -1;
      const auto last = std::find(header_.rbegin(), header_.rend(), name);
      const bool fixed = is_among(lower_case(name), "x y z vx vy vz species state");
      if (last != header_.rend() && (!fixed || std::ranges::count(header_, name) > 1)) {
        column = static_cast<int>(header_.rend() - last) - 1;
        taken_[column] = true;
      }
      layout_.values.push_back(column);
    }
    for (std::size_t value = 0; value < layout_.values.size(); ++value) {
      const std::string key = ColumnName(options_.value_columns[value]).key();
      if (layout_.values[value] >= 0 || is_among(key, "x y z vx vy vz species state id step time")) continue;
      layout_.values[value] = claim(key);
    }
  }

  void find_clock() {
    if (layout_.frame < 0) layout_.frame = claim(layout_.own ? "step" : frame_names, "--frame");
    if (layout_.time < 0) layout_.time = claim("time", "--time");
    if (layout_.time < 0) layout_.time = claim(time_names, "--time");
    if (layout_.time < 0 && layout_.frame < 0) layout_.time = claim("timestamp time_stamp", "--time");
  }

  void find_identity() {
    if (!options_.id_column.empty()) return;
    const bool timed = layout_.frame >= 0 || layout_.time >= 0;
    if (layout_.own || !timed) {
      layout_.id = claim("id", "--id");
      return;
    }
    layout_.id = claim(names_identity, "the animals' identity", "--id");
    // TRex numbers each unbroken stretch of one animal's track.
    const auto lesser = [](const std::string& key) { return may_name_identity(key) && key != "tracklet_id"; };
    if (layout_.id < 0) layout_.id = claim(lesser, "the animals' identity", "--id");
  }

  std::vector<CoordinateGroup> coordinate_groups() const {
    std::vector<CoordinateGroup> groups;
    std::map<std::pair<std::string, std::string>, std::size_t> group_indices;
    for (int column = 0; std::cmp_less(column, names_.size()); ++column) {
      const auto coordinate = taken_[column] ? std::nullopt : names_[column].coordinate();
      if (!coordinate) continue;
      const auto [entry, fresh] = group_indices.try_emplace({coordinate->source, coordinate->owner}, groups.size());
      if (fresh) groups.push_back({coordinate->source, {.owner = coordinate->owner}});
      AnimalColumns& point = groups[entry->second].point;
      int& slot = (coordinate->of_velocity ? point.velocity : point.position)[coordinate->axis];
      if (slot >= 0 && layout_.own) continue;
      if (slot >= 0) {
        table_.refuse(column, fmt::format("the columns '{}' and '{}' give the same coordinate. Keep one, or name the "
                                          "positions with --x and --y.",
                                          header_[slot], header_[column]));
      }
      slot = column;
    }
    return groups;
  }

  void find_points() {
    if (!options_.x_column.empty() || !options_.y_column.empty() || !options_.z_column.empty()) {
      if (options_.x_column.empty() || options_.y_column.empty()) throw InputError("give both --x and --y");
      layout_.points = {{.position = {named(options_.x_column, "--x"), named(options_.y_column, "--y"),
                                      named(options_.z_column, "--z")}}};
      return;
    }
    std::vector<CoordinateGroup> groups = coordinate_groups();
    const bool has_unowned = std::ranges::any_of(groups, [](const CoordinateGroup& group) {
      return group.point.owner.empty() && group.point.position[0] >= 0 && group.point.position[1] >= 0;
    });
    std::erase_if(groups, [&](const CoordinateGroup& group) {
      const auto [x, y, z] = group.point.position;
      if (has_unowned) return !group.point.owner.empty() || x < 0 || y < 0;
      if ((x < 0) != (y < 0)) {
        table_.refuse(std::max(x, y), fmt::format("the column '{}' has no {} to go with it", header_[std::max(x, y)],
                                                  x < 0 ? "x" : "y"));
      }
      return x < 0;
    });
    if (groups.empty()) table_.refuse(-1, "there are no columns x and y. Name them with --x and --y.");
    if (has_unowned) {
      layout_.points = {choose_source(groups)};
    } else if (layout_.id >= 0 || !options_.body_part.empty()) {
      std::vector<std::string> parts;
      for (const CoordinateGroup& group : groups) parts.push_back(group.point.owner);
      layout_.points = {groups[choose_body_part(parts)].point};
    } else {
      layout_.wide = true;
      for (CoordinateGroup& group : groups) layout_.points.push_back(std::move(group.point));
    }
    check_axes();
  }

  AnimalColumns choose_source(const std::vector<CoordinateGroup>& groups) {
    if (groups.size() == 1) return groups.front().point;
    // TRex marks sources with '#', and its plain X is the head, which sways with every stroke.
    const bool trex = std::ranges::any_of(groups, [&](const CoordinateGroup& group) {
      return header_[group.point.position[0]].find('#') != std::string::npos;
    });
    for (const std::string_view source : {"wcentroid", "centroid", "pcentroid", ""}) {
      const auto group = std::ranges::find(groups, source, &CoordinateGroup::source);
      if (group == groups.end() || (!trex && !source.empty())) continue;
      if (trex) {
        layout_.notes.push_back(fmt::format("Took positions from '{}' and '{}', the centre of the body.",
                                            header_[group->point.position[0]], header_[group->point.position[1]]));
      }
      return group->point;
    }
    std::vector<std::string> columns;
    for (const CoordinateGroup& group : groups) columns.push_back(header_[group.point.position[0]]);
    table_.refuse(-1, fmt::format("the columns {} could each be x. Choose with --x and --y.", listed(columns)));
  }

  std::size_t choose_body_part(const std::vector<std::string>& parts) const {
    const std::string& wanted = options_.body_part;
    if (wanted.empty() && parts.size() == 1) return 0;
    if (wanted.empty()) {
      table_.refuse(-1, fmt::format("the body parts {} could each stand for an animal. Choose one with --body-part.",
                                    listed(parts)));
    }
    auto part = std::ranges::find(parts, wanted);
    if (part == parts.end()) part = std::ranges::find(parts, ColumnName(wanted).key());
    if (part == parts.end()) {
      table_.refuse(-1, fmt::format("there is no body part '{}'.{}", wanted, hint_among(wanted, parts)));
    }
    return part - parts.begin();
  }

  /// Its header has the rows scorer, individuals (for several animals), bodyparts and coords.
  void find_deeplabcut() {
    const auto row_named = [&](std::string_view key) {
      const auto& rows = table_.preamble();
      const auto row = std::ranges::find(rows, key, [](const Cells& cells) { return lower_case(cells.front()); });
      Cells cells = row == rows.end() ? Cells{} : *row;
      cells.resize(header_.size());
      return cells;
    };
    const Cells animals = row_named("individuals");
    const Cells body_parts = row_named("bodyparts");
    // The individual called "single" holds landmarks of the scene.
    const auto is_animal = [&](std::size_t column) {
      return animals[column] != "single" && is_among(names_[column].key(), "x y z likelihood");
    };
    std::vector<std::string> parts;
    for (std::size_t column = 1; column < header_.size(); ++column) {
      if (is_animal(column)) parts.push_back(body_parts[column]);
    }
    std::ranges::sort(parts);
    parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
    if (parts.empty()) table_.refuse(-1, "this DeepLabCut file has no animals");
    const std::string part = parts[choose_body_part(parts)];

    std::map<std::string, AnimalColumns> points;
    for (int column = 1; std::cmp_less(column, header_.size()); ++column) {
      if (!is_animal(column) || body_parts[column] != part) continue;
      AnimalColumns& point = points.try_emplace(animals[column], AnimalColumns{.owner = animals[column]}).first->second;
      const std::string& key = names_[column].key();
      int& slot = key == "likelihood" ? point.likelihood : point.position[key.front() - 'x'];
      if (slot >= 0)
        table_.refuse(column, "the rows 'individuals' and 'bodyparts' above do not tell the columns apart");
      slot = column;
    }
    if (points.size() > 1 && points.contains("")) {
      table_.refuse(std::ranges::max(points[""].position),
                    "the row 'individuals' above names no animal for this column");
    }
    for (auto& [animal, point] : points) layout_.points.push_back(std::move(point));
    layout_.wide = !points.contains("");
    layout_.frame = 0;
    check_axes();
  }

  void check_axes() {
    const int dimensions = layout_.dimensions();
    for (const AnimalColumns& point : layout_.points) {
      if (point.position[0] < 0 || point.position[1] < 0 || (point.position[2] >= 0) != (dimensions == 3)) {
        table_.refuse(-1, fmt::format("'{}' does not have the same coordinates as the others", point.owner));
      }
      const auto given = std::ranges::count_if(point.velocity, [](int column) { return column >= 0; });
      if (given != 0 && (given != dimensions || (dimensions == 2 && point.velocity[2] >= 0))) {
        table_.refuse(std::ranges::max(point.velocity), "a velocity needs one column for each axis of the position");
      }
    }
  }

  void set_unit(int column, const std::string& unit) {
    if (!unit.empty() && !layout_.unit.empty() && lower_case(unit) != lower_case(layout_.unit)) {
      table_.refuse(column, fmt::format("positions are given both in {} and in {}", layout_.unit, unit));
    }
    if (!unit.empty()) layout_.unit = unit;
  }

  /// Some programs put the units, or the names again in other words, below the header.
  void skip_units() {
    for (const AnimalColumns& point : layout_.points) {
      for (const int column : std::span(point.position).first(layout_.dimensions())) {
        set_unit(column, names_[column].unit());
      }
    }
    const auto [x, y, z] = layout_.points.front().position;
    const auto is_label = [](const std::string& cell) {
      return cell == "-" || unit_in(cell) || ColumnName(cell).coordinate();
    };
    const auto has_digit = [](const std::string& cell) {
      return cell.find_first_of("0123456789") != std::string::npos;
    };
    for (Cells row = table_.peek(); std::cmp_greater(row.size(), std::max(x, y)); row = table_.peek()) {
      const bool labels =
          (row[x].empty() && row[y].empty()) ? std::ranges::count(row, "-") > 0 : is_label(row[x]) && is_label(row[y]);
      if (!labels || row == header_ || std::ranges::any_of(row, has_digit)) return;
      table_.next();
      for (const int column : {x, y}) set_unit(column, unit_in(row[column]).value_or(""));
      layout_.notes.push_back(fmt::format("Skipped line {}, which holds units or names.", table_.line()));
    }
  }

  /// Dates and times of day are no reason to refuse a file whose frames are numbered.
  void drop_unreadable_time() {
    const Cells row = table_.peek();
    if (layout_.frame < 0 || layout_.time < 0 || std::cmp_less_equal(row.size(), layout_.time)) return;
    if (!options_.time_column.empty() || row[layout_.time].find(':') == std::string::npos) return;
    layout_.notes.push_back(fmt::format("Left out the column '{}', which is not in numbers.", header_[layout_.time]));
    layout_.time = -1;
  }

  TableReader& table_;
  const Cells& header_;
  const RecordingOptions& options_;
  std::vector<ColumnName> names_;
  std::vector<bool> taken_;
  TrackLayout layout_;
};

}  // namespace

std::vector<int> TrackLayout::number_columns() const {
  std::vector<int> columns = values;
  columns.insert(columns.end(), {frame, time});
  for (const AnimalColumns& point : points) {
    columns.insert(columns.end(), point.position.begin(), point.position.end());
    columns.insert(columns.end(), point.velocity.begin(), point.velocity.end());
    columns.push_back(point.likelihood);
  }
  std::erase(columns, -1);
  return columns;
}

HeaderTest positions_header(const RecordingOptions& options) {
  if (!options.x_column.empty()) {
    const auto is_x = [key = ColumnName(options.x_column).key()](const std::string& cell) {
      return ColumnName(cell).key() == key;
    };
    return {[is_x](const Cells& cells) { return cells.size() > 1 && std::ranges::any_of(cells, is_x); },
            fmt::format("the column '{}'", options.x_column)};
  }
  const auto has_positions = [](const Cells& cells) {
    std::array<bool, 3> axes{};
    for (const std::string& cell : cells) {
      if (cell.find_first_of("xyXY") == std::string::npos) continue;
      if (const auto coordinate = ColumnName(cell).coordinate()) axes[coordinate->axis] = true;
      if (axes[0] && axes[1]) return true;
    }
    return false;
  };
  return {has_positions, "the columns x and y. Add one, or name the columns with --x and --y"};
}

TrackLayout layout_of(TableReader& table, const RecordingOptions& options) {
  TrackLayout layout = LayoutFinder(table, options).find();
  table.study_numbers(layout.number_columns());
  return layout;
}

}  // namespace covey::detail
