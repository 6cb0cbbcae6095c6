#include "wasm/bridge.h"

#include <fmt/format.h>

#include <cmath>
#include <new>

#include "cli/flags.h"

namespace covey::wasm {

Js js_bytes(std::string_view bytes) {
  return js_array(std::span(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()));
}

std::vector<Override> overrides_from(const Js& pairs) {
  std::vector<Override> overrides;
  for (const Js& pair : items_of(pairs)) overrides.push_back({text_from(pair[0]), text_from(pair[1])});
  return overrides;
}

Js js_overrides(const std::vector<Override>& overrides) {
  Js pairs = Js::array();
  for (const auto& [key, value] : overrides) pairs.call<void>("push", Js::array(std::vector{key, value}));
  return pairs;
}

std::optional<std::uint64_t> seed_from(const Js& digits) {
  if (digits.isUndefined()) return {};
  try {
    return cli::parse_whole(text_from(digits), 0, std::numeric_limits<std::uint64_t>::max());
  } catch (const InputError& error) {
    throw InputError("the seed " + error.cause());
  }
}

std::optional<std::int64_t> whole_from(const Js& number, std::string_view name, std::int64_t most) {
  if (number.isUndefined()) return {};
  const double value = number.isNumber() ? number.as<double>() : NAN;
  if (!(value >= 0 && value <= static_cast<double>(most) && value == std::floor(value)))
    throw InputError(fmt::format("{} must be a whole number from 0 to {}", name, most));
  return static_cast<std::int64_t>(value);
}

Js failure_outcome() {
  Js failure = Js::object();
  const auto describe = [&](const char* kind, const std::string& message) {
    failure.set("kind", kind);
    failure.set("message", message);
  };
  try {
    throw;
  } catch (const InputError& error) {
    describe("input", error.what());
    failure.set("line", error.location().line);
    failure.set("column", error.location().column);
  } catch (const std::bad_alloc&) {
    describe("run", "There is not enough memory for this run.");
  } catch (const std::length_error&) {
    describe("run", "There is not enough memory for this run.");
  } catch (const std::exception& error) {
    describe("run", error.what());
  }
  Js outcome = Js::object();
  outcome.set("failure", failure);
  return outcome;
}

}  // namespace covey::wasm
