find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_path(FAST_FLOAT_INCLUDE fast_float/fast_float.h REQUIRED)
find_path(XXHASH_INCLUDE xxhash.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS
     base/*.cc formula/*.cc space/*.cc scenario/*.cc model/*.cc engine/*.cc api/*.cc measure/*.cc io/*.cc sweep/*.cc)
add_library(covey STATIC ${sources})
add_library(covey::covey ALIAS covey)
target_compile_features(covey PUBLIC cxx_std_20)
target_compile_definitions(covey PRIVATE COVEY_VERSION="${PROJECT_VERSION}")
target_include_directories(covey PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
                           PRIVATE .)
target_include_directories(covey SYSTEM PRIVATE ${XXHASH_INCLUDE} ${FAST_FLOAT_INCLUDE})
target_link_libraries(covey PRIVATE hwy::hwy TBB::tbb tomlplusplus::tomlplusplus fmt::fmt ZLIB::ZLIB Threads::Threads)

set_target_properties(covey PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  file(STRINGS "${source}" is_kernel REGEX "-inl.h")
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  if(NOT is_kernel)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  elseif(CMAKE_CXX_FLAGS MATCHES "-fsanitize=.*address" AND CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    # With these checks in them, the unrolled kernels take many minutes to compile. ASan still sees each access.
    set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS
      "-O2;-fno-sanitize-address-use-after-scope;-fno-sanitize=null,alignment,pointer-overflow,object-size,vptr,nonnull-attribute,bool,enum;-fno-sanitize=fuzzer-no-link")
  endif()
endforeach()

file(GLOB scenarios CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/scenarios/*.toml")
covey_embed(covey bundled_scenarios ${scenarios})
covey_embed(covey steering_file "${CMAKE_CURRENT_SOURCE_DIR}/model/steering.toml")

# For the project's own programs and tests, which may also include headers from this folder.
add_library(covey_internal INTERFACE)
target_include_directories(covey_internal INTERFACE .)
target_link_libraries(covey_internal INTERFACE covey fmt::fmt Threads::Threads)
