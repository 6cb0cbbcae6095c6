# covey_embed(<target> <function> <file>... [RELATIVE_TO <folder>])
#
# Builds files into a target. The header <embedded/<function>.h> declares covey::detail::<function>(), which lists each
# file's name, or its path from the folder, and its bytes. The files may be outputs of other build steps.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(covey_embed target function)
    cmake_parse_arguments(embed "" RELATIVE_TO "" ${ARGN})
    set(files ${embed_UNPARSED_ARGUMENTS})
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/generated")
    file(CONFIGURE OUTPUT "${folder}/embedded/${function}.h" CONTENT [[
#pragma once
#include <span>
#include <string_view>
#include <utility>
namespace covey::detail {
std::span<const std::pair<std::string_view, std::string_view>> ${function}();
}
]])
    add_custom_command(
      OUTPUT "${folder}/${function}.cc"
      COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${function}" "-DOUTPUT=${folder}/${function}.cc" "-DFILES=${files}"
              "-DRELATIVE_TO=${embed_RELATIVE_TO}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS ${files} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      COMMENT "Embedding ${function}"
      VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${function}.cc")
    target_include_directories(${target} PRIVATE "${folder}")
  endfunction()

  # What the core needs built in: the bundled scenarios with their maps, and the steering rules.
  function(covey_embed_models target root)
    file(GLOB scenarios CONFIGURE_DEPENDS "${root}/scenarios/*.toml")
    covey_embed(${target} bundled_scenarios ${scenarios})
    file(GLOB_RECURSE maps CONFIGURE_DEPENDS "${root}/scenarios/*")
    list(FILTER maps INCLUDE REGEX "\\.(csv|png|asc)$")
    covey_embed(${target} bundled_maps ${maps} RELATIVE_TO "${root}/scenarios")
    covey_embed(${target} steering_file "${root}/src/compiler/steering.toml")
  endfunction()
  return()
endif()

set(entries "")
list(LENGTH FILES count)
foreach(path IN LISTS FILES)
  get_filename_component(name "${path}" NAME)
  if(RELATIVE_TO)
    file(RELATIVE_PATH name "${RELATIVE_TO}" "${path}")
  endif()
  file(SIZE "${path}" size)
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND entries "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include <embedded/${FUNCTION}.h>
#include <array>
std::span<const std::pair<std::string_view, std::string_view>> covey::detail::${FUNCTION}() {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, ${count}> files = {{
${entries}  }};
  return files;
}
")
