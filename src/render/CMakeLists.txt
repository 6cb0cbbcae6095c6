find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

# What there is to show, in a form that suits both the page and the painter.
add_library(covey_scene STATIC cell_layer.cc display_frame.cc event_history.cc link_layer.cc look.cc page_data.cc
                               playback.cc scene.cc series.cc shading.cc style.cc)
target_link_libraries(covey_scene PUBLIC covey_internal nlohmann_json::nlohmann_json)

# The viewer's page and replays. The Python package uses it, so it must not need Cairo.
set(viewer "${PROJECT_SOURCE_DIR}/viewer")
set(bundle "${CMAKE_CURRENT_BINARY_DIR}/page/page.js" "${CMAKE_CURRENT_BINARY_DIR}/page/page.css")
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS "${viewer}/src/*")
add_custom_command(
  OUTPUT ${bundle}
  COMMAND "${viewer}/npm-run" build -- --emptyOutDir --outDir "${CMAKE_CURRENT_BINARY_DIR}/page"
  DEPENDS ${page_sources} "${viewer}/package-lock.json" "${viewer}/vite.config.ts"
  COMMENT "Bundling the viewer's page"
  VERBATIM)
add_library(covey_replay STATIC EXCLUDE_FROM_ALL page.cc replay.cc studio_page.cc)
covey_embed(covey_replay page_bundle ${bundle})
# The studio needs a compiler of its own, so it is built in only where `make studio` has left it.
file(GLOB studio CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/dist/covey-studio.html")
covey_embed(covey_replay studio_file ${studio})
target_link_libraries(covey_replay PUBLIC covey_scene PRIVATE ZLIB::ZLIB)

pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo)
add_library(covey_render STATIC canvas.cc caption.cc cell_painter.cc colour_histogram.cc film.cc link_painter.cc
                                painter.cc process.cc scenery.cc)
target_link_libraries(covey_render PUBLIC covey_scene PRIVATE PkgConfig::cairo)
