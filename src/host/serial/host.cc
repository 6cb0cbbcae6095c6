// The host's services where there is one thread and no operating system, as in a web page.
#include "base/host.h"

#include "covey/error.h"

namespace covey::detail::host {

int usable_processors() { return 1; }

ThreadPool start_threads(int /*threads*/) {
  return [](std::size_t tasks, const std::function<void(std::size_t, int)>& work) {
    for (std::size_t task = 0; task < tasks; ++task) work(task, 0);
  };
}

double microseconds() { return 0; }

bool has_memory_for(std::size_t /*bytes*/) { return true; }

void prefer_huge_pages(void* /*start*/, std::size_t /*bytes*/) {}

// The WebAssembly build has its own of these, in apps/wasm.
#ifndef __EMSCRIPTEN__
Raster decode_png(std::string_view /*bytes*/, RasterShape /*wanted*/) {
  throw InputError("this build of covey reads no PNG. Save the map as CSV.");
}

MachineCode generate(std::span<const LaneCode> /*loops*/) { return {}; }
#endif

}  // namespace covey::detail::host
