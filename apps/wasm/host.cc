// What the engine asks of its host, beyond src/host/serial, where there is neither libpng nor zlib.
#include "base/host.h"

#include <emscripten/bind.h>

#include <fstream>
#include <memory>

#include "io/file_bytes.h"
#include "wasm/bridge.h"

namespace covey::detail {

/// viewer/src/engine/png.ts does the decoding.
Raster host::decode_png(std::string_view bytes, RasterShape wanted) {
  using wasm::Js;
  const Js picture = Js::module_property("decodePng")(wasm::js_bytes(bytes), wanted.columns, wanted.rows);
  if (picture.isString()) throw InputError(wasm::text_from(picture));
  Raster raster{{picture["width"].as<std::size_t>(), picture["height"].as<std::size_t>()}};
  const auto parts = emscripten::convertJSArrayToNumberVector<std::uint16_t>(picture["rgba"]);
  raster.values.reserve(parts.size() / 4);
  for (std::size_t at = 0; at < parts.size(); at += 4)
    raster.values.push_back(grey_level(parts[at], parts[at + 1], parts[at + 2], parts[at + 3]));
  return raster;
}

/// The files are those that the page has put in Emscripten's memory, unpacked already.
NextBlock open_bytes(const std::string& path) {
  const auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
  if (!*file) throw InputError("cannot be read");
  return [file] {
    std::string bytes(std::size_t{1} << 16U, '\0');
    bytes.resize(static_cast<std::size_t>(file->read(bytes.data(), std::ssize(bytes)).gcount()));
    return bytes;
  };
}

}  // namespace covey::detail
