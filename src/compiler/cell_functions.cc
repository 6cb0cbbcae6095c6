#include <fmt/format.h>

#include "compiler/call.h"
#include "compiler/cells.h"
#include "compiler/names.h"

namespace covey::detail {
namespace {

Typed cell_of_argument(const Call& call) {
  grid_for(call.context, call.expr);
  const Typed value = call.value(0);
  if (value.type == Type::agent) return cell_under(call.context, value, call.scope, call.written(0));
  return cell_holding(call.context, place_of(call.context, value, call.scope, call.written(0)));
}

/// Refuses a call where there is no telling who stands where.
void require_residents(const Call& call) {
  grid_for(call.context, call.expr);
  if (call.scope.agent != nullptr && !call.scope.agent->newborn) return;
  refuse(call.expr,
         fmt::format("'{}' is known only to an agent or a cell that has started. Use it in a rule.", call.expr.text));
}

Typed is_free_cell(const Call& call) {
  require_residents(call);
  return truth(call.context.build.call({Service::is_free}, {ValueKind::mask},
                                       with_reader(call.context, {cell_of_argument(call).handle}))[0]);
}

Typed any_free_cell(const Call& call) {
  require_residents(call);
  return cell_with_handle(call.context, call.context.build.call({Service::free_cell}, {ValueKind::index},
                                                                with_reader(call.context, {draw(call, 0)}))[0]);
}

/// The variable of the cells that the first argument names.
const Schema::Variable& cell_variable(const Call& call) {
  const int grid = grid_for(call.context, call.expr);
  const Symbols& symbols = call.context.symbols;
  const Expr& name = call.written(0);
  if (name.kind != Expr::Kind::name || !symbols.has_variable(grid, name.text)) {
    refuse(name, fmt::format("'{}' takes the name of one of the variables of '{}'", call.expr.text,
                             symbols.schema.species[grid].name));
  }
  const Schema::Variable& variable = *symbols.variable(name.text);
  if (variable.type == Type::agent || variable.type == Type::list)
    refuse(name, fmt::format("'{}' takes a number or a vector, not {}", call.expr.text, described(variable.type)));
  call.context.ir.remarks.read_names.emplace(grid, name.text);
  return variable;
}

Typed diffuse(const Call& call) {
  const Schema::Variable& variable = cell_variable(call);
  IrBuilder& build = call.context.build;
  if (call.scope.species() != call.context.spec.grid || call.scope.agent->newborn)
    refuse(call.expr,
           "only cells can diffuse a variable, and only once they have started. Use it in a rule of theirs.");
  const Scalar given = call.number(1);
  if (given.graph->is_of_loop(given.ref))
    refuse(call.written(1), "the share cannot change from pass to pass. Write each call out.");
  const Scalar share = build.require(given, range::share, call.scope.formula);
  const Scalar for_each = share / (call.dimensions() == 2 ? 8 : 26);
  const auto spread = [&](int axis) {
    const ColumnId column = variable.column + axis;
    return build.column(Op::own, column) +
           for_each * build.call({Service::differences, column.number()}, {ValueKind::real})[0];
  };
  return variable.type == Type::vector ? typed(each_axis(call.dimensions(), spread)) : typed(spread(0));
}

/// The centres on either side of a point along one axis. Beyond the outermost, both are that one.
struct Between {
  std::array<Scalar, 2> places;
  /// How far the point is from the first to the second.
  Scalar share;
};

Between centres_around(Context& context, Scalar coordinate, int axis) {
  const Scalar from_first = coordinate / cell_side(context) - 0.5;
  const Scalar below = apply(Op::floor, from_first);
  const auto inside = [&](Scalar place) {
    if (context.spec.wraps(axis)) return wrapped_place(context, place, axis);
    return least(greatest(place, 0), cell_counts(context)[axis] - 1);
  };
  return {{inside(below), inside(below + 1)}, from_first - below};
}

/// The variable at a point, interpolated along each axis in turn. Along the axis `sloped` it takes the slope instead.
Vector interpolated(const Call& call, std::optional<int> sloped) {
  Context& context = call.context;
  const Schema::Variable& variable = cell_variable(call);
  const Vector point = place_of(context, call.value(1), call.scope, call.written(1));
  Vector place = point;
  const auto along = [&](const auto& again, int axis) -> Vector {
    if (axis < 0)
      return field_of(context, cell_at(context, place, context.build.number(1)), variable.name, call.scope, call.expr)
          .parts;
    const Between between = centres_around(context, point[axis], axis);
    place.parts[axis] = between.places[0];
    const Vector first = again(again, axis - 1);
    place.parts[axis] = between.places[1];
    const Vector change = again(again, axis - 1) - first;
    return axis == sloped ? change / cell_side(context) : first + change * between.share;
  };
  return along(along, context.dimensions - 1);
}

Typed smooth(const Call& call) {
  return {cell_variable(call).type == Type::vector ? Type::vector : Type::number, interpolated(call, {})};
}

Typed gradient(const Call& call) {
  if (cell_variable(call).type == Type::vector) refuse(call.written(0), "'gradient' takes a number, not a vector");
  return typed(each_axis(call.dimensions(), [&](int axis) { return interpolated(call, axis)[0]; }));
}

}  // namespace

std::span<const Function> cell_functions() {
  static constexpr auto functions = std::to_array<Function>({
      {"cell(x)", "The cell that holds a point or an agent; nobody outside the world.", Gives::agent, cell_of_argument},
      {"free(cell)", "Whether no agent of a one_per_cell species stands in the cell.", Gives::truth, is_free_cell},
      {"free_cell()", "Any free cell outside the obstacles, each as likely; or nobody.", Gives::agent, any_free_cell},
      {"diffuse(variable, share)",
       "A cell's variable after each cell has spread that share of it among its neighbours.", Gives::like_variable,
       diffuse},
      {"smooth(variable, point)", "A variable of the cells at a point, interpolated linearly between their centres.",
       Gives::like_variable, smooth},
      {"gradient(variable, point)", "The slope of a variable of the cells at a point, as a vector.", Gives::vector,
       gradient},
  });
  return functions;
}

}  // namespace covey::detail
