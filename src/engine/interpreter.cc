#include "engine/interpreter.h"

#include "engine/cell_services.h"
#include "engine/claims.h"
#include "engine/finder.h"
#include "engine/inbox.h"

namespace covey::detail {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

}  // namespace

Interpreter::Interpreter(const Plan& plan, Simd simd, std::shared_ptr<ListMemory> lists)
    : plan_(plan),
      simd_(simd),
      kernels_(kernels_for(simd)),
      list_memory_(std::move(lists)),
      machines_(plan.routine_count),
      lists_(plan.list_count),
      search_(simd, *this, lists_) {}

Machine& Interpreter::machine_of(const Routine& routine, const World& world) {
  std::unique_ptr<Machine>& machine = machines_[routine.id];
  if (!machine) machine = std::make_unique<Machine>(routine.program, simd_, world.seed, *list_memory_);
  list_memory_->use(world.lists);
  machine->read_globals(world.globals.all());
  return *machine;
}

Operand Interpreter::column_of(const Tile& tile, ColumnId column) {
  if (tile.columns != nullptr) return tile.columns[column.number()];
  if (!tile.population->is_computed(column)) return tile.population->read(column).rest(tile.first.number());
  computed_.resize(column::first_variable.number() * tile_size);
  double* const values = &computed_[column.number() * tile_size];
  tile.population->compute(column, tile.first, tile.count, values);
  return {values, chunk};
}

const Machine& Interpreter::run(const Routine& routine, const Sources& sources, const Tile& tile) {
  Machine& machine = machine_of(routine, sources.world);
  for (const Program::Input& input : routine.program.inputs) machine.bind(input, column_of(tile, ColumnId(input.tag)));
  sources_ = &sources;
  tile_ = tile;
  found_no_point_ = false;
  machine.run(tile.count, *this);
  sources_ = nullptr;
  return machine;
}

bool Interpreter::run_for_sibling(const Job& job, const Sources& sources, const Tile& tile, std::size_t sibling) {
  sibling_ = sibling;
  const bool passed = passes(job, run(job.routine, sources, tile), sources, tile);
  sibling_ = 0;
  return passed;
}

bool Interpreter::is_sound(const Job& job, const Machine& machine, const Tile& tile) const {
  return !job.sound || kernels_.holds_for_all(machine.output(job.sound->number()), tile.count);
}

void Interpreter::fetch(FetchId id, Args args, double* out, std::size_t count) const {
  const FetchPlan& wanted = plan_.fetches[id];
  const std::optional<ColumnId> own = plan_.published[wanted.column].copy_of;
  if (wanted.of_agents) {
    // A newborn perceives nothing, so it can read only nobody.
    const Buffer<double>* const column =
        sources_->perception != nullptr ? &sources_->perception->published[wanted.column] : nullptr;
    const bool any = column != nullptr && column->size() > 0;
    const double of_nobody = 0;
    kernels_.pick_rows(any ? std::span(column->data(), column->size()) : std::span(&of_nobody, 1), args[0], count, out);
  }
  if (wanted.of_cells)
    fetch_cells(sources_->world.species[*plan_.schema.grid], *own, args[0], count, wanted.of_agents, simd_, out);
  if (sources_->reads != nullptr && (wanted.of_agents ? own != column::id : !is_fixed_in_cells(*own)))
    note_reads(*sources_->reads, args[0], args[1], count);
}

void Interpreter::scan(const Search& search, Args args, Columns results, std::size_t count) {
  if (scans_under_way_ == scanners_.size()) scanners_.push_back(std::make_unique<Scanner>(*this, lists_, simd_));
  const bool of_cells = search.of.size() == 1 && search.of[0] == plan_.schema.grid;
  scanners_[scans_under_way_++]->run(
      {plan_, search, *sources_, args, of_cells ? &sources_->world.species[search.of[0]] : nullptr}, results, count);
  --scans_under_way_;
}

void Interpreter::find_free_points(Args args, Columns results, std::size_t count) {
  const std::shared_ptr<const Space>& space = sources_->world.settings.space;
  const bool one_for_all = std::ranges::all_of(args, &Operand::is_uniform);
  std::optional<Vec> free;
  for (std::size_t row = 0; row < count; ++row) {
    const Vec point{args[0][row], args[1][row], args[2][row]};
    // There is no space yet while the first settings are worked out.
    if (row == 0 || !one_for_all) free = space ? free_points_.find(space, point, args[3][row]) : point;
    found_no_point_ |= !free;
    for (int axis = 0; axis < 3; ++axis) results[axis][row] = free ? (*free)[axis] : not_a_number;
  }
}

