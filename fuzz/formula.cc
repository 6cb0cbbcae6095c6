// One formula, in a 2D or a 3D world by its first byte. It stands as a `let`, which may have any type, and is shown by
// a `say` and used in a condition.
#include "exercise.h"

namespace {

constexpr std::string_view setting = R"toml(
world.size = 10
parameters = { p = 2, q = "p / 3", t = [[1, 2, 3, 4], [5, 6, 7, 8]] }
measures.m = "mean(bird, speed)"
functions."f(x, y)" = "x + y * uniform(0, 1)"
functions."g(xs)" = "[x * uniform(0, 1) for x in xs]"
links.l = { between = "bird", directed = true, vars.weight = 1 }
[species.hawk]
count = 2
[species.bird]
count = 11
start = { speed = 1, size = 0.5 }
vars = { n = "id", v = "heading", b = "id > 3", a = "self", w = "[id + i for i in range(4)]", r = "[self, nobody]" }
states = { calm = {}, wild = { group = "upset" } }
sense.s = { radius = 4 }
sense.k = { of = "all", nearest = 3, view_degrees = 200 }
sense.o = { link = "l" }
sense.e = { visible = true }
sense.u = { of = ["hawk", "walls"] }
when = [{ say = "{it}" }, { if = "it == it", set = { n = "n + 1" }, link = { by = "l", to = "k" } }]
let.it = ''')toml";

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const std::string shape =
      data[0] % 2 == 0 ? "world.shape = 'rectangle'\nworld.edges = 'wrap'" : "world.shape = 'sphere'";
  try {
    covey::fuzz::exercise(covey::Scenario::from_text(shape + std::string(setting) +
                                                     std::string(covey::fuzz::text_of(data + 1, size - 1)) + "'''"));
  } catch (const covey::Error&) {
  }
  return 0;
}
