# covey_add_fuzzer(<name> [<library>...]) makes fuzz_<name> of <name>.cc, with the inputs in seeds/<name>.
#
# With COVEY_FUZZ it is a libFuzzer program. Otherwise it is a test that replays the seeds, which include every input
# that once found a fault.
function(covey_add_fuzzer name)
  add_executable(fuzz_${name} ${name}.cc)
  target_link_libraries(fuzz_${name} PRIVATE covey_internal ${ARGN})
  if(COVEY_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_compile_options(fuzz_${name} PRIVATE -O0)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_replay)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} "${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}")
  endif()
endfunction()

if(NOT COVEY_FUZZ)
  add_library(fuzz_replay OBJECT replay.cc)
  target_compile_options(fuzz_replay PRIVATE -O0)
endif()

covey_add_fuzzer(csv)
covey_add_fuzzer(map)
covey_add_fuzzer(edge_list)
covey_add_fuzzer(formula)
covey_add_fuzzer(scenario)
covey_add_fuzzer(checkpoint)
covey_add_fuzzer(viewer covey_site)
