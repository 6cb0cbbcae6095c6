#include "scenario/color.h"

#include <algorithm>
#include <map>

#include "base/color_maps.h"
#include "base/text.h"

namespace covey::detail {
namespace {

const std::map<std::string, std::string>& named_colors() {
  // The values that CSS gives these names.
  static const std::map<std::string, std::string> named = {
      {"black", "#000000"},     {"blue", "#0000ff"},    {"brown", "#a52a2a"},     {"coral", "#ff7f50"},
      {"crimson", "#dc143c"},   {"cyan", "#00ffff"},    {"darkblue", "#00008b"},  {"darkgreen", "#006400"},
      {"darkred", "#8b0000"},   {"gold", "#ffd700"},    {"gray", "#808080"},      {"green", "#008000"},
      {"grey", "#808080"},      {"indigo", "#4b0082"},  {"lightblue", "#add8e6"}, {"lightgreen", "#90ee90"},
      {"lime", "#00ff00"},      {"magenta", "#ff00ff"}, {"maroon", "#800000"},    {"navy", "#000080"},
      {"olive", "#808000"},     {"orange", "#ffa500"},  {"pink", "#ffc0cb"},      {"purple", "#800080"},
      {"red", "#ff0000"},       {"salmon", "#fa8072"},  {"silver", "#c0c0c0"},    {"skyblue", "#87ceeb"},
      {"steelblue", "#4682b4"}, {"tan", "#d2b48c"},     {"teal", "#008080"},      {"tomato", "#ff6347"},
      {"turquoise", "#40e0d0"}, {"violet", "#ee82ee"},  {"white", "#ffffff"},     {"yellow", "#ffff00"}};
  return named;
}

}  // namespace

std::vector<std::string> color_names() {
  std::vector<std::string> names;
  for (const auto& [name, value] : named_colors()) names.push_back(name);
  return names;
}

std::vector<std::string> color_map_words() {
  std::vector<std::string> words = color_map_names();
  words.emplace_back("distinct");
  for (const std::string& name : color_map_names()) words.push_back(name + "_r");
  return words;
}

std::string read_color(const Entry& entry, const std::string& otherwise) {
  const std::map<std::string, std::string>& named = named_colors();
  if (!entry) return otherwise;
  std::string text = entry.text();
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  if (const auto found = named.find(text); found != named.end()) return found->second;
  if (text.starts_with('#') && text.find_first_not_of("0123456789abcdef", 1) == std::string::npos) {
    if (text.size() == 4) return {'#', text[1], text[1], text[2], text[2], text[3], text[3]};
    if (text.size() == 7) return text;
  }
  refuse(entry.node().span, "'" + entry.text() + "' is not a colour. Write one as \"#4477aa\", or by a common name." +
                                did_you_mean(text, color_names()));
}

std::vector<std::string> read_color_map(const Entry& entry) {
  const std::string name = entry ? entry.text() : std::string(usual_color_map);
  std::vector<std::string> colors = color_map(name);
  if (!colors.empty() || name == "distinct") return colors;
  std::vector<std::string> known = color_map_names();
  known.emplace_back("distinct");
  refuse(entry.node().span, "there is no colour map '" + name +
                                R"('. Name one, or list colours, as in ["black", "white"].)" + hint_among(name, known));
}

std::string default_color(std::size_t species) {
  // Paul Tol's "bright" scheme, whose colours stay apart for colour-blind people.
  constexpr std::array palette = {"#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377", "#bbbbbb"};
  return palette[species % palette.size()];
}

}  // namespace covey::detail
