# The core, cross-compiled for aarch64 by `make arm`. It is a project of its own so that it needs no arm64 library:
# the core's libraries are all used as headers, which Debian's cross compiler finds in /usr/include.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
project(covey_arm LANGUAGES CXX)

cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")
include("${root}/cmake/embed.cmake")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
include_directories("${root}/include" "${root}/src")
add_compile_definitions(FMT_HEADER_ONLY COVEY_VERSION="test")
add_compile_options(-ffp-contract=off -fno-math-errno -Wno-psabi)

add_executable(neon_hashes neon_hashes.cc "${root}/src/host/serial/host.cc")
target_link_options(neon_hashes PRIVATE -static)

# add_folders(<option> <folder>...) compiles each folder of src/ as one file, with that optimisation. Its kernels, which
# hold all the NEON code, are compiled apart and optimised as in a release.
function(add_folders optimisation)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS "${root}/src/${folder}/*.cc")
    add_library(${folder} OBJECT ${sources})
    set_target_properties(${folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_compile_options(${folder} PRIVATE ${optimisation})
    target_include_directories(${folder} PRIVATE "${PROJECT_BINARY_DIR}/generated")
    target_link_libraries(neon_hashes PRIVATE ${folder})
    foreach(source IN LISTS sources)
      file(STRINGS "${source}" is_kernel REGEX "-inl.h")
      if(is_kernel)
        set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS -O2)
      endif()
    endforeach()
  endforeach()
endfunction()

# Optimising repays its time only where the steps are run.
add_folders(-O1 base space engine)
add_folders(-O0 formula measure plan scenario compiler api)

covey_embed_models(neon_hashes "${root}")
