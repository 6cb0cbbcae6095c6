#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

// The keys that a scenario may have. The readers accept these and no others; the editor and `covey schema` offer them.
namespace covey::detail {

/// The words that a key chooses among. A word's place in the list is its value in the reader's enum.
struct Words {
  /// For the message "there is no ...".
  std::string_view what;
  std::span<const std::string_view> list;
};

/// What a name of the scenario's own stands for.
enum class Noun : std::uint8_t {
  none,
  parameter,
  measure,
  function,
  species,
  link,
  link_variable,
  map,
  sense,
  let,
  variable,
  state,
  event,
  pass,
  turn,  // `species` or `species.pass`
};

/// Which names a formula can use.
enum class Reach : std::uint8_t {
  start,   // parameters and constants, as there are no agents yet
  world,   // also measures and species
  setup,   // as `world`, and `settled`
  agent,   // as `world`, and one agent's own names
  pair,    // as `agent`, and those about a neighbour
  caller,  // those of the place that calls the function
};

/// The use of the scenario's own names, as keys or as values.
struct Naming {
  Noun noun = Noun::none;
  /// Writing a name here creates it. Otherwise it must exist.
  bool defines = false;
  /// Built-in words that may stand in place of a name.
  std::span<const std::string_view> also;
};

struct KeyTable;

/// What the value of a key may be.
struct ValueForm {
  enum class Kind : std::uint8_t {
    formula,
    formula_or_table,
    state_choice,  // a state, or a formula that chooses one
    say,           // text with formulas in braces
    text,
    flag,
    format,  // the number 1
    word,
    name,
    color,
    colors,  // a colour map, or a list of colours
    table,
  };
  enum class Count : std::uint8_t { one, one_or_list, list, one_or_nested_lists };

  Kind kind = Kind::formula;
  Count count = Count::one;
  Reach reach = Reach::start;
  const Words* words = nullptr;
  const KeyTable* table = nullptr;
  Naming names;
  /// With a noun, the key holds a table whose keys are such names, and the rest of the form is that of each value.
  Naming keys;
  /// The key beside this one that says whose variables or states are meant. Without it, the enclosing species'.
  std::string_view owner;
};

struct Key {
  std::string_view name;
  ValueForm form;
  /// One sentence of plain text.
  std::string_view about;
};

struct KeyTable {
  std::string_view name;
  std::span<const Key> own;
  /// Those that it shares with other tables.
  std::span<const Key> shared;

  /// In the order in which a message lists them.
  std::vector<Key> all() const;
};

/// `keys::top`, and each table that can stand inside it.
std::vector<const KeyTable*> key_tables();

namespace keys {

extern const KeyTable top, parameter, world, obstacle, ball, box, run, setup, link_kind;
extern const KeyTable at, at_add, at_change, at_selection;
extern const KeyTable species, start, sense, move, state, eat, look;
extern const KeyTable rule, send, add, link, unlink, spawn;
extern const Words world_shapes, edges, orders, patterns, directions, picks, scales, look_shapes;

}  // namespace keys
}  // namespace covey::detail
