# The plain simulator does nearly all the work of this suite, so unlike the tests it is worth optimising.
file(GLOB sources CONFIGURE_DEPENDS plain/*.cc)
add_library(plain_simulator STATIC ${sources})
target_compile_options(plain_simulator PRIVATE -O2)
target_link_libraries(plain_simulator PRIVATE covey_internal)

covey_add_tests(reference plain_simulator)
# This one compares every value of every cell.
set_source_files_properties(audit.cc PROPERTIES COMPILE_OPTIONS -O2)

# For the tests of the WebAssembly build.
if(COVEY_PROGRAM)
  add_executable(print_random_scenarios printer/print_random_scenarios.cc classic.cc generator.cc grammar.cc ground.cc
                                        lists.cc network.cc)
  target_include_directories(print_random_scenarios PRIVATE .)
  target_compile_options(print_random_scenarios PRIVATE -O0)
  target_link_libraries(print_random_scenarios PRIVATE covey_internal)
endif()

# A smaller slice, since the kernels are many times slower under a sanitizer. Brute force takes longest over the
# senses of `visual-flock` and `voronoi-flock`, which the pinned hashes and the random scenarios reach too.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  set_tests_properties(reference PROPERTIES ENVIRONMENT
    "COVEY_SCENARIOS=15;COVEY_RICH_SCENARIOS=2;GTEST_FILTER=Hashes.*:RareCases.*:Random*.RunAs*:EachBundled.RunsAs*:*ShareTheWork/pulser:*ShareTheWork/wolf_sheep:*ShareTheWork/vicsek-*RunsIt/visual_flock:*RunsIt/voronoi_flock")
elseif(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  # The large random scenarios and `virus-network` would add two minutes. The 40,000 agents and the random scenarios with
  # links stand for them.
  set_tests_properties(reference PROPERTIES ENVIRONMENT
    "COVEY_SCENARIOS=13;COVEY_RICH_SCENARIOS=3;GTEST_FILTER=Random*:Forty*:*ShareTheWork*-*LargeEnough*:*/virus_network")
endif()