void Interpreter::follow_paths(Service service, Args args, Columns results, std::size_t count) const {
  const Space& space = sources_->world.space();
  for (std::size_t row = 0; row < count; ++row) {
    const Vec point{args[0][row], args[1][row], args[2][row]};
    const Vec path{args[3][row], args[4][row], args[5][row]};
    const bool usable = is_finite(point) && is_finite(path) && path != Vec{};
    if (service == Service::in_sight) {
      results[0][row] =
          !usable || (args[6][row] == 1 ? space.is_surface_in_sight(point, path) : space.is_in_sight(point, path)) ? 1
                                                                                                                   : 0;
      continue;
    }
    const Hit hit = (usable ? space.first_surface(point, path) : std::nullopt).value_or(Hit{1});
    results[0][row] = hit.at;
    for (int axis = 0; axis < 3; ++axis) results[1 + axis][row] = hit.normal[axis];
  }
}

// The rows are pairs. Those that stand side by side belong to consecutive agents, so a run of them makes a small tile
// in which each agent searches with the values of its pair.
void Interpreter::search_for_pairs(const Search& search, Args args, Columns results, std::size_t count) {
  if (!inner_) inner_ = std::make_unique<Interpreter>(plan_, simd_, list_memory_);
  const Operand handles = args.back();
  const double first_handle = sources_->perception->handle_of(tile_.species, tile_.first).number();
  std::vector<Operand> own(args.size());
  // A search writes past its last agent.
  Buffer<double> room(results.size() * chunk);
  std::vector<double*> found;
  while (found.size() < results.size()) found.push_back(&room[found.size() * chunk]);
  for (std::size_t row = 0; row < count;) {
    const double first = handles[row] - first_handle;
    const auto follows = [&](std::size_t next) {
      const double agent = first + static_cast<double>(next);
      return row + next < count && handles[row + next] - first_handle == agent &&
             agent < static_cast<double>(tile_.count);
    };
    std::size_t agents = 0;
    while (first >= 0 && agents < chunk && follows(agents)) ++agents;
    // A lane past the tile's last agent holds no pair.
    if (agents == 0) {
      for (double* const result : results) result[row] = 0;
      ++row;
      continue;
    }
    for (std::size_t index = 0; index < args.size(); ++index) own[index] = args[index].rest(row);
    inner_->sources_ = sources_;
    inner_->tile_ = {tile_.population, tile_.species, tile_.slot(static_cast<std::size_t>(first)), agents};
    inner_->search_.run(search, *sources_, inner_->tile_, own, found);
    for (std::size_t index = 0; index < results.size(); ++index)
      std::copy_n(found[index], agents, results[index] + row);
    row += agents;
  }
}

void Interpreter::serve(const Program::Call& call, Args args, Columns results, std::size_t count) {
  const auto [service, subject] = ServiceCall::from(call.tag);
  const Perception* const perception = sources_->perception;
  const auto first_handle = [&] { return perception->handle_of(tile_.species, Slot(0)); };
  double* const out = results[0];
  switch (service) {
    case Service::search:
      return search_.run(plan_.searches[SearchId(subject)], *sources_, tile_, args, results);
    case Service::inner_search:
      return search_for_pairs(plan_.searches[SearchId(subject)], args, results, count);
    case Service::own_handle:
      if (tile_.slots == nullptr) return count_up(first_handle().number() + tile_.first.number(), 1, count, out);
      for (std::uint32_t row = 0, first = first_handle().number(); row < count; ++row)
        out[row] = first + tile_.slots[row].number();
      return;
    case Service::row:
      return count_up(0, 1, count, out);
    case Service::sibling:
      return fill_chunks(out, count, static_cast<double>(sibling_));
    case Service::scan:
      return scan(plan_.searches[SearchId(subject)], args, results, count);
    case Service::is_free:
      return test_free(*sources_, args, count, out);
    case Service::free_cell:
      return draw_free_cells(*sources_, args, count, out);
    case Service::differences:
      return sum_differences(*sources_, tile_, ColumnId(subject), simd_, out);
    case Service::fetch:
      return fetch(FetchId(subject), args, out, count);
    case Service::lookup:
      perception->directory.find_all(args[0], count, out);
      if (sources_->reads != nullptr) note_reads(*sources_->reads, {out, chunk}, args[1], count);
      return;
    case Service::hear:
      return sources_->inbox->hear(EventId(subject), tile_, results.first(call.results_read), nearest_senders_);
    case Service::claim: {
      const Claim* const claims = &(*sources_->claims)[first_handle()];
      for (std::size_t row = 0; row < count; ++row) {
        const Claim& claim = claims[tile_.slot(row).number()];
        out[row] = claim.prey.number();
        results[1][row] = claim.diet;
      }
      return;
    }
    case Service::in_sight:
    case Service::surface_ahead:
      return follow_paths(service, args, results, count);
    case Service::linked:
      return test_links(*sources_, LinkQuery::from(subject), args, count, out);
    case Service::link_value:
      return read_link_values(*sources_, LinkQuery::from(subject), args, count, out);
    case Service::wall_point:
      return find_wall_points(sources_->world.space(), args, count, results);
    case Service::free_point:
      return find_free_points(args, results, count);
  }
}

}  // namespace covey::detail
