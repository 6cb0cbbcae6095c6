#include "compiler/lists.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compiler/agents.h"
#include "compiler/expressions.h"
#include "compiler/names.h"

namespace covey::detail {
namespace {

/// A literal is a loop of one pass, inside all others.
constexpr CounterTag literal_counter{.level = 15, .passes = 1};

/// The lengths of a value, with a vector's axes as the last; and the type of what they hold.
std::pair<std::vector<std::size_t>, Type> flat_form(const Typed& value, int dimensions) {
  ListInfo info = value.type == Type::list ? value.list->info : ListInfo{.type = value.type};
  if (info.type == Type::vector) info.lengths.push_back(dimensions);
  return {info.lengths, info.type == Type::vector ? Type::number : info.type};
}

/// What a list holds of an item.
void add_terms_of(Context& context, const Typed& item, std::vector<Ref>& terms) {
  if (item.type == Type::agent) {
    terms.push_back((as_stored(context, item, Type::agent, {}, "").scalar() + 1).ref);
    return;
  }
  for (int axis = 0; axis < item.width(); ++axis) terms.push_back(item.parts[axis].ref);
}

/// The list that a loop collects. It has `length` items like `item`.
Typed collect(Context& context, Ref counter, std::span<const Ref> terms, const Typed& item, std::size_t length,
              const Expr& at) {
  ListInfo info = item.type == Type::list ? item.list->info : ListInfo{.type = item.type};
  info.lengths.insert(info.lengths.begin(), length);
  if (length == 0) refuse(at, "a list needs at least one item");
  if (info.lengths.size() > limits::list_nesting)
    refuse(at, fmt::format("these lists are nested deeper than the limit of {}", limits::list_nesting));
  if (const std::size_t size = context.symbols.schema.size_of(info); size > limits::list_numbers)
    refuse(at, fmt::format("this list has {} numbers, more than the limit of {}", size, limits::list_numbers));
  const LoopTag how{Fold::collect, static_cast<std::uint32_t>(item.type == Type::list ? item.list->size : 0)};
  return list_at(context, context.build.term(context.ir.graph.loop(how, counter, terms)[0]), std::move(info));
}

/// The items have one type and form.
Typed literal_of(Context& context, std::vector<Typed> items, const Expr& at) {
  std::vector<Ref> terms;
  for (const Typed& item : items) add_terms_of(context, item, terms);
  const Scalar counter = context.build.leaf(Op::counter, literal_counter.tag(), ValueKind::index);
  Typed list = collect(context, counter.ref, terms, items.empty() ? Typed{} : items[0], items.size(), at);
  list.list = std::make_shared<const ListForm>(ListForm{list.list->info, list.list->size, std::move(items)});
  return list;
}

/// Choosing among a few costs less than going through memory.
std::optional<Typed> picked_from(std::span<const Typed> items, Scalar place) {
  constexpr std::size_t few = 8;
  if (const auto constant = place.graph->constant_value(place.ref); constant && !items.empty())
    return *constant >= 0 ? std::optional(items[static_cast<std::size_t>(*constant)]) : std::nullopt;
  if (items.size() < 2 || items.size() > few) return {};
  Typed item = items.back();
  for (std::size_t index = items.size() - 1; index-- > 0;) item = chosen(equal(place, index), items[index], item);
  return item;
}

/// Where an index points to. The counter of a loop that is no longer than the list needs no test.
Scalar place_for(Context& context, Scalar index, std::size_t length, const Expr& at, const Scope& scope) {
  Graph& graph = context.ir.graph;
  if (graph[index.ref].op == Op::counter && CounterTag::from(graph[index.ref].tag).passes <= length) return index;
  std::vector<Origin>& origins = context.ir.model.indexings;
  const Origin origin{scope.formula->key, at.span, at.begin, at.end};
  const auto [site, added] = context.indexings.try_emplace({&at, origin.key}, origins.size());
  if (added) origins.push_back(origin);
  return context.build.term(
      graph.add(Op::place, {index.ref, index.with(static_cast<double>(length)).ref}, site->second));
}

}  // namespace

Typed list_at(const Context& context, Scalar address, ListInfo info) {
  Typed list = typed(address, Type::list);
  const std::size_t size = context.symbols.schema.size_of(info);
  info.name.clear();
  list.list = std::make_shared<const ListForm>(ListForm{std::move(info), size});
  return list;
}

Scalar number_in(const Typed& list, std::size_t place) { return apply(Op::element, list.scalar() + place); }

Typed vector_if_it_fits(const Context& context, const Typed& value) {
  const bool fits = value.type == Type::list && value.list->info.type == Type::number &&
                    value.list->info.lengths == std::vector{static_cast<std::size_t>(context.dimensions)};
  return fits ? typed(as_vector(value, {}, context.dimensions)) : value;
}

Typed lower_literal(Context& context, const Expr& literal, const Scope& scope) {
  std::vector<Typed> items;
  for (const Expr& each : literal.args) items.push_back(lower(context, each, scope));
  if (std::ssize(items) == context.dimensions && std::ranges::all_of(items, &Typed::is_scalar))
    return typed(each_axis(context.dimensions, [&](int axis) { return items[axis].scalar(); }));
  if (items.empty()) return literal_of(context, {}, literal);
  Typed model = items[0];
  const auto leaf_of = [&](const Typed& item) { return flat_form(item, context.dimensions).second; };
  if (leaf_of(model) == Type::truth && std::ranges::count(items, Type::number, leaf_of) > 0) {
    model = model.type == Type::list ? list_at(context, model.scalar(), {.lengths = model.list->info.lengths})
                                     : typed(model.scalar());
  }
  for (std::size_t index = 0; index < items.size(); ++index) {
    const std::optional<Typed> fitted = in_form_of(context, items[index], model);
    if (!fitted) {
      refuse(literal.args[index], fmt::format("this is {}, and the first item is {}. Give all items the same type.",
                                              described(items[index]), described(model)));
    }
    items[index] = *fitted;
  }
  return literal_of(context, std::move(items), literal);
}

Typed collected(Context& context, Scalar counter, const Typed& item, const Expr& at) {
  std::vector<Ref> terms;
  add_terms_of(context, item, terms);
  return collect(context, counter.ref, terms, item, CounterTag::from(context.ir.graph[counter.ref].tag).passes, at);
}

std::size_t length_of(const Typed& list, const Expr& at) {
  if (list.type == Type::vector) return list.width();
  if (list.type != Type::list) refuse(at, fmt::format("this is {}, where a list is needed", described(list.type)));
  return list.list->info.lengths[0];
}

Typed item_at(Context& context, const Typed& list, Scalar place, const Scope& scope) {
  if (list.type == Type::vector) {
    std::vector<Typed> parts;
    for (int axis = 0; axis < list.width(); ++axis) parts.push_back(typed(list.parts[axis]));
    return picked_from(parts, place).value_or(typed(place));
  }
  if (const std::optional<Typed> item = picked_from(list.list->items, place)) return *item;
  ListInfo info = list.list->info;
  const std::size_t stride = list.list->size / info.lengths[0];
  const Scalar address = list.scalar() + place * stride;
  info.lengths.erase(info.lengths.begin());
  if (!info.lengths.empty()) return list_at(context, address, std::move(info));
  const auto part = [&](int axis) {
    return context.build.term(context.ir.graph.declare(Op::element, 0, kind_of(info.type), {(address + axis).ref}));
  };
  if (info.type != Type::agent) return {info.type, each_axis(context.symbols.schema.width(info.type), part)};
  // A newborn looks at no other agent, so a handle serves only to tell one from nobody.
  const bool only_id = scope.before_agents || (scope.agent != nullptr && scope.agent->newborn);
  return only_id ? Typed{Type::agent, {{part(0) - 1}, 1}, part(0), SpeciesSet().set(any_stored)}
                 : agent_with_id(context, part(0) - 1);
}

Typed lower_item(Context& context, const Expr& item, const Scope& scope) {
  const Typed list = lower(context, item.args[0], scope);
  const std::size_t length = length_of(list, item.args[0]);
  const Scalar index = as_number(lower(context, item.args[1], scope), item.args[1]);
  return item_at(context, list, place_for(context, index, length, item, scope), scope);
}

std::optional<Typed> in_form_of(Context& context, const Typed& value, const Typed& model) {
  const auto [lengths, leaf] = flat_form(value, context.dimensions);
  const auto [wanted_lengths, wanted_leaf] = flat_form(model, context.dimensions);
  if (lengths != wanted_lengths || (leaf != wanted_leaf && (leaf != Type::truth || wanted_leaf != Type::number)))
    return {};
  if (model.type == Type::vector) return typed(as_vector(value, {}, context.dimensions));
  if (model.type != Type::list) return value.type == model.type ? value : typed(value.scalar());
  if (value.type == Type::vector) {
    std::vector<Typed> parts;
    for (int axis = 0; axis < value.width(); ++axis) parts.push_back(typed(value.parts[axis]));
    return literal_of(context, std::move(parts), {});
  }
  return value.list->info.type == model.list->info.type ? value : list_at(context, value.scalar(), model.list->info);
}

const ListInfo& form_of_variable(Context& context, const Schema::Variable& variable) {
  Schema& schema = context.ir.model.schema;
  ListInfo& form = schema.variables[context.symbols.variables.at(variable.name)].list;
  for (int species = 0; form.lengths.empty(); ++species) {
    const auto index = context.symbols.find(species, Symbol::Kind::variable, variable.name);
    if (!index) continue;
    const auto& [name, formula] = context.spec.species[species].start.vars[*index];
    AgentValues newborn{.species = species, .serial = ++context.last_serial, .newborn = true};
    const Typed value = lower_definition(context, formula, name, {.agent = &newborn});
    if (value.type != Type::list)
      as_stored(context, value, Type::list, formula->expr, "the variable '" + name.text + "'");
    form = value.list->info;
    form.name = variable.name;
    schema.columns[variable.column].list_size = value.list->size;
  }
  return form;
}

Scalar kept_list(Context& context, const Typed& value, const ListInfo& form, Scalar guard, const Expr& at,
                 const std::string& what) {
  const std::optional<Typed> list = in_form_of(context, value, list_at(context, guard, form));
  if (!list)
    refuse(at, fmt::format("this is {}, but {} is {}. Give both the same type and length.", described(value), what,
                           described(form)));
  // The choice lets a program work out the list only for the rows that keep it.
  return select(
      guard, context.build.term(context.ir.graph.add(Op::keep, {list->scalar().ref, guard.ref}, list->list->size)), 0);
}

}  // namespace covey::detail
