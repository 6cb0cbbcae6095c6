#include "api/scenario_maps.h"

#include <embedded/bundled_maps.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/encoding.h"
#include "base/limits.h"
#include "base/text.h"
#include "scenario/load_keys.h"
#include "scenario/map_formats.h"

namespace covey {

MapSource MapSource::in_memory(std::map<std::string, std::string> files) {
  const auto shared = std::make_shared<const decltype(files)>(std::move(files));
  return {[shared](const std::string& name) {
    const auto found = shared->find(name);
    return found != shared->end() ? std::optional(found->second) : std::nullopt;
  }};
}

namespace detail {
namespace {

void check_type(const LoadSpec& load, Type type, int dimensions) {
  const std::string& name = load.variable.text;
  if (type == Type::agent || type == Type::list)
    refuse(load.variable.span,
           fmt::format("'{}' holds {}, which no map can give", name, type == Type::agent ? "an agent" : "a list"));
  if (type == Type::vector && std::ssize(load.files) != dimensions) {
    refuse(load.variable.span,
           fmt::format("'{}' is a vector, so it needs a map for each axis, as in [\"x.csv\", \"y.csv\"{}]", name,
                       dimensions == 3 ? ", \"z.csv\"" : ""));
  }
  if (type != Type::vector && load.files.size() != 1)
    refuse(load.variable.span, fmt::format("'{}' is no vector, so it needs one map", name));
}

std::string label_of_entry(const Entry& entry) {
  return fmt::format("[maps] \"{}\" in {}", entry.key().text, entry.node().span.source->name);
}

std::size_t cells_without_data(const Raster& map) {
  return static_cast<std::size_t>(std::ranges::count_if(map.values, [](double value) { return std::isnan(value); }));
}

}  // namespace

ScenarioMaps ScenarioMaps::for_another(bool afresh) const {
  ScenarioMaps other(source_);
  other.inherited_ = files_;
  other.inherited_.insert(inherited_.begin(), inherited_.end());
  other.afresh_ = afresh;
  return other;
}

std::optional<ScenarioMaps::File> ScenarioMaps::fetch(const std::string& name, const SourceSpan& span,
                                                      std::string_view what) const {
  try {
    std::optional<std::string> bytes = source_.read ? source_.read(name) : std::nullopt;
    if (!bytes) return {};
    return File{std::move(*bytes), source_.folder ? *source_.folder + name : ""};
  } catch (const InputError& error) {
    refuse(span, fmt::format("the {} '{}' {}", what, name, error.cause()));
  }
}

std::shared_ptr<const ScenarioMaps::File> ScenarioMaps::find_file(const std::string& name, const SourceSpan& span,
                                                                  std::string_view what,
                                                                  const std::function<void(File&)>& prepare) {
  if (files_.contains(name)) return files_[name];
  const auto inherited = inherited_.find(name);
  std::optional<File> file = afresh_ || inherited == inherited_.end() ? fetch(name, span, what) : std::nullopt;
  if (!file && inherited != inherited_.end()) return files_[name] = inherited->second;
  for (const auto& [bundled, bytes] : bundled_maps()) {
    if (!file && bundled == name) file = File{std::string(bytes)};
  }
  if (!file && source_.folder) {
    refuse(span, fmt::format("there is no file '{}{}'. {} {} is looked for beside its scenario.", *source_.folder, name,
                             what == "map" ? "A" : "An", what));
  }
  if (!file)
    refuse(span, fmt::format("there is no {} '{}'. This scenario is not from a file, so it has no folder to look in.",
                             what, name));
  prepare(*file);
  return files_[name] = std::make_shared<const File>(std::move(*file));
}

std::shared_ptr<const Raster> ScenarioMaps::find(const Name& written, const Node& document, RasterShape shape) {
  const std::string name = plain_map_name(written);
  if (const Entry own = Entry(document)["maps"][name])
    return std::make_shared<const Raster>(read_map(own.text(), label_of_entry(own), shape));
  const auto read = [&](const File& file) {
    return std::make_shared<const Raster>(read_map(file.bytes, file.path.empty() ? name : file.path, shape));
  };
  const auto file = find_file(name, written.span, "map", [&](File& fresh) { fresh.raster = read(fresh); });
  return file->raster ? file->raster : read(*file);
}

void ScenarioMaps::load_edge_lists(const Node& document, const Spec& spec, std::vector<Warning>& warnings) {
  for (int kind = 0; kind < std::ssize(spec.links); ++kind) {
    const LinkSpec& link = spec.links[kind];
    if (!link.load) continue;
    const std::string name = plain_map_name(*link.load);
    const Entry own = Entry(document)["maps"][name];
    const auto file = own ? std::make_shared<const File>(File{own.text(), label_of_entry(own)})
                          : find_file(name, link.load->span, "edge list", [](File&) {});
    std::vector<std::string> variables;
    for (const Definition& variable : link.vars) variables.push_back(variable.name.text);
    const std::string label = file->path.empty() ? name : file->path;
    const EdgeList& list =
        edge_lists_.emplace_back(LoadedLinks{kind, label, read_edge_list(file->bytes, label, variables)}).list;
    const auto is_loop = [](const EdgeList::Row& row) { return row.from == row.to; };
    if (const auto loop = std::ranges::find_if(list.rows, is_loop); loop != list.rows.end()) {
      warnings.push_back({{label, static_cast<int>(list.lines[loop - list.rows.begin()])},
                          fmt::format("this row links an agent to itself. Such rows are left out: {} in all.",
                                      std::ranges::count_if(list.rows, is_loop))});
    }
    if (!list.ignored_columns.empty()) {
      warnings.push_back(
          {link.load->span.locate(),
           fmt::format("the column '{}' of this edge list is not read. To keep it, declare it in links.{}.vars.",
                       printable(list.ignored_columns[0]), link.name.text)});
    }
  }
}

void ScenarioMaps::load(const Node& document, const Spec& spec, const Schema& schema, const Lattice& lattice,
                        std::vector<Warning>& warnings) {
  for (const LoadSpec& load : spec.species[*spec.grid].loads) {
    const Schema::Variable& variable = *schema.find_variable(load.variable.text);
    check_type(load, variable.type, schema.dimensions);
    for (int axis = 0; const Name& file : load.files) {
      const CellMap map{variable.column + axis++, find(file, document, map_shape(lattice)), file.text, file.span};
      check_map_shape(map, lattice);
      columns_.push_back(map);
      const std::size_t gaps = load.has_fallback ? 0 : cells_without_data(*map.raster);
      if (gaps == 0) continue;
      warnings.push_back({file.span.locate(),
                          fmt::format("this map has no data for {} of its cells, which get 0. To choose their value, "
                                      "give '{}' one in 'vars'.",
                                      gaps, variable.name)});
    }
  }
}

std::vector<MapFile> ScenarioMaps::files() const {
  std::vector<MapFile> all;
  for (const auto& [name, file] : files_) all.push_back({name, file->bytes, file->path});
  return all;
}

std::string ScenarioMaps::text_with_maps(Node document) const {
  std::string without = document_text(document);
  std::size_t cells = 0;
  for (const auto& [name, file] : files_)
    cells += file->raster ? file->raster->values.size() : file->bytes.size() / 2 + 1;
  // Some room is left for what a host appends.
  constexpr std::size_t room = limits::scenario_bytes / 8 * 7;
  if (cells == 0 || 2 * cells > room) return without;
  if (document.find("maps") == nullptr) document.items.push_back({.key = "maps"});
  for (const auto& [name, file] : files_)
    document.find("maps")->items.push_back({.kind = Node::Kind::text,
                                            .key = name,
                                            .text = file->raster ? matrix_text(*file->raster) : to_utf8(file->bytes)});
  std::string with = document_text(document);
  return with.size() <= room ? with : without;
}

std::string ScenarioMaps::description(const Schema& schema) const {
  std::string text = columns_.empty() ? "" : "\nMaps\n";
  for (const CellMap& map : columns_) {
    text += printable(fmt::format("  {} from {}: {} columns, {} rows, {} cells without data",
                                  schema.columns[map.column].name, map.name, map.raster->shape.columns,
                                  map.raster->shape.rows, cells_without_data(*map.raster))) +
            '\n';
  }
  return text;
}

}  // namespace detail
}  // namespace covey
