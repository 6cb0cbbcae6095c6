cmake_minimum_required(VERSION 3.25)
project(every_name LANGUAGES CXX)

find_package(covey 0.1 REQUIRED)
add_executable(every_name every_name.cc)
target_link_libraries(every_name PRIVATE covey::covey)
