#include "engine/perception.h"

#include <atomic>
#include <bit>
#include <bitset>

#include "base/limits.h"
#include "engine/executor.h"

namespace covey::detail {
namespace {

/// The tree that holds just this species, if one is wanted.
std::optional<TreeId> own_tree(const Plan& plan, const PerceptionPlan& wanted, int species) {
  for (const TreeId tree : wanted.trees) {
    if (plan.trees[tree].size() == 1 && plan.trees[tree][0] == species) return tree;
  }
  return {};
}

/// The geometric mean of the radii, near enough, from a sum of integers so that no order of agents changes it.
double usual_radius(const Routine& radius, const World& world, int species, Executor& executor) {
  constexpr int dropped_bits = 32;
  const Population& searchers = world.species[species];
  std::atomic<std::uint64_t> total = 0;
  std::atomic<std::uint64_t> counted = 0;
  const auto add_tile = [&](const Results& results) {
    const Operand radii = results[OutputId(0)];
    std::uint64_t bits = 0;
    std::uint64_t positive = 0;
    for (std::size_t row = 0; row < results.tile.count; ++row) {
      bits += radii[row] > 0 ? std::bit_cast<std::uint64_t>(radii[row]) >> dropped_bits : 0;
      positive += radii[row] > 0 ? 1 : 0;
    }
    total += bits;
    counted += positive;
  };
  const auto is_uniform = [&](const Program::Input& input) { return searchers.read(ColumnId(input.tag)).is_uniform(); };
  if (std::ranges::all_of(radius.program.inputs, is_uniform)) {
    add_tile(executor.compute(radius, {world}, {&searchers, species, Slot(0), 1}));
  } else {
    executor.compute_all(radius, {world}, species, searchers, add_tile);
  }
  return counted == 0 ? 0 : std::bit_cast<double>(total / counted << dropped_bits);
}

/// Sets each species' reach: the widest radius among the searches that many agents make of it. NaN where it needs no
/// grid.
void choose_reaches(const Plan& plan, const PerceptionPlan& wanted, const World& world, Executor& executor,
                    Perception::Scratch& scratch) {
  const std::vector<Population>& species = world.species;
  std::vector<double>& reaches = scratch.reaches;
  reaches.assign(species.size(), std::numeric_limits<double>::quiet_NaN());
  scratch.most_searchers.assign(species.size(), 0);
  for (const PerceptionPlan::IndexUse& use : wanted.uses) {
    const std::size_t searchers = use.radius ? species[use.searchers].count() : 0;
    for (const int target : use.of)
      scratch.most_searchers[target] = std::max(scratch.most_searchers[target], searchers);
  }
  for (const PerceptionPlan::IndexUse& use : wanted.uses) {
    const std::size_t searchers = species[use.searchers].count();
    if (searchers == 0 || !use.radius) continue;
    const double radius = usual_radius(*use.radius, world, use.searchers, executor);
    for (const int target : use.of) {
      if (searchers * 8 >= scratch.most_searchers[target] && !(reaches[target] >= radius)) reaches[target] = radius;
    }
  }
  for (const PerceptionPlan::IndexUse& use : wanted.uses) {
    if (species[use.searchers].count() == 0) continue;
    for (const int target : use.of) {
      if (std::isnan(reaches[target]) && !use.nearest) reaches[target] = infinity;
      // Searchers that stand together in memory and in the world share their candidates.
      if (std::isnan(reaches[use.searchers]) && species[target].count() > Grid::few &&
          !own_tree(plan, wanted, use.searchers))
        reaches[use.searchers] = infinity;
    }
  }
}

/// Takes the reach from each species whose grid only the tallies that are in use would have needed.
void prepare_tallies(const Plan& plan, const PerceptionPlan& wanted, const World& world, Perception& perception,
                     Executor& executor) {
  for (const SearchId id : wanted.tallied)
    perception.tallies[plan.searches[id].tally->id].prepare(plan, plan.searches[id], world, executor);
  std::bitset<limits::species> needs_grid;
  for (const PerceptionPlan::IndexUse& use : wanted.uses) {
    if (use.tally && perception.tallies[*use.tally].is_in_use()) continue;
    needs_grid.set(use.searchers);
    for (const int target : use.of) needs_grid.set(target);
  }
  for (std::size_t species = 0; species < world.species.size(); ++species) {
    if (!needs_grid[species]) perception.scratch.reaches[species] = std::numeric_limits<double>::quiet_NaN();
  }
}

/// Puts a population in the order of `scratch.sorting`.
void reorder(World& world, int species, Perception::Scratch& scratch, Workers& workers) {
  Population& population = world.species[species];
  // Swapping between species of very different sizes would leave a large buffer with each.
  population.permute(scratch.sorting.order.data(), scratch.spare_column, population.count() * 4 >= world.count(),
                     workers);
}

void arrange_in_grid(World& world, int species, Perception& perception, Executor& executor) {
  const Population& population = world.species[species];
  Perception::SpeciesGrid& own = perception.grids[species];
  const double reach = perception.scratch.reaches[species];
  if (own.layout_version == population.layout_version() && (own.reach == reach || own.grid.is_as_for(reach))) return;
  own.grid.arrange(population.positions(), population.read(column::id).data, reach, executor.simd(), executor.workers(),
                   perception.scratch.sorting);
  reorder(world, species, perception.scratch, executor.workers());
  own.layout_version = population.layout_version();
  own.reach = reach;
}

/// No result depends on this order, as a tree lists neighbours by distance and id.
void arrange_as_tree(World& world, int species, Tree& tree, Perception& perception, Workers& workers) {
  Buffer<std::uint32_t>& order = perception.scratch.sorting.order;
  const std::uint32_t first = perception.first_handle[species].number();
  order.resize(tree.points().size());
  workers.for_blocks(order.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t slot = begin; slot < end; ++slot)
      order[slot] = std::exchange(tree.points()[slot].index, static_cast<std::uint32_t>(first + slot)) - first;
  });
  reorder(world, species, perception.scratch, workers);
}

