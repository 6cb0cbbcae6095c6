#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/lane_code.h"
#include "base/raster.h"

// All that the core asks of an operating system. A program links one implementation: the library `covey` has that of
// src/host, and `covey_core` has that of src/host/serial, which needs no system.
namespace covey::detail::host {

/// The processors that this process may use; at least 1.
int usable_processors();

/// Calls `work(task, worker)` for each task below `tasks`, in any order, and returns when all are done. No two calls
/// under way have the same `worker`.
using ThreadPool = std::function<void(std::size_t tasks, const std::function<void(std::size_t, int)>& work)>;
/// A pool whose workers are numbered below `threads`.
ThreadPool start_threads(int threads);

/// A steady clock, for judging whether work is worth sharing among threads. No result may depend on it.
double microseconds();

/// Whether the process can fill so many more bytes. That an allocation succeeds does not show it.
bool has_memory_for(std::size_t bytes);

/// A hint for a large array that starts on a page.
void prefer_huge_pages(void* start, std::size_t bytes);

/// The grey level of each pixel, if the picture has the wanted shape. Throws `InputError`.
Raster decode_png(std::string_view bytes, RasterShape wanted);

struct MachineCode {
  /// False if it gave up, and left its results unfinished.
  using Function = bool (*)(const LaneArguments*);

  std::vector<Function> functions;
  std::shared_ptr<void> memory;
};

/// A function for each loop, which needs AVX2 or WebAssembly. None at all where the host cannot generate code, or may
/// not run it.
MachineCode generate(std::span<const LaneCode> loops);

}  // namespace covey::detail::host
