# Not a GoogleTest program, since that would bring in threads.
add_executable(core_alone core_alone.cc)
target_link_libraries(core_alone PRIVATE covey_core)
file(STRINGS "${PROJECT_SOURCE_DIR}/tests/reference/hashes.txt" pinned REGEX " (pond|boids|starlings)$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/reference/hashes.txt")
add_test(NAME core_alone COMMAND core_alone ${pinned})

# `make arm` builds it for aarch64. Here it is only made known to editors and clang-tidy.
add_executable(neon_hashes EXCLUDE_FROM_ALL arm/neon_hashes.cc)
target_link_libraries(neon_hashes PRIVATE covey_core)
