# Looks for every library before any is needed, so that one message names all that are missing and how to get them.
set(missing_debian "")
set(missing_conda "")

function(covey_need search name debian conda)
  cmake_language(CALL ${search} found "${name}" PATH_SUFFIXES cairo NO_CACHE)
  if(NOT found)
    set(missing_debian "${missing_debian} ${debian}" PARENT_SCOPE)
    set(missing_conda "${missing_conda} ${conda}" PARENT_SCOPE)
  endif()
endfunction()

if(DEFINED ENV{CONDA_PREFIX})
  list(APPEND CMAKE_PREFIX_PATH "$ENV{CONDA_PREFIX}")
endif()

covey_need(find_path fmt/format.h libfmt-dev fmt)
covey_need(find_path fast_float/fast_float.h libfast-float-dev fast_float)
covey_need(find_path hwy/highway.h libhwy-dev libhwy)
covey_need(find_path oneapi/tbb.h libtbb-dev tbb-devel)
covey_need(find_path toml++/toml.h libtomlplusplus-dev tomlplusplus)
covey_need(find_path xxhash.h libxxhash-dev xxhash)
covey_need(find_path zlib.h zlib1g-dev zlib)
if(COVEY_PROGRAM OR COVEY_TESTS)
  covey_need(find_path boost/beast.hpp libboost-dev libboost-headers)
  covey_need(find_path CLI/App.hpp libcli11-dev cli11)
  covey_need(find_path cairo.h libcairo2-dev "cairo expat")
  covey_need(find_path nlohmann/json.hpp nlohmann-json3-dev nlohmann_json)
  covey_need(find_program npm npm nodejs)
  covey_need(find_program pkg-config pkg-config pkg-config)
endif()
if(COVEY_TESTS)
  covey_need(find_path gtest/gtest.h libgtest-dev gtest)
  covey_need(find_path gmock/gmock.h libgmock-dev gmock)
  covey_need(find_path mpfr.h libmpfr-dev mpfr)
  covey_need(find_path rapidcheck.h librapidcheck-dev rapidcheck)
endif()

if(missing_debian)
  message(FATAL_ERROR "covey needs packages that are not installed. On Debian or Ubuntu run\n"
                      "  sudo apt-get install${missing_debian}\n"
                      "or in a conda environment\n"
                      "  conda install -c conda-forge${missing_conda}\n")
endif()
