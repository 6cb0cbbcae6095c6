# The compiler and the headers of the WebAssembly build. Debian's Emscripten is too old, and so is its Highway, which
# has no doubles there.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
  - fast_float
  - fmt
  - libhwy>=1.4
  - nlohmann_json
  - tomlplusplus
  - utfcpp
  - xxhash
