#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace covey::detail {

enum class Simd : std::uint8_t { scalar, sse4, avx2, avx512, neon, wasm };

/// Whether loops are turned into machine code, where the host can do so. See `host::generate`.
constexpr bool generates_code(Simd simd) { return simd == Simd::avx2 || simd == Simd::avx512 || simd == Simd::wasm; }

/// What this machine can run, best first.
std::vector<Simd> supported_simd();
std::string_view name_of(Simd simd);
/// Takes `best` too. Throws `InputError`.
Simd simd_named(std::string_view name);

}  // namespace covey::detail
