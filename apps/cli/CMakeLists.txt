find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(covey_cli ${sources})
set_target_properties(covey_cli PROPERTIES OUTPUT_NAME covey RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(covey_cli PRIVATE ..)
target_link_libraries(covey_cli PRIVATE covey_view covey_server CLI11::CLI11)
# It runs once, and takes three times as long to compile when optimised.
set_source_files_properties(parse.cc PROPERTIES COMPILE_OPTIONS -O0)
