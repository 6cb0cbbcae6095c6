find_library(MPFR_LIBRARY mpfr REQUIRED)
covey_add_tests(base ${MPFR_LIBRARY})

# Two types of one name in different headers would link without a word, and share each other's functions.
file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/*/*.h")
list(FILTER headers EXCLUDE REGEX "-inl.h$|simd_targets.h$")
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
list(JOIN headers "" includes)
file(CONFIGURE OUTPUT generated/all_headers.cc CONTENT "${includes}")
add_library(all_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/generated/all_headers.cc")
target_link_libraries(all_headers PRIVATE covey_scene)
target_include_directories(all_headers SYSTEM PRIVATE ${cairo_INCLUDE_DIRS})
target_compile_options(all_headers PRIVATE -O0)
set_target_properties(all_headers PROPERTIES UNITY_BUILD OFF)
