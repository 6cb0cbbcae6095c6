#include "render/cell_layer.h"

#include <algorithm>
#include <cmath>

#include "base/color_maps.h"
#include "io/list_values.h"

namespace covey::detail {
namespace {

Vec arrow_at(const std::vector<double>& parts, std::size_t cell, int dimensions) {
  const double* const own = &parts[cell * dimensions];
  return {own[0], own[1], dimensions == 3 ? own[2] : 0};
}

}  // namespace

std::vector<std::string> cell_colourings(const SpeciesInfo& cells) {
  std::vector<std::string> names;
  if (std::ranges::any_of(cells.looks, &LookInfo::gives_color)) names.emplace_back("look");
  if (!cells.states.empty()) names.emplace_back("state");
  for (const auto& [name, type] : offered_fields(cells)) {
    if (type != Type::agent && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

void RawCells::copy(const Simulation& simulation, const CellChoice& choice, bool with_look) {
  grid_ = simulation.grid().value();
  dimensions_ = simulation.scenario().dimensions();
  info_ = simulation.scenario().species()[grid_.species];
  info_.variables = offered_fields(info_);
  info_.lists.clear();
  if (!with_look) info_.looks.clear();
  layer_ = std::min(choice.layer.value_or(grid_.counts[2] / 2), grid_.counts[2] - 1);
  const std::vector<std::string> known = cell_colourings(info_);
  const std::string usual = known.empty() ? "" : known[0];
  by_ = std::ranges::count(known, choice.by) > 0 ? choice.by : usual;

  // The look's shapes and arrows go with the usual colours.
  looks_ = by_ == usual ? info_.looks : std::vector<LookInfo>();
  appearance_ = looks_.empty() ? Appearance{} : simulation.appearance(grid_.species);
  std::optional<std::string> arrows;
  for (const LookInfo& look : looks_) {
    if (look.arrows && (!arrows || !look.arrows->empty())) arrows = look.arrows;
  }

  const bool by_look = std::ranges::any_of(looks_, &LookInfo::gives_color);
  const auto variable = by_look ? info_.variables.end() : std::ranges::find(info_.variables, by_, &FieldInfo::name);
  const bool by_variable = variable != info_.variables.end();
  if (by_variable) copy_variable(simulation, *variable);
  states_ = by_variable || info_.states.empty() ? std::vector<double>() : simulation.read(grid_.species, "state");

  const auto vector = by_variable && variable->type == Type::vector
                          ? variable
                          : std::ranges::find(info_.variables, Type::vector, &FieldInfo::type);
  if (!arrows && vector != info_.variables.end()) {
    arrows = vector->name;
    appearance_.arrows = simulation.read(grid_.species, vector->name);
  }
  arrows_of_ = arrows.value_or("");
}

void RawCells::copy_variable(const Simulation& simulation, const FieldInfo& variable) {
  const std::size_t count = simulation.count(grid_.species);
  looks_ = {{.by = variable.name, .colors = color_map(usual_color_map), .type = variable.type}};
  appearance_.ranges = {std::nullopt};
  appearance_.entries.assign(count, 0);
  std::vector<double>& values = appearance_.values = simulation.read(grid_.species, variable.name);
  if (variable.type != Type::vector) return;
  for (std::size_t cell = 0; cell < count; ++cell) values[cell] = length(arrow_at(values, cell, dimensions_));
  values.resize(count);
}

CellLayer RawCells::pack(std::vector<KeyItem>& key) const {
  const auto [width, height, depth] = grid_.counts;
  Shading shading = shade(grid_.species, width * height * depth, looks_, appearance_);
  shade_the_rest(shading, grid_.species, info_, states_);
  std::size_t hidden = 0;
  for (std::size_t cell = 0; cell < appearance_.shapes.size(); ++cell) {
    if (appearance_.shapes[cell] != Marker::none) continue;
    shading.codes[cell] = 0;
    ++hidden;
  }

  CellLayer out{width, height, layer_, by_, std::move(shading.palette)};
  if (out.palette.size() > 1 && hidden < shading.codes.size()) {
    key.insert(key.end(), shading.key.begin(), shading.key.end());
    out.codes = std::move(shading.codes);
    out.codes.erase(out.codes.begin(), out.codes.begin() + static_cast<std::ptrdiff_t>(layer_ * width * height));
    out.codes.resize(width * height);
  }
  if (!arrows_of_.empty()) pack_arrows(out, key);
  return out;
}

void RawCells::pack_arrows(CellLayer& out, std::vector<KeyItem>& key) const {
  constexpr double most_arrows = 900, most_in_a_row = 64, full_length = 127;
  const auto width = static_cast<double>(out.width), height = static_cast<double>(out.height);
  const double wanted = std::max(std::sqrt(width * height / most_arrows), std::max(width, height) / most_in_a_row);
  const std::size_t spacing = std::min({static_cast<std::size_t>(std::ceil(wanted)), out.width, out.height});
  std::vector<Vec> arrows;
  double longest = 0;
  for (std::size_t y = spacing / 2; y < out.height; y += spacing) {
    for (std::size_t x = spacing / 2; x < out.width; x += spacing) {
      const Vec arrow = arrow_at(appearance_.arrows, (layer_ * out.height + y) * out.width + x, dimensions_);
      arrows.push_back(std::isfinite(length(arrow)) ? arrow : Vec{});
      longest = std::max(longest, length(arrows.back()));
    }
  }
  key.push_back({.kind = KeyItem::Kind::arrow, .species = grid_.species, .label = arrows_of_, .end = longest});
  out.arrow_spacing = spacing;
  for (const Vec arrow : arrows) {
    for (int axis = 0; axis < 3 && longest > 0; ++axis)
      out.arrows.push_back(static_cast<std::int8_t>(std::lround(arrow[axis] / longest * full_length)));
  }
}

}  // namespace covey::detail
