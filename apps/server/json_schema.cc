#include "server/json_schema.h"

#include <nlohmann/json.hpp>

#include "scenario/color.h"
#include "scenario/keys.h"

namespace covey::server {
namespace {

using detail::ValueForm;
using JsonSchema = nlohmann::json;

JsonSchema reference_to(std::string_view definition) { return {{"$ref", "#/definitions/" + std::string(definition)}}; }
JsonSchema either(const JsonSchema& a, const JsonSchema& b) { return {{"anyOf", JsonSchema::array({a, b})}}; }
JsonSchema array_of(const JsonSchema& item) { return {{"type", "array"}, {"items", item}}; }
JsonSchema one_of_words(const std::vector<std::string>& words) { return {{"type", "string"}, {"enum", words}}; }

/// The names are listed for an editor to offer. The pattern also accepts them with capitals, as the reader does.
JsonSchema color_schema() {
  std::string pattern = "^(#([0-9a-fA-F]{3}){1,2}";
  for (const std::string& name : detail::color_names()) {
    pattern += '|';
    for (const char letter : name) pattern += {'[', letter, static_cast<char>(letter - 'a' + 'A'), ']'};
  }
  return either(one_of_words(detail::color_names()), {{"type", "string"}, {"pattern", pattern + ")$"}});
}

JsonSchema single_value_schema(const ValueForm& form) {
  switch (form.kind) {
    case ValueForm::Kind::formula:
      return reference_to("formula");
    case ValueForm::Kind::formula_or_table:
      return either(reference_to("formula"), reference_to(form.table->name));
    case ValueForm::Kind::table:
      return reference_to(form.table->name);
    case ValueForm::Kind::flag:
      return {{"type", "boolean"}};
    case ValueForm::Kind::format:
      return {{"const", 1}};
    case ValueForm::Kind::word:
      return one_of_words(std::vector<std::string>(form.words->list.begin(), form.words->list.end()));
    case ValueForm::Kind::color:
      return reference_to("color");
    case ValueForm::Kind::colors:
      return either(one_of_words(detail::color_map_words()), array_of(reference_to("color")));
    case ValueForm::Kind::state_choice:
    case ValueForm::Kind::say:
    case ValueForm::Kind::text:
    case ValueForm::Kind::name:
      break;
  }
  return {{"type", "string"}};
}

JsonSchema value_schema(const ValueForm& form) {
  JsonSchema one = single_value_schema(form);
  switch (form.count) {
    case ValueForm::Count::one_or_list:
      return either(one, array_of(one));
    case ValueForm::Count::list:
      return array_of(one);
    case ValueForm::Count::one_or_nested_lists:
      return either(one, array_of(either(one, array_of(one))));
    case ValueForm::Count::one:
      break;
  }
  return one;
}

JsonSchema key_schema(const detail::Key& key) {
  JsonSchema schema = value_schema(key.form);
  if (key.form.keys.noun != detail::Noun::none) schema = {{"type", "object"}, {"additionalProperties", schema}};
  // Draft-07 ignores whatever stands beside a $ref.
  if (schema.contains("$ref")) schema = {{"allOf", JsonSchema::array({schema})}};
  schema["description"] = key.about;
  return schema;
}

JsonSchema table_schema(const detail::KeyTable& table) {
  JsonSchema schema = {{"type", "object"}, {"additionalProperties", false}};
  for (const detail::Key& key : table.all()) schema["properties"][std::string(key.name)] = key_schema(key);
  return schema;
}

}  // namespace

std::string scenario_json_schema() {
  JsonSchema schema = table_schema(detail::keys::top);
  schema["$schema"] = "http://json-schema.org/draft-07/schema#";
  schema["title"] = "covey scenario";
  JsonSchema& definitions = schema["definitions"];
  definitions["formula"] = {{"type", JsonSchema::array({"number", "boolean", "string", "array"})},
                            {"items", reference_to("formula")}};
  definitions["color"] = color_schema();
  for (const detail::KeyTable* table : detail::key_tables()) {
    if (table != &detail::keys::top) definitions[std::string(table->name)] = table_schema(*table);
  }
  return schema.dump(2) + "\n";
}

}  // namespace covey::server
