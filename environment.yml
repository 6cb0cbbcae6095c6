# Everything for `make build` and `make test`, for people without root or without Debian. `make` uses it by itself.
name: covey
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - pkg-config
  - nodejs
  - python>=3.11,<3.14
  - pip
  - cairo
  - expat # Without it pkg-config cannot find Cairo.
  - cli11
  - fast_float
  - fmt
  - libboost-headers
  - libhwy
  - libpng
  - nlohmann_json
  - tbb-devel
  - tomlplusplus
  - utfcpp
  - xbyak
  - xxhash
  - zlib
  - gtest
  - gmock
  - mpfr
  - rapidcheck
  - ffmpeg
