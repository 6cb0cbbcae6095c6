# What scripts/wheel builds with. conda-forge's libraries, unlike Debian's, run on an old glibc.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11 # The wheel is for this version alone.
  - gxx_impl_linux-64=12
  - sysroot_linux-64=2.28
  - tbb-devel=2021.7 # Later builds need a newer libstdc++ than systems with glibc 2.28 have.
  - pkg-config
  - cairo
  - expat # Without this and the next, pkg-config cannot find Cairo.
  - freetype
  - cli11
  - fast_float
  - fmt
  - libboost-headers
  - libhwy
  - libpng
  - nlohmann_json
  - tomlplusplus
  - utfcpp
  - xbyak
  - xxhash
  - zlib
