# The core, cross-compiled for aarch64 by `make arm`. It is a project of its own so that it needs no arm64 library:
# the core's libraries are all used as headers, which Debian's cross compiler finds in /usr/include.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
project(covey_arm LANGUAGES CXX)

cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")
include("${root}/cmake/embed.cmake")

file(GLOB sources CONFIGURE_DEPENDS "${root}/src/*/*.cc")
list(FILTER sources INCLUDE REGEX "/(base|formula|space|measure|plan|engine|scenario|compiler|api)/[^/]*$")
add_executable(neon_hashes neon_hashes.cc ${sources} "${root}/src/host/serial/host.cc")
set_target_properties(neon_hashes PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(neon_hashes PRIVATE "${root}/include" "${root}/src")
target_compile_definitions(neon_hashes PRIVATE FMT_HEADER_ONLY COVEY_VERSION="test")
target_compile_options(neon_hashes PRIVATE -ffp-contract=off -fno-math-errno -Wno-psabi)
target_link_options(neon_hashes PRIVATE -static)

# The kernels, which hold all the NEON code, are optimised as in a release. The rest gets less, to build sooner.
foreach(source IN LISTS sources)
  file(STRINGS "${source}" is_kernel REGEX "-inl.h")
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  if(is_kernel)
    set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS -O2)
  else()
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endif()
endforeach()

file(GLOB scenarios CONFIGURE_DEPENDS "${root}/scenarios/*.toml")
covey_embed(neon_hashes bundled_scenarios ${scenarios})
file(GLOB_RECURSE maps CONFIGURE_DEPENDS "${root}/scenarios/*.csv" "${root}/scenarios/*.asc")
covey_embed(neon_hashes bundled_maps ${maps} RELATIVE_TO "${root}/scenarios")
covey_embed(neon_hashes steering_file "${root}/src/compiler/steering.toml")
