# All of the viewer's server but its sockets, so that tests and the fuzzer can call it.
add_library(covey_site STATIC brush.cc commands.cc frame_share.cc gallery.cc guard.cc histogram.cc journal.cc
                              json_schema.cc live_site.cc recording_site.cc reports.cc request_queue.cc
                              request_target.cc session.cc session_thread.cc site.cc thumbnails.cc vocabulary.cc)
target_include_directories(covey_site PUBLIC ..)
target_link_libraries(covey_site PUBLIC covey_render)

find_path(BEAST_INCLUDE boost/beast.hpp REQUIRED)
add_library(covey_server STATIC http_server.cc)
target_include_directories(covey_server SYSTEM PRIVATE ${BEAST_INCLUDE})
# Asio's coroutines are not used, and those of Boost 1.74 do not compile with g++ 12.
target_compile_definitions(covey_server PRIVATE BOOST_ASIO_DISABLE_CO_AWAIT)
target_link_libraries(covey_server PUBLIC covey_site)
# It takes twice as long to compile when optimised. Files that use JSON must not be given this option: the linker may
# keep their slow copies of its templates for the whole program.
set_source_files_properties(http_server.cc PROPERTIES COMPILE_OPTIONS -O0)
