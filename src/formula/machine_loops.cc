// How a machine runs its loops.

#include <algorithm>
#include <cmath>
#include <limits>

#include "formula/columns.h"
#include "formula/machine.h"

namespace covey::detail {
namespace {

constexpr double no_result = std::numeric_limits<double>::quiet_NaN(),
                 unbounded = std::numeric_limits<double>::infinity();

/// What a fold gives for no passes.
double start_of(Fold fold) {
  if (fold == Fold::lowest) return unbounded;
  return fold == Fold::highest ? -unbounded : fold == Fold::best ? no_result : 0;
}

}  // namespace

void Machine::collect_pass(const Program::Loop& loop, const Machine& body, std::size_t count, double* room,
                           std::size_t stride) {
  const std::size_t size = loop.how.list_size;
  for (std::size_t output = 0; output < loop.body->outputs.size(); ++output, room += std::max<std::size_t>(size, 1)) {
    const Operand values = body.output(output);
    for (std::size_t row = 0; row < count && size == 0; ++row) room[row * stride] = values[row];
    for (std::size_t row = 0; row < count && size > 0; ++row) {
      if (const double* const list = lists_.find(values[row], size)) {
        std::copy_n(list, size, room + row * stride);
      } else {
        std::fill_n(room + row * stride, size, no_result);
      }
    }
  }
}

/// A NaN, once met, stays.
void Machine::fold_pass(const Program::Loop& loop, const Machine& body, std::size_t pass, std::size_t count,
                        double* room) {
  if (loop.how.fold == Fold::best) {
    const Operand merits = body.output(0);
    double* const best = registers_[loop.results[0]].data;
    for (std::size_t row = 0; row < count; ++row) {
      if (!(merits[row] > room[row]) && !std::isnan(merits[row])) continue;
      room[row] = merits[row];
      best[row] = std::isnan(merits[row]) ? no_result : static_cast<double>(pass);
    }
    return;
  }
  const Op op = loop.how.fold == Fold::sum ? Op::add : loop.how.fold == Fold::lowest ? Op::minimum : Op::maximum;
  for (std::size_t index = 0; index < loop.results.size(); ++index) {
    const std::array operands = {registers_[loop.results[index]], body.output(index)};
    kernels_.run({op, 0, {0, 1, 1}}, operands.data(), count, seed_);
  }
}

void Machine::run_loop(std::size_t index, std::size_t count, Services* services) {
  const Program::Loop& loop = program_.loops[index];
  auto& [body, globals, segment] = loops_[index];
  for (std::size_t input = 0; input < loop.inputs.size(); ++input)
    body->bind(loop.body->inputs[input], registers_[loop.inputs[input]]);
  for (std::size_t slot = 1; slot < globals.size(); ++slot) globals[slot] = registers_[loop.globals[slot - 1]][0];
  const bool collects = loop.how.fold == Fold::collect;
  const std::size_t each_pass = loop.body->outputs.size() * std::max<std::size_t>(loop.how.list_size, 1);
  // An odd stride keeps the rows' lists from all falling on the same cache sets.
  const std::size_t stride = collects ? each_pass * loop.passes | 1U : 1;
  double* const room = collects || loop.how.fold == Fold::best ? lists_.room_in(segment, count * stride) : nullptr;
  if (loop.how.fold == Fold::best) std::fill_n(room, count, -unbounded);
  for (const std::uint32_t result : loop.results) fill_chunks(registers_[result].data, count, start_of(loop.how.fold));
  for (std::size_t pass = 0; pass < loop.passes; ++pass) {
    globals[0] = static_cast<double>(pass);
    // A list may have changed though its address has not.
    body->read_globals(globals, true);
    if (services != nullptr) body->run(count, *services);
    if (collects) {
      collect_pass(loop, *body, count, room + pass * each_pass, stride);
    } else {
      fold_pass(loop, *body, pass, count, room);
    }
  }
  for (std::size_t row = 0; row < count && collects; ++row)
    registers_[loop.results[0]].data[row] = address::of_segment(segment) + static_cast<double>(row * stride);
}

}  // namespace covey::detail
