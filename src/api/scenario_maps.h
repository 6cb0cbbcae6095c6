#pragma once

#include "engine/first_cells.h"
#include "scenario/edge_list.h"
#include "scenario/spec.h"

namespace covey::detail {

/// The maps and edge lists of one scenario. Its copies share the bytes and the numbers.
class ScenarioMaps {
 public:
  /// It will look in a scenario's own `[maps]`, then in `source`, and then among those bundled with covey.
  explicit ScenarioMaps(MapSource source) : source_(std::move(source)) {}

  /// For another scenario with the same source, which takes these maps before looking there or, if `afresh`, after.
  ScenarioMaps for_another(bool afresh) const;

  /// Finds and reads all that the scenario loads. Throws `InputError`.
  void load(const Node& document, const Spec& spec, const Schema& schema, const Lattice& lattice,
            std::vector<Warning>& warnings);

  const std::vector<CellMap>& columns() const { return columns_; }
  /// Likewise for the edge lists.
  void load_edge_lists(const Node& document, const Spec& spec, std::vector<Warning>& warnings);

  struct LoadedLinks {
    int kind = 0;
    /// Names the file in messages.
    std::string label;
    EdgeList list;
  };
  const std::vector<LoadedLinks>& edge_lists() const { return edge_lists_; }
  std::vector<MapFile> files() const;
  /// The document's text with the files written into its `[maps]`, if there is room for them.
  std::string text_with_maps(Node document) const;
  /// What `--explain` says of them.
  std::string description(const Schema& schema) const;

 private:
  struct File {
    std::string bytes, path;
    /// Null for an edge list.
    std::shared_ptr<const Raster> raster;
  };
  using Files = std::map<std::string, std::shared_ptr<const File>>;

  std::shared_ptr<const Raster> find(const Name& written, const Node& document, RasterShape shape);
  /// `what` is the kind of file, for messages. `prepare` is called on one that is new.
  std::shared_ptr<const File> find_file(const std::string& name, const SourceSpan& span, std::string_view what,
                                        const std::function<void(File&)>& prepare);
  std::optional<File> fetch(const std::string& name, const SourceSpan& span, std::string_view what) const;

  MapSource source_;
  Files inherited_, files_;
  bool afresh_ = false;
  std::vector<CellMap> columns_;
  std::vector<LoadedLinks> edge_lists_;
};

}  // namespace covey::detail