void publish(const PerceptionPlan::Publication& publication, const World& world, Perception& perception,
             Executor& executor) {
  const int species = publication.species;
  for (const PublishedId column : publication.columns) perception.published[column].resize(perception.handle_count());
  executor.compute_all(publication.routine, {world}, species, world.species[species], [&](const Results& results) {
    const Handle first = perception.handle_of(species, results.tile.first);
    for (std::size_t index = 0; index < publication.columns.size(); ++index)
      copy_out(results[OutputId(index)], results.tile.count,
               &perception.published[publication.columns[index]][first.number()]);
  });
}

std::size_t count_of(const World& world, const std::vector<int>& species) {
  std::size_t count = 0;
  for (const int each : species) count += world.species[each].count();
  return count;
}

void build_tree(const Plan& plan, TreeId id, const World& world, Perception& perception, Workers& workers) {
  Tree& tree = perception.trees[id];
  tree.points().resize(count_of(world, plan.trees[id]));
  Tree::Point* next = tree.points().data();
  for (const int species : plan.trees[id]) {
    const Points positions = world.species[species].positions();
    const double* const ids = world.species[species].read(column::id).data;
    const Handle first = perception.first_handle[species];
    workers.for_blocks(positions.count, [&](std::size_t begin, std::size_t end) {
      for (std::size_t slot = begin; slot < end; ++slot)
        next[slot] = {positions[slot], ids[slot], (first + slot).number()};
    });
    next += positions.count;
  }
  tree.build(world.space().period(), workers);
}

void fill_directory(const std::vector<int>& species, const World& world, Perception& perception, Workers& workers) {
  std::size_t handles = 0;
  for (const int each : species) handles += perception.first_handle[each + 1] - perception.first_handle[each];
  perception.directory.clear(handles, workers);
  for (const int each : species) {
    const double* const ids = world.species[each].read(column::id).data;
    const Handle first = perception.first_handle[each];
    workers.for_blocks(world.species[each].count(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t slot = begin; slot < end; ++slot) perception.directory.add(ids[slot], first + slot);
    });
  }
}

}  // namespace

void Directory::clear(std::size_t agents, Workers& workers) {
  bits_ = static_cast<int>(std::bit_width(2 * agents + 1));
  entries_.resize(std::size_t{1} << bits_);
  workers.for_blocks(entries_.size(),
                     [&](std::size_t begin, std::size_t end) { std::fill(&entries_[begin], &entries_[end], Entry{}); });
}

std::size_t Directory::bucket_of(double id) const {
  return static_cast<std::uint64_t>(static_cast<Id>(id)) * 0x9E3779B97F4A7C15U >> (64 - bits_);
}

