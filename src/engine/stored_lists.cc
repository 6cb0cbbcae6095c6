#include "engine/stored_lists.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace covey::detail {
namespace {

/// Copies lists to a world's fresh heap. Neighbours that shared one go on sharing it.
class ListMover {
 public:
  explicit ListMover(ListHeap& heap) : heap_(heap), old_(heap.start_afresh()) {}

  void move(std::span<double> addresses, std::size_t size) const {
    // Taking room for many at a time saves locking the heap for each.
    const std::size_t batch = std::max<std::size_t>(65536 / size, 1);
    double last = 0, moved = 0;
    for (std::size_t first = 0; first < addresses.size(); first += batch) {
      const std::span<double> part = addresses.subspan(first, std::min(batch, addresses.size() - first));
      std::size_t copies = 0;
      for (double before = last; const double at : part) copies += at != std::exchange(before, at) ? 1 : 0;
      ListHeap::Room room = copies > 0 ? heap_.allocate(copies * size) : ListHeap::Room{};
      for (double& at : part) {
        if (at != std::exchange(last, at)) {
          std::ranges::copy(old_->list(at, size), room.numbers);
          moved = std::exchange(room, {room.address + static_cast<double>(size), room.numbers + size}).address;
        }
        at = moved;
      }
    }
  }

 private:
  ListHeap& heap_;
  std::unique_ptr<const ListHeap> old_;
};

}  // namespace

void collect_lists(const Plan& plan, World& world) {
  constexpr std::size_t little = 1U << 15U;
  if (world.lists.size() < 2 * world.lists_kept + little) return;
  std::size_t members = 0;
  for (const Population& population : world.species) members += population.count();
  if (world.lists.size() < members) return;
  // If memory runs out halfway, the world must still be readable.
  ListHeap fresh(world.lists);
  const ListMover mover(fresh);
  struct Moved {
    std::span<double> place;
    std::vector<double> addresses;
  };
  std::vector<Moved> all;
  const auto move = [&](std::span<double> addresses, std::size_t size) {
    mover.move(all.emplace_back(Moved{addresses, {addresses.begin(), addresses.end()}}).addresses, size);
  };
  const Schema& schema = plan.schema;
  for (int species = 0; species < schema.species_count(); ++species) {
    for (const ColumnId column : schema.species[species].variable_columns) {
      if (schema.columns[column].list_size > 0 && world.species[species].count() > 0)
        move(world.species[species].addresses(column), schema.columns[column].list_size);
    }
  }
  const auto move_global = [&](GlobalId id, std::size_t size) {
    if (size > 0 && !std::isnan(world.globals[id])) move({&world.globals.address(id), 1}, size);
  };
  for (std::size_t index = 0; index < schema.parameters.size(); ++index) {
    if (schema.parameters[index].type == Type::list)
      move_global(global::of_parameter(index), schema.size_of(schema.parameters[index].list));
  }
  for (const GlobalReduction& reduction : plan.reductions) move_global(reduction.result, reduction.list_size);
  for (const auto& [place, addresses] : all) std::ranges::copy(addresses, place.begin());
  world.lists.swap(fresh);
  world.lists_kept = world.lists.size();
}

void show_list(const ListInfo& form, std::span<const double> stored, double* out) {
  // A NaN's other bits differ between processors.
  const auto shown = [shift = form.type == Type::agent ? -1 : -0.0](double number) {
    return std::isnan(number) ? std::numeric_limits<double>::quiet_NaN() : number + shift;
  };
  std::ranges::transform(stored, out, shown);
}

NamedList shown_list(const ListInfo& form, std::span<const double> stored) {
  NamedList list{form, std::vector<double>(stored.size())};
  show_list(form, stored, list.numbers.data());
  return list;
}

void check_list(const Schema& schema, const ListInfo& form, std::span<const double> numbers) {
  if (numbers.size() != schema.size_of(form))
    throw InputError(fmt::format("'{}' takes {} numbers, not {}", form.name, schema.size_of(form), numbers.size()));
  for (std::size_t place = 0; place < numbers.size(); ++place) {
    const double number = numbers[place];
    if (form.type == Type::truth ? number == 0 || number == 1 : !std::isnan(number)) continue;
    throw InputError(fmt::format("'{}' must be {}", form.item_name(place / schema.width(form.type)),
                                 form.type == Type::truth ? "true or false (1 or 0)" : "a number, not NaN"));
  }
}

}  // namespace covey::detail
