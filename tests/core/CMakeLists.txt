# Not a GoogleTest program, since that would bring in threads.
add_executable(core_alone core_alone.cc)
target_link_libraries(core_alone PRIVATE covey_core)
file(STRINGS "${PROJECT_SOURCE_DIR}/tests/reference/hashes.txt" pinned REGEX " (pond|boids|starlings)$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/reference/hashes.txt")
add_test(NAME core_alone COMMAND core_alone ${pinned})