void Directory::add(double id, Handle handle) {
  for (std::size_t bucket = bucket_of(id);; bucket = (bucket + 1) & (entries_.size() - 1)) {
    std::uint32_t vacant = 0;
    if (!std::atomic_ref(entries_[bucket].handle)
             .compare_exchange_strong(vacant, handle.number(), std::memory_order_relaxed))
      continue;
    entries_[bucket].id = id;
    return;
  }
}

void Directory::remove(double id) {
  // The entry stays, as later ones may have stepped over it.
  for (std::size_t bucket = bucket_of(id); entries_[bucket].handle != 0;
       bucket = (bucket + 1) & (entries_.size() - 1)) {
    if (entries_[bucket].id == id) entries_[bucket].id = nobody;
  }
}

Handle Directory::find(double id) const {
  if (id >= first_cell_id && id < first_cell_id + limits::cells)
    return handle_of_cell(static_cast<std::uint32_t>(id - first_cell_id));
  if (!(id >= 0 && id < 0x1p62) || entries_.size() == 0) return no_handle;
  std::size_t bucket = bucket_of(id);
  while (entries_[bucket].handle != 0 && entries_[bucket].id != id) bucket = (bucket + 1) & (entries_.size() - 1);
  return Handle(entries_[bucket].handle);
}

void Directory::find_all(Operand ids, std::size_t count, double* handles) const {
  for (std::size_t row = 0; row < count; ++row)
    handles[row] = std::isnan(ids[row]) ? ids[row] : find(ids[row]).number();
}

Perception::Perception(const Plan& plan)
    : first_handle(plan.species.size() + 1, no_handle + 1),
      published(plan.published.size()),
      grids(plan.species.size()),
      joint_grids(plan.joint_grids.size()),
      tallies(plan.tally_count),
      trees(plan.trees.size()),
      sieves(plan.sieve_count),
      bodies(plan.trees.size()),
      links(plan.schema.links.size()),
      grid(plan.schema.grid.value_or(-1)),
      reduced_version(plan.reductions.size()) {}

void perceive(const Plan& plan, const PerceptionPlan& wanted, World& world, Perception& perception, Executor& executor,
              bool room_to_grow) {
  Workers& workers = executor.workers();
  choose_reaches(plan, wanted, world, executor, perception.scratch);
  if (!wanted.tallied.empty()) prepare_tallies(plan, wanted, world, perception, executor);
  for (int species = 0; species < plan.schema.species_count(); ++species) {
    const bool in_grid = !std::isnan(perception.scratch.reaches[species]);
    if (in_grid) arrange_in_grid(world, species, perception, executor);
    if (const auto tree = own_tree(plan, wanted, species)) {
      build_tree(plan, *tree, world, perception, workers);
      if (!in_grid) arrange_as_tree(world, species, perception.trees[*tree], perception, workers);
    }
    const std::size_t count = world.species[species].count();
    perception.first_handle[species + 1] = perception.first_handle[species] + (species == perception.grid ? 0
                                                                               : room_to_grow ? 2 * count + 64
                                                                                              : count);
  }
  for (const PerceptionPlan::Publication& publication : wanted.publications)
    publish(publication, world, perception, executor);
  for (const JointGridId joint : wanted.joint_grids) {
    double reach = 0;
    for (const int species : plan.joint_grids[joint]) reach = std::fmax(reach, perception.scratch.reaches[species]);
    perception.joint_grids[joint].arrange(plan.joint_grids[joint], reach, plan.schema.dimensions, perception,
                                          executor.simd(), workers);
  }
  for (const TreeId tree : wanted.trees) {
    if (plan.trees[tree].size() != 1) build_tree(plan, tree, world, perception, workers);
  }
  for (const auto& [tree, sizes] : wanted.bodies)
    perception.bodies[tree].build(perception.trees[tree], perception.published[sizes].data());
  for (const auto& [kind, incoming] : wanted.links)
    perception.links[kind][incoming ? 1 : 0].update(plan.schema.links[kind], world.links[kind], incoming, world,
                                                    perception);
  for (const SearchId search : wanted.filtered) {
    const auto& nearest = std::get<kernel::Nearest>(plan.searches[search].kernel);
    perception.sieves[nearest.sieve].build(nearest, perception, workers);
  }
  if (!wanted.directory.empty()) fill_directory(wanted.directory, world, perception, workers);
  perception.lists_residents = !wanted.residents.empty();
  if (perception.lists_residents) perception.residents.fill(plan.schema, wanted.residents, world, perception, executor);
}

}  // namespace covey::detail
