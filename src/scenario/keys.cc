#include "scenario/keys.h"

#include <algorithm>
#include <array>

namespace covey::detail {

std::vector<Key> KeyTable::all() const {
  std::vector<Key> found(own.begin(), own.end());
  found.insert(found.end(), shared.begin(), shared.end());
  return found;
}

std::vector<const KeyTable*> key_tables() {
  std::vector<const KeyTable*> tables = {&keys::top};
  for (std::size_t index = 0; index < tables.size(); ++index) {
    for (const Key& key : tables[index]->all()) {
      const KeyTable* const inner = key.form.table;
      if (inner != nullptr && std::ranges::count(tables, inner) == 0) tables.push_back(inner);
    }
  }
  return tables;
}

namespace keys {
namespace {

using Kind = ValueForm::Kind;
using Count = ValueForm::Count;
using WordList = std::span<const std::string_view>;

constexpr ValueForm constant{.reach = Reach::start};
constexpr ValueForm of_world{.reach = Reach::world};
constexpr ValueForm of_agent{.reach = Reach::agent};
constexpr ValueForm of_pair{.reach = Reach::pair};
constexpr ValueForm text{Kind::text};
constexpr ValueForm flag{Kind::flag};
constexpr ValueForm color{Kind::color};

constexpr ValueForm word(const Words& words) { return {.kind = Kind::word, .words = &words}; }
constexpr ValueForm table(const KeyTable& inner) { return {.kind = Kind::table, .table = &inner}; }
constexpr ValueForm name(Noun noun, WordList also = {}) { return {.kind = Kind::name, .names = {noun, false, also}}; }
constexpr ValueForm new_name(Noun noun) { return {.kind = Kind::name, .names = {noun, true}}; }
constexpr ValueForm choice_of_state(Reach reach) {
  return {.kind = Kind::state_choice, .reach = reach, .names = {Noun::state}};
}

constexpr ValueForm counted(Count count, ValueForm form) {
  form.count = count;
  return form;
}
constexpr ValueForm one_or_list(const ValueForm& form) { return counted(Count::one_or_list, form); }
constexpr ValueForm list(const ValueForm& form) { return counted(Count::list, form); }

/// A table whose keys are new names.
constexpr ValueForm defining(Noun noun, ValueForm each) {
  each.keys = {noun, true};
  return each;
}
/// A table whose keys are names that exist.
constexpr ValueForm setting(Noun noun, ValueForm each, WordList also = {}) {
  each.keys = {noun, false, also};
  return each;
}
constexpr ValueForm owned_by(std::string_view key, ValueForm form) {
  form.owner = key;
  return form;
}

constexpr auto world_shape_words =
    std::to_array<std::string_view>({"rectangle", "circle", "plane", "box", "sphere", "space"});
constexpr auto edge_words = std::to_array<std::string_view>({"reflect", "wrap", "escape"});
constexpr auto order_words = std::to_array<std::string_view>({"together", "random"});
constexpr auto pattern_words = std::to_array<std::string_view>({"square", "diamond", "cross"});
constexpr auto direction_words = std::to_array<std::string_view>({"out", "in"});
constexpr auto pick_words = std::to_array<std::string_view>({"nearest", "first", "random"});
constexpr auto scale_words = std::to_array<std::string_view>({"linear", "log"});
constexpr auto look_shape_words = std::to_array<std::string_view>({"dart", "disc", "square", "none"});
constexpr auto or_all = std::to_array<std::string_view>({"all"});
constexpr auto or_all_or_walls = std::to_array<std::string_view>({"all", "walls"});
constexpr auto or_size = std::to_array<std::string_view>({"size"});

constexpr auto top_keys = std::to_array<Key>({
    {"format", {Kind::format}, "The version of the scenario format, which is 1."},
    {"title", text, "The scenario's name, as lists, reports and the viewer show it."},
    {"about", text, "A description of the scenario."},
    {"subject", text, "The heading under which lists and the gallery group the scenario."},
    {"parameters", defining(Noun::parameter, {.kind = Kind::formula_or_table, .table = &parameter}),
     "Named values that formulas use, and that sliders, sweeps and --set change."},
    {"world", table(world), "The shape, size, edges and obstacles of the world."},
    {"run", table(run), "How long the run lasts, its seed, and the order of turns."},
    {"measures", defining(Noun::measure, of_world), "Named formulas about the world, which are recorded and plotted."},
    {"functions", defining(Noun::function, {.reach = Reach::caller}),
     "Your own functions, each with a key such as \"spring(s, rest)\"."},
    {"at", one_or_list(table(at)), "Planned changes, which act between two steps."},
    {"species", defining(Noun::species, table(species)), "The kinds of agent, each under its name."},
    {"maps", defining(Noun::map, text), "Small maps and edge lists that stand in the scenario itself."},
    {"links", defining(Noun::link, table(link_kind)), "The kinds of link between agents, each under its name."},
});

constexpr auto parameter_keys = std::to_array<Key>({
    {"value", constant, "The parameter's value: a number, a vector, a truth value or a list."},
    {"min", constant, "The low end of its slider, which is not a limit."},
    {"max", constant, "The high end of its slider, which is not a limit."},
    {"step", constant, "The distance between the slider's stops, counted from min."},
    {"choices", list(constant), "The values of a chooser, in place of the slider."},
    {"about", text, "A line that explains the parameter."},
});

constexpr auto world_keys = std::to_array<Key>({
    {"shape", word(world_shapes), "In 2D a rectangle (the default), circle or plane; in 3D a box, sphere or space."},
    {"size", constant, "The world's width, or one for each axis; 100 by default."},
    {"edges", one_or_list(word(edges)),
     "Whether the edges reflect (the default), wrap or let agents escape; a list has one word for each axis."},
    {"obstacles", one_or_list(table(obstacle)), "Solid shapes, which reflect agents as an edge does."},
});

constexpr auto obstacle_keys = std::to_array<Key>({
    {"ball", table(ball), "A disc or a ball, given by its center and radius."},
    {"box", table(box), "A rectangle or a box, given by two opposite corners."},
    {"polygon", list(constant), "In 2D, the corners of a solid shape, which may be concave."},
    {"wall", list(constant), "In 2D, points that are joined by a thin line."},
    {"opaque", flag, "Whether the obstacle also blocks senses and eating."},
});

constexpr auto ball_keys = std::to_array<Key>({
    {"center", constant, "The ball's middle point."},
    {"radius", constant, "The distance from the ball's centre to its surface."},
});

constexpr auto box_keys = std::to_array<Key>({
    {"from", constant, "One corner of the box."},
    {"to", constant, "The opposite corner of the box."},
});

constexpr auto run_keys = std::to_array<Key>({
    {"steps", constant, "How many steps to take; 1000 by default."},
    {"dt", constant, "The time that one step takes; 1 by default."},
    {"seed", constant, "The number that fixes all chance; 1 by default."},
    {"until", of_world, "A condition about the world that ends the run, tested before each step."},
    {"turns", counted(Count::one_or_nested_lists, name(Noun::turn)),
     "The species and passes in the order in which they act; those in an inner list act together."},
    {"max_agents", constant, "The population past which the run stops with an error; 20,000,000 by default."},
    {"setup", one_or_list(table(setup)), "Passes to repeat before the first step."},
});

constexpr auto setup_keys = std::to_array<Key>({
    {"turn", one_or_list(name(Noun::turn)), "The pass to repeat, as \"species.pass\", or several that act together."},
    {"until", {.reach = Reach::setup}, "A condition about the world that ends the repeats, tested after each pass."},
    {"at_most", constant, "The number of passes past which it is an error; 10,000 by default."},
});

constexpr auto link_kind_keys = std::to_array<Key>({
    {"between", one_or_list(name(Noun::species)), "The species that the links join, or a list of two."},
    {"directed", flag, "Whether a link leads from one agent to the other."},
    {"vars", defining(Noun::link_variable, constant), "The numbers and truth values of each link, with defaults."},
    {"load", name(Noun::map), "An edge list with the first links: a file, or an entry of maps."},
    {"color", color, "The colour of the links in pictures; grey by default."},
    {"show", flag, "Whether pictures draw the links; true by default."},
});

constexpr auto at_keys = std::to_array<Key>({
    {"step", constant, "Act once so many steps are done."},
    {"time", constant, "Act once this time has come."},
    {"every", constant, "Repeat after so many steps or, with time, after so much time."},
    {"set", setting(Noun::parameter, of_world), "New values of parameters."},
    {"add", one_or_list(table(at_add)), "Agents to add."},
    {"remove", one_or_list(table(at_selection)), "Agents to remove."},
    {"change", one_or_list(table(at_change)), "Agents or cells to give new values."},
    {"hold", one_or_list(table(at_selection)), "Agents that neither move nor turn in the next step."},
});

constexpr auto at_add_keys = std::to_array<Key>({
    {"species", name(Noun::species), "The species of the new agents."},
    {"count", of_world, "How many to add; 1 by default."},
});

constexpr auto selection_keys = std::to_array<Key>({
    {"species", one_or_list(name(Noun::species, or_all)), "The species that are meant; all by default."},
    {"where", of_agent, "A condition that picks the agents."},
});

constexpr auto agent_keys = std::to_array<Key>({
    {"position", of_agent, "Where the agent is put."},
    {"heading", of_agent, "The direction that it faces, at any length."},
    {"speed", of_agent, "The speed that it is given."},
    {"velocity", of_agent, "Its velocity, in place of heading and speed."},
    {"size", of_agent, "The radius of its body."},
    {"state", owned_by("species", choice_of_state(Reach::agent)), "Its state, or a choice such as \"a if x else b\"."},
    {"vars", owned_by("species", setting(Noun::variable, of_agent)), "Values for its variables."},
});

constexpr auto species_keys = std::to_array<Key>({
    {"count", constant, "How many agents there are at the start; 0 by default."},
    {"color", color, "The species' colour: #rrggbb, #rgb or a common name."},
    {"like", name(Noun::species), "Another species, whose keys this one starts from."},
    {"start", table(start), "Each agent's first position, heading, speed, size and state."},
    {"vars", defining(Noun::variable, of_agent), "Each agent's own variables, with their first values."},
    {"load", defining(Noun::variable, one_or_list(name(Noun::map))),
     "For a grid, the maps that give variables their first values."},
    {"sense", defining(Noun::sense, table(sense)), "Named sets of neighbours, for aggregates and steering rules."},
    {"let", defining(Noun::let, of_pair), "Named formulas, which are worked out wherever they are used."},
    {"move", table(move), "How an agent moves: by heading and speed, by velocity, or by acceleration."},
    {"states", defining(Noun::state, table(state)), "Named states, each with its own keys of move and its colour."},
    {"when", one_or_list(table(rule)), "Rules, which run top to bottom and act when all their conditions hold."},
    {"eat", one_or_list(table(eat)), "What an agent eats, in order of preference."},
    {"grid", constant, "The side of a cell, which makes this species the cells that fill the world."},
    {"look", one_or_list(table(look)), "How the species is drawn; in a list the last match wins."},
    {"order", word(orders), "Whether agents act together (the default), or one by one in random order."},
    {"one_per_cell", flag, "Whether each agent keeps a cell of the grid to itself."},
});

constexpr auto start_keys = std::to_array<Key>({
    {"position", of_agent, "Where an agent starts; anywhere() by default."},
    {"heading", of_agent, "The direction that it faces at first; random_direction() by default."},
    {"speed", of_agent, "Its first speed; 0 by default."},
    {"velocity", of_agent, "Its first velocity, in place of heading and speed."},
    {"size", of_agent, "The radius of its body; 0 by default."},
    {"state", choice_of_state(Reach::agent), "Its first state, or a choice such as \"ill if id < 5 else well\"."},
});

constexpr Key view_degrees{"view_degrees", of_agent, "The whole width of a cone about the heading; 360 by default."};
constexpr Key cells{"cells", of_agent, "In place of radius, the reach in cells of the grid; 0 is the same cell."};
constexpr Key pattern{"pattern", word(patterns), "The shape of a reach in cells; square by default."};
constexpr Key in_states{"in", one_or_list(name(Noun::state)), "A condition: the agent is in this state or group."};

constexpr auto sense_keys = std::to_array<Key>({
    {"of", one_or_list(name(Noun::species, or_all_or_walls)),
     "The species that are sensed, or \"all\" or \"walls\"; its own by default."},
    {"radius", of_agent, "How far the sense reaches; the whole world by default."},
    view_degrees,
    {"where", of_pair, "A condition that a neighbour must pass."},
    {"nearest", of_agent, "Keep only so many neighbours, the nearest of those that pass."},
    {"self", flag, "Whether the agent itself counts."},
    cells,
    pattern,
    {"link", name(Noun::link), "Sense those that the agent has links of this kind with."},
    {"direction", word(directions), "Whether the sense follows directed links out or in."},
    {"voronoi", flag, "In 2D, sense those whose Voronoi cells share a side with the agent's."},
    {"visible", flag, "Sense those whose centres no other body hides."},
});

constexpr auto move_keys = std::to_array<Key>({
    {"heading", of_agent, "The wanted direction; if it is absent or zero, the heading is kept."},
    {"speed", of_agent, "The wanted speed; if it is absent, the speed is kept."},
    {"velocity", of_agent, "The wanted velocity, in place of heading and speed."},
    {"acceleration", of_agent, "The change of velocity in one unit of time, in place of heading and speed."},
    {"max_turn_degrees", of_agent, "The most that the agent turns in one unit of time."},
    {"max_speed_change", of_agent, "The most that its speed changes in one unit of time."},
    {"min_speed", of_agent, "The lowest speed after a move; 0 by default."},
    {"max_speed", of_agent, "The highest speed after a move."},
    {"drift", of_agent, "A further velocity, such as wind, that changes neither heading nor speed."},
});

constexpr auto state_keys = std::to_array<Key>({
    {"color", color, "The colour of agents in this state."},
    {"group", new_name(Noun::state), "The group that holds this state, whose keys it inherits."},
});

constexpr auto rule_keys = std::to_array<Key>({
    in_states,
    {"event", new_name(Noun::event), "A condition: the agent hears this event."},
    {"if", of_agent, "A condition: this formula holds."},
    {"set", setting(Noun::variable, of_agent, or_size),
     "New values of the agent's variables or size, all worked out before any is stored."},
    {"goto", choice_of_state(Reach::agent), "A state to enter, or a choice of them; the first goto that fires wins."},
    {"raise", one_or_list(new_name(Noun::event)), "Events that the agent's own rules further down hear."},
    {"send", one_or_list(table(send)), "Messages, which others hear in the next step."},
    {"say", {.kind = Kind::say, .reach = Reach::agent}, "Text to report, with {formula} or {formula:.2f} filled in."},
    {"spawn", one_or_list(table(spawn)), "Births; the newborn appear at the end of the turn."},
    {"die", flag, "Whether the agent dies, which ends its turn here."},
    {"jump", of_agent, "A point, an agent or a cell to jump to, in place of the move."},
    {"add", one_or_list(table(add)), "Amounts to add to the variables of others, at the end of the turn."},
    {"turn", new_name(Noun::pass), "A condition: it is this pass, and not the species' own turn."},
    {"link", one_or_list(table(link)), "Links to make at the end of the turn."},
    {"unlink", one_or_list(table(unlink)), "Links to remove at the end of the turn."},
});

constexpr auto send_keys = std::to_array<Key>({
    {"event", new_name(Noun::event), "The name of the event that is sent."},
    {"to",
     {.reach = Reach::agent, .names = {.also = or_all}},
     "Who hears it: \"all\" (the default), a species, a sense or one agent."},
    {"value", of_agent, "What the hearers read as event.value."},
});

constexpr auto add_keys = std::to_array<Key>({
    {"to", of_agent, "Who gets the amounts: an agent, a cell, or each member of a sense."},
    {"vars", owned_by("to", setting(Noun::variable, of_agent)), "The number or vector to add to each variable."},
});

constexpr auto unlink_keys = std::to_array<Key>({
    {"by", name(Noun::link), "The kind of link."},
    {"to", of_agent, "The other end: an agent, or each member of a sense."},
});

constexpr auto link_keys = std::to_array<Key>({
    unlink_keys[0],
    unlink_keys[1],
    {"vars", owned_by("by", setting(Noun::link_variable, of_pair)), "Values for the new link's variables."},
});

constexpr auto spawn_keys = std::to_array<Key>({
    {"species", name(Noun::species), "The species of the newborn; the parent's by default."},
    {"inherit", flag, "Whether the newborn takes its other values from its parent, and not from start and vars."},
    {"count", of_agent, "How many are born; 1 by default."},
});

constexpr auto eat_keys = std::to_array<Key>({
    in_states,
    {"if", of_agent, "A condition that the eater must meet."},
    {"of", one_or_list(name(Noun::species, or_all)), "The species that are eaten, or \"all\"; its own by default."},
    {"radius", of_agent, "How far the eater reaches; the whole world by default."},
    view_degrees,
    {"where", of_pair, "A condition that the prey must pass."},
    {"pick", word(picks), "Which prey it claims: the nearest (the default), the first by id, or a random one."},
    {"chance", of_pair, "The probability that the attack succeeds; 1 by default."},
    {"set", setting(Noun::variable, of_pair, or_size), "New values of the eater's variables or size after a meal."},
    {"set_other", owned_by("of", setting(Noun::variable, of_pair, or_size)),
     "New values of the prey's variables or size after a meal."},
    {"goto", choice_of_state(Reach::pair), "The state that the eater enters after a meal."},
    {"say", {.kind = Kind::say, .reach = Reach::pair}, "Text to report after a meal, with {formula} filled in."},
    {"kill", flag, "Whether the prey dies; true by default."},
    cells,
    pattern,
    {"goto_other", owned_by("of", choice_of_state(Reach::pair)), "The state that the prey enters after a meal."},
});

constexpr auto look_keys = std::to_array<Key>({
    {"if", of_agent, "A condition that picks the members that this entry is for."},
    {"by", of_agent, "A formula for each member, which chooses among colors."},
    {"range", list(of_world), "The values of the first and the last colour; by default each frame's extremes."},
    {"scale", word(scales), "Whether values map to colours on a linear (the default) or a logarithmic scale."},
    {"colors", {Kind::colors}, "A list of colours, a named colour map, or \"distinct\"; viridis by default."},
    {"color", color, "One colour for all, in place of by."},
    {"shape", word(look_shapes), "The mark that is drawn; by default a dart if it moves, and otherwise a disc."},
    {"arrows", of_agent, "For cells, a vector to draw as arrows, or false for none."},
});

}  // namespace

constinit const Words world_shapes{"shape", world_shape_words};
constinit const Words edges{"kind of edge", edge_words};
constinit const Words orders{"order", order_words};
constinit const Words patterns{"pattern", pattern_words};
constinit const Words directions{"direction", direction_words};
constinit const Words picks{"way to pick", pick_words};
constinit const Words scales{"scale", scale_words};
constinit const Words look_shapes{"shape", look_shape_words};

constinit const KeyTable top{"scenario", top_keys};
constinit const KeyTable parameter{"parameter", parameter_keys};
constinit const KeyTable world{"world", world_keys};
constinit const KeyTable obstacle{"obstacle", obstacle_keys};
constinit const KeyTable ball{"ball", ball_keys};
constinit const KeyTable box{"box", box_keys};
constinit const KeyTable run{"run", run_keys};
constinit const KeyTable setup{"setup", setup_keys};
constinit const KeyTable link_kind{"link_kind", link_kind_keys};
constinit const KeyTable at{"at", at_keys};
constinit const KeyTable at_add{"at_add", at_add_keys, agent_keys};
constinit const KeyTable at_change{"at_change", selection_keys, agent_keys};
constinit const KeyTable at_selection{"at_selection", selection_keys};
constinit const KeyTable species{"species", species_keys};
constinit const KeyTable start{"start", start_keys};
constinit const KeyTable sense{"sense", sense_keys};
constinit const KeyTable move{"move", move_keys};
constinit const KeyTable state{"state", state_keys, move_keys};
constinit const KeyTable eat{"eat", eat_keys};
constinit const KeyTable look{"look", look_keys};
constinit const KeyTable rule{"rule", rule_keys};
constinit const KeyTable send{"send", send_keys};
constinit const KeyTable add{"add", add_keys};
constinit const KeyTable link{"link", link_keys};
constinit const KeyTable unlink{"unlink", unlink_keys};
constinit const KeyTable spawn{"spawn", spawn_keys, agent_keys};

}  // namespace keys
}  // namespace covey::detail
