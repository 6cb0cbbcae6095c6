#include "engine/pair_batch.h"

#include <cmath>

#include "base/overloaded.h"

namespace covey::detail {

void PairBatch::measure(const ScanCall& call, const Operand* radii) {
  const Vec period = call.sources.world.space().period();
  const auto keep_near = [&](const auto& position_of) {
    std::uint32_t begin = 0, kept = 0;
    for (Span& span : std::span(spans_).first(span_count_)) {
      const Vec own = call.position(span.row);
      const double radius = radii != nullptr ? (*radii)[span.row] : infinity;
      for (std::uint32_t pair = std::exchange(begin, span.end); pair < begin; ++pair) {
        const Vec offset = offset_between(own, position_of(handles_[pair], own), period);
        const double squared = dot(offset, offset);
        for (int axis = 0; axis < 3; ++axis) geometry_[axis * stride + kept] = offset[axis];
        geometry_[3 * stride + kept] = squared;
        handles_[kept] = handles_[pair];
        kept += squared <= radius * radius ? 1 : 0;
      }
      span.end = kept;
    }
  };
  if (call.cells != nullptr) {
    const Lattice& lattice = call.sources.world.settings.terrain->lattice();
    return keep_near(
        [&](std::uint32_t handle, Vec) { return lattice.centre(lattice.place_of(handle - first_cell_handle)); });
  }
  const auto axis = [&](int number) { return call.sources.perception->published[published::position + number].data(); };
  if (call.has_walls()) {
    const Walls& walls = call.sources.world.space().walls();
    return keep_near([&](std::uint32_t handle, Vec own) {
      return is_of_wall(Handle(handle)) ? walls.nearest_point(handle - first_wall_handle, own)
                                        : call.position_of(Handle(handle));
    });
  }
  keep_near(
      [x = axis(0), y = axis(1), z = call.plan.schema.dimensions == 3 ? axis(2) : nullptr](std::uint32_t handle, Vec) {
        return Vec{x[handle], y[handle], z != nullptr ? z[handle] : 0};
      });
}

bool PairBatch::reads_offsets(const PairProgram& program) {
  const auto is_geometry = [](const PairInput& input) {
    return std::holds_alternative<pair_input::Offset>(input) || std::holds_alternative<pair_input::Distance>(input) ||
           std::holds_alternative<pair_input::SquaredDistance>(input);
  };
  return std::ranges::any_of(program.inputs, is_geometry);
}

bool PairBatch::needs_measuring(const PairProgram& program) {
  return reads_offsets(program) ||
         std::ranges::count(program.aggregates, Combine::list, &PairProgram::Aggregate::how) > 0;
}

void PairBatch::read_others(const ScanCall& call, PublishedId column, double* out) const {
  const std::size_t pairs = count();
  if (call.has_walls()) {
    const double* const values = call.sources.perception->published[column].data();
    for (std::size_t pair = 0; pair < pairs; ++pair)
      out[pair] = is_of_wall(Handle(handles_[pair])) ? 0 : values[handles_[pair]];
    return;
  }
  if (call.cells == nullptr)
    return gather(call.sources.perception->published[column].data(), handles_.data(), pairs, out);
  const ColumnId own = *call.plan.published[column].copy_of;
  if (own == column::id) {
    for (std::size_t pair = 0; pair < pairs; ++pair)
      out[pair] = first_cell_id + static_cast<double>(static_cast<std::int32_t>(handles_[pair] - first_cell_handle));
  } else if (call.cells->is_computed(own)) {
    for (std::size_t pair = 0; pair < pairs; ++pair)
      out[pair] = call.cells->at(own, Slot(handles_[pair] - first_cell_handle));
  } else {
    const Operand values = call.cells->read(own);
    for (std::size_t pair = 0; pair < pairs; ++pair) out[pair] = values[handles_[pair] - first_cell_handle];
  }
}

// Each span may write past its end, where the next one writes after it.
void PairBatch::spread(Operand of_rows, double* out) const {
  std::uint32_t begin = 0;
  for (const auto [row, end] : spans()) {
    const double value = of_rows[row];
    for (std::uint32_t pair = std::exchange(begin, end); pair < end; pair += 8) std::fill_n(out + pair, 8, value);
  }
}

Operand PairBatch::input(const ScanCall& call, const PairInput& source, double* room) {
  const Operand filled{room, chunk};
  return match(
      source,
      [&](pair_input::Offset offset) {
        return Operand{&geometry_[offset.axis * stride], chunk};
      },
      [&](pair_input::SquaredDistance) {
        return Operand{&geometry_[3 * stride], chunk};
      },
      [&](pair_input::Distance) {
        std::transform(squared_distances(), squared_distances() + count(), room,
                       [](double squared) { return std::sqrt(squared); });
        return filled;
      },
      [&](pair_input::OtherHandle) {
        std::copy_n(handles_.data(), count(), room);
        return filled;
      },
      [&](pair_input::Published from) {
        read_others(call, from.column, room);
        return filled;
      },
      [&](pair_input::Argument from) {
        if (call.args[from.index].is_uniform()) return call.args[from.index];
        spread(call.args[from.index], room);
        return filled;
      });
}

void PairBatch::run(const ScanCall& call, const PairProgram& program, Machine& machine, Services& services) {
  inputs_.resize(program.inputs.size() * stride);
  for (std::size_t index = 0; index < program.inputs.size(); ++index)
    machine.bind(program.routine.program.inputs[index], input(call, program.inputs[index], &inputs_[index * stride]));
  machine.run(count(), services);
}

}  // namespace covey::detail
