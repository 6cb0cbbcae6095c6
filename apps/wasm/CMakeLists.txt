# The engine as WebAssembly, for the studio and the JavaScript library. It is a project of its own, since it has another
# compiler and links no library. scripts/studio builds it.
cmake_minimum_required(VERSION 3.25)
cmake_path(SET root NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../..")
file(STRINGS "${root}/CMakeLists.txt" version REGEX "^project")
string(REGEX MATCH "[0-9]+\\.[0-9.]+" version "${version}")
project(covey_wasm VERSION ${version} LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD ON)
include("${root}/cmake/embed.cmake")

# The folder of HEADERS also holds others, such as iconv.h, that would hide Emscripten's own.
set(headers "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${headers}")
foreach(name fast_float fmt hwy nlohmann toml++ utf8 utf8.h xxhash.h)
  file(CREATE_LINK "${HEADERS}/${name}" "${headers}/${name}" SYMBOLIC)
endforeach()

function(sources_of variable)
  list(TRANSFORM ARGN PREPEND "${root}")
  file(GLOB found CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# What runs in every step or frame is made fast, and the rest small.
sources_of(fast src/base/*.cc src/formula/*.cc src/space/*.cc src/measure/*.cc src/plan/*.cc src/engine/*.cc)
sources_of(small src/scenario/*.cc src/compiler/*.cc src/api/*.cc src/io/*.cc src/sweep/*.cc src/render/*.cc
           src/plot/*.cc src/host/read_file.cc src/host/load_scenario.cc src/host/serial/host.cc apps/server/*.cc apps/cli/flags.cc
           apps/cli/recording_flags.cc apps/wasm/*.cc)
# These need Cairo, zlib, sockets, other processes or the page that the command holds.
list(FILTER small EXCLUDE REGEX
     "/(canvas|caption|.*painter|film|process|scenery|replay|page|figure|glyphs|thumbnails|http_server|io/file_bytes|studio_page)\\.cc$")

# A fused multiply-add rounds differently, so allowing it would make results depend on the processor.
add_compile_options(-ffp-contract=off -fno-math-errno -msimd128 -fwasm-exceptions -Wall -Wextra
                    -Wno-missing-field-initializers)
# xxHash would otherwise include it inside `extern "C"`, where its templates cannot stand.
add_compile_options("SHELL:-include emscripten.h")
add_compile_definitions(NDEBUG FMT_HEADER_ONLY COVEY_VERSION="${PROJECT_VERSION}")
include_directories("${root}include" "${root}src" "${root}apps")
include_directories(SYSTEM "${headers}")

add_library(fast OBJECT ${fast})
target_compile_options(fast PRIVATE -O2)
add_library(small OBJECT ${small})
target_compile_options(small PRIVATE -Oz)
set_target_properties(fast small PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS fast small)
  file(STRINGS "${source}" is_kernel REGEX "-inl.h")
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  if(NOT is_kernel)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endif()
endforeach()
covey_embed_models(small "${root}")

# Of a template that both hold, the linker keeps the first copy, which must be the fast one.
add_executable(engine $<TARGET_OBJECTS:fast> $<TARGET_OBJECTS:small>)
set_target_properties(engine PROPERTIES LINKER_LANGUAGE CXX)
# The page's content security policy forbids `eval`. The compiler's recursion needs the stack of a native program, which
# stands first in memory so that an overflow traps.
target_link_options(engine PRIVATE -O2 -msimd128 -fwasm-exceptions -lembind -Wno-version-check -sMODULARIZE -sENVIRONMENT=web
                    -sDYNAMIC_EXECUTION=0 -sSTACK_SIZE=8MB -Wl,--stack-first -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH -sMAXIMUM_MEMORY=2GB
                    -sINCOMING_MODULE_JS_API=wasmBinary -sFORCE_FILESYSTEM -sEXPORTED_RUNTIME_METHODS=FS)
