#include "bindings/convert.h"
#include "covey/run_tables.h"
#include "render/studio_page.h"

namespace covey::python {
namespace {

nb::list species_of(const Scenario& scenario) {
  nb::list all;
  for (const SpeciesInfo& species : scenario.species()) {
    std::vector<std::string> states;
    for (const StateInfo& state : species.states) states.push_back(state.name);
    std::vector<std::string> variables;
    for (const FieldInfo& variable : species.variables) variables.push_back(variable.name);
    for (const ListInfo& list : species.lists) variables.push_back(list.name);
    all.append(nb::make_tuple(species.name, species.color, states, variables, species.is_grid));
  }
  return all;
}

nb::dict list_variables_of(const Scenario& scenario) {
  nb::dict all;
  for (const SpeciesInfo& species : scenario.species()) {
    for (const ListInfo& list : species.lists) all[list.name.c_str()] = layout_of(list);
  }
  return all;
}

nb::list links_of(const Scenario& scenario) {
  nb::list all;
  for (const LinkInfo& link : scenario.links()) {
    nb::dict variables;
    for (const auto& [name, type] : link.variables) variables[name.c_str()] = type_name(type);
    all.append(nb::make_tuple(link.name, link.from, link.to, link.directed, variables));
  }
  return all;
}

nb::dict parameters_of(const Scenario& scenario) {
  nb::dict all;
  for (const ParameterInfo& each : scenario.parameters()) {
    nb::list choices;
    for (const Value& choice : each.choices) choices.append(object_of(choice, scenario.dimensions()));
    all[each.name.c_str()] = nb::make_tuple(each.about, each.min, each.max, each.step, choices, each.needs_restart);
  }
  return all;
}

/// From a folder, from pairs of a name and bytes, or from None.
MapSource map_source_of(nb::handle maps) {
  if (maps.is_none()) return {};
  if (nb::isinstance<nb::str>(maps)) return MapSource::in_folder(nb::cast<std::string>(maps));
  std::map<std::string, std::string> files;
  for (const auto& [name, bytes] : nb::cast<std::vector<std::pair<std::string, nb::bytes>>>(maps))
    files[name].assign(bytes.c_str(), bytes.size());
  return MapSource::in_memory(std::move(files));
}

}  // namespace

void bind_scenario(nb::module_& module) {
  nb::class_<Scenario>(module, "Scenario")
      .def_static("load", [](const std::string& path,
                             const NamedTexts& overrides) { return Scenario::load(path, overrides_of(overrides)); })
      .def_static(
          "from_text",
          [](std::string_view text, const std::string& name, const NamedTexts& overrides, nb::handle maps) {
            return Scenario::from_text(text, name, overrides_of(overrides), map_source_of(maps));
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("maps", [](const Scenario& scenario) { return list_of(scenario.maps()); })
      .def_static("bundled", &Scenario::bundled)
      .def("name", &Scenario::name)
      .def("text", &Scenario::text)
      .def("overrides",
           [](const Scenario& scenario) {
             NamedTexts pairs;
             for (const auto& [key, value] : scenario.overrides()) pairs.emplace_back(key, value);
             return pairs;
           })
      .def("text_with_overrides", &Scenario::text_with_overrides)
      .def("dimensions", &Scenario::dimensions)
      .def("warnings", &Scenario::warnings)
      .def("parameters", parameters_of)
      .def("species", species_of)
      .def("list_variables", list_variables_of)
      .def("links", links_of)
      .def("species_index", &Scenario::species_index)
      .def(
          "page",
          [](const Scenario& scenario, std::optional<std::uint64_t> seed, std::optional<std::int64_t> pause_at) {
            return detail::studio_page(scenario, {.seed = seed, .pause_at = pause_at});
          },
          nb::arg().none(), nb::arg().none())
      .def("measures_columns", measures_columns);
}

}  // namespace covey::python
