#include "server/vocabulary.h"

#include <array>
#include <nlohmann/json.hpp>

#include "compiler/vocabulary.h"
#include "scenario/color.h"
#include "scenario/keys.h"

namespace covey::server {
namespace {

// The page's words for the values of enums, in the enums' order.
constexpr std::array kind_words = {
    "formula", "formula or table", "state choice", "say", "text", "flag", "format", "word", "name",
    "color",   "colors",           "table"};
constexpr std::array noun_words = {"",         "parameter",     "measure", "function", "species",
                                   "link",     "link variable", "map",     "sense",    "let",
                                   "variable", "state",         "event",   "pass",     "turn"};
constexpr std::array reach_words = {"start", "world", "setup", "agent", "pair", "caller"};
constexpr std::array part_words = {"", "agent", "event", "vector"};
constexpr std::array type_words = {"number", "truth value", "vector", "agent", "list"};

template <class List, class Enum>
const char* word_for(const List& words, Enum value) {
  return words.at(static_cast<std::size_t>(value));
}

nlohmann::json naming_json(const detail::Naming& naming) {
  return {{"noun", word_for(noun_words, naming.noun)},
          {"defines", naming.defines},
          {"also", std::vector<std::string>(naming.also.begin(), naming.also.end())}};
}

nlohmann::json key_json(const detail::Key& key) {
  const detail::ValueForm& form = key.form;
  nlohmann::json json = {{"name", key.name},
                         {"about", key.about},
                         {"kind", word_for(kind_words, form.kind)},
                         {"reach", word_for(reach_words, form.reach)},
                         {"names", naming_json(form.names)}};
  if (form.words != nullptr) json["words"] = std::vector<std::string>(form.words->list.begin(), form.words->list.end());
  if (form.table != nullptr) json["table"] = form.table->name;
  if (form.keys.noun != detail::Noun::none) json["keys"] = naming_json(form.keys);
  if (!form.owner.empty()) json["owner"] = form.owner;
  return json;
}

}  // namespace

std::string vocabulary_report() {
  nlohmann::json report = {{"colors", detail::color_names()}, {"colorMaps", detail::color_map_words()}};
  for (const detail::KeyTable* table : detail::key_tables()) {
    for (const detail::Key& key : table->all()) report["tables"][std::string(table->name)].push_back(key_json(key));
  }
  for (const detail::ExplainedCall& call : detail::explained_calls()) {
    report["functions"].push_back({{"name", call.signature.substr(0, call.signature.find('('))},
                                   {"signature", call.signature},
                                   {"about", call.about},
                                   {"overMembers", call.over_members}});
  }
  for (const detail::ExplainedName& name : detail::explained_names()) {
    report["names"].push_back({{"name", name.name},
                               {"about", name.about},
                               {"type", name.type ? word_for(type_words, *name.type) : ""},
                               {"needs", word_for(reach_words, name.needs)},
                               {"partOf", word_for(part_words, name.part_of)}});
  }
  return report.dump();
}

}  // namespace covey::server
