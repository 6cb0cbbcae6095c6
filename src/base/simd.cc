// clang-format off
#include "base/simd_targets.h"
// clang-format on

#include <hwy/detect_targets.h>

#include <array>
#include <string>

#include "base/text.h"
#include "covey/error.h"

namespace covey::detail {

std::vector<Simd> supported_simd() {
  std::vector<Simd> supported;
  // Highway would say too, but merely loading its library (1.0.3) takes milliseconds, spent timing a clock.
#if HWY_ARCH_X86
  const bool sse4 =
      __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("aes");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  if (avx512 && (HWY_TARGETS & HWY_AVX3) != 0) supported.push_back(Simd::avx512);
  if (avx2 && (HWY_TARGETS & HWY_AVX2) != 0) supported.push_back(Simd::avx2);
  if (sse4 && (HWY_TARGETS & HWY_SSE4) != 0) supported.push_back(Simd::sse4);
#else
  if ((HWY_STATIC_TARGET & HWY_BASELINE_NEON) != 0) supported.push_back(Simd::neon);
#endif
  supported.push_back(HWY_STATIC_TARGET == HWY_WASM ? Simd::wasm : Simd::scalar);
  return supported;
}

std::string_view name_of(Simd simd) {
  constexpr std::array<std::string_view, 6> names = {"scalar", "sse4", "avx2", "avx512", "neon", "wasm"};
  return names[static_cast<int>(simd)];
}

Simd simd_named(std::string_view name) {
  std::string choices = "best";
  for (const Simd simd : supported_simd()) {
    if (name == "best" || name == name_of(simd)) return simd;
    choices += ", " + std::string(name_of(simd));
  }
  throw InputError("this machine has no instruction set '" + std::string(name) + "'. Choose from: " + choices + ".");
}

}  // namespace covey::detail
