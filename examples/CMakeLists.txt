# A project of its own, as yours would be: cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=<where covey is>
cmake_minimum_required(VERSION 3.25)
project(covey_examples LANGUAGES CXX)

if(NOT TARGET covey::covey)
  find_package(covey 0.2 REQUIRED)
endif()

add_executable(pond_classes pond_classes/main.cc pond_classes/pond.cc pond_classes/animals.cc)
target_link_libraries(pond_classes PRIVATE covey::covey)

add_executable(host_loop host_loop.cc)
target_link_libraries(host_loop PRIVATE covey::covey)

add_executable(noise_experiment noise_experiment.cc)
target_link_libraries(noise_experiment PRIVATE covey::covey)
