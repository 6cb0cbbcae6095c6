#pragma once

// Included first by each file that Highway compiles once for each instruction set. Every simulation picks its own set,
// so Highway's process-wide dispatch is not used.

#include <hwy/detect_compiler_arch.h>

#include "base/simd.h"

#if HWY_ARCH_WASM
// A WebAssembly module cannot choose: it does not load where its instructions are missing.
#define HWY_COMPILE_ONLY_STATIC
#define COVEY_VERSION_FOR(simd, function) (static_cast<void>(simd), HWY_STATIC_DISPATCH(function))
#else

#define HWY_COMPILE_ALL_ATTAINABLE
#if HWY_ARCH_X86
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_EMU128 | HWY_SSE4 | HWY_AVX2 | HWY_AVX3))
#define COVEY_CHOOSE_NEON(function) nullptr
#else
// Every aarch64 processor has plain NEON, so that is the one to use. Were Highway able to ask what else the processor
// has, it would compile for NEON with AES, which some lack and which g++ cannot inline into other code.
#define TOOLCHAIN_MISS_SYS_AUXV_H
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_EMU128 | HWY_BASELINE_NEON))
#define COVEY_CHOOSE_NEON(function) &HWY_STATIC_DISPATCH(function)
#endif

namespace covey::detail {

/// Highway gives `nullptr` for a set that this build lacks.
template <class Function, class... Others>
Function choose_version(Simd simd, Function fallback, Others... others) {
  const Function versions[] = {fallback, others...};  // NOLINT(modernize-avoid-c-arrays)
  const Function chosen = versions[static_cast<int>(simd)];
  return chosen != nullptr ? chosen : fallback;
}

}  // namespace covey::detail

#define COVEY_VERSION_FOR(simd, function)                                                                   \
  choose_version(simd, HWY_CHOOSE_FALLBACK(function), HWY_CHOOSE_SSE4(function), HWY_CHOOSE_AVX2(function), \
                 HWY_CHOOSE_AVX3(function), COVEY_CHOOSE_NEON(function))

#endif
