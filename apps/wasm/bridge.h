#pragma once

#include <emscripten/val.h>

#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "covey/scenario.h"

// Values and errors between C++ and JavaScript. The other side is viewer/src/engine/module.ts.
namespace covey::wasm {

using Js = emscripten::val;

/// Bytes that are not UTF-8 become U+FFFD.
inline Js js_text(std::string_view text) { return Js(std::string(text)); }
/// Copies, since a view would not outlast the next growth of the memory.
template <class Number>
Js js_array(std::span<const Number> numbers) {
  return Js(emscripten::typed_memory_view(numbers.size(), numbers.data())).template call<Js>("slice");
}
Js js_bytes(std::string_view bytes);
/// From a string, as UTF-8, or from a `Uint8Array`.
inline std::string text_from(const Js& value) { return value.as<std::string>(); }
inline std::vector<Js> items_of(const Js& list) { return emscripten::vecFromJSArray<Js>(list); }

/// A list of pairs of a key and a value.
std::vector<Override> overrides_from(const Js& pairs);
Js js_overrides(const std::vector<Override>& overrides);
/// A seed travels as text, since JavaScript's numbers cannot hold all of them. Throws `InputError`.
std::optional<std::uint64_t> seed_from(const Js& digits);
/// Nothing for `undefined`. Throws `InputError`, with the `name`, unless it is a whole number from 0 to `most`.
std::optional<std::int64_t> whole_from(const Js& number, std::string_view name, std::int64_t most);

/// `{ failure }`, with what the exception that is being handled says.
Js failure_outcome();

/// The calls that JavaScript has made, the present one included.
inline std::uint64_t calls_so_far = 0;

/// Every function that JavaScript calls is wrapped in this, and gives `{ value }` or `{ failure }`: an exception that
/// left the module would not put its stack pointer back.
template <auto Function>
struct Guarded;

template <class Result, class... Arguments, Result (*Function)(Arguments...)>
struct Guarded<Function> {
  static Js call(Arguments... arguments) {
    ++calls_so_far;
    try {
      Js outcome = Js::object();
      if constexpr (std::is_void_v<Result>) {
        Function(std::forward<Arguments>(arguments)...);
      } else {
        outcome.set("value", Js(Function(std::forward<Arguments>(arguments)...)));
      }
      return outcome;
    } catch (const std::exception&) {
      return failure_outcome();
    }
  }
};

template <auto Function>
inline constexpr auto guarded = &Guarded<Function>::call;

}  // namespace covey::wasm
