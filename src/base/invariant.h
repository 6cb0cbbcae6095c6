#pragma once

#include <stdexcept>
#include <string>

namespace covey::detail {

/// The sanitizer builds define the macro. Other builds compile the checks, and never run them.
#ifdef COVEY_CHECK_INVARIANTS
inline constexpr bool checks_invariants = true;
#else
inline constexpr bool checks_invariants = false;
#endif

/// A fault in covey itself. It is no `covey::Error`, so that nothing takes it for a user's mistake.
class BrokenInvariant : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// Tests in every build. It is for the `verify` functions, whose callers ask `checks_invariants`.
inline void ensure(bool holds, const char* rule) {
  if (!holds) throw BrokenInvariant(std::string("broken invariant: ") + rule);
}

/// Tests in the sanitizer builds only.
inline void invariant(bool holds, const char* rule) {
  if constexpr (checks_invariants) ensure(holds, rule);
}

}  // namespace covey::detail
