cmake_minimum_required(VERSION 3.22)
project(game CXX)

add_executable(game ../hexes.cpp)
# [snippet find]
find_package(wend 1.0 REQUIRED COMPONENTS grid)
target_link_libraries(game PRIVATE wend::grid)
# [end]

find_package(wend REQUIRED COMPONENTS scene OPTIONAL_COMPONENTS formats scene_router)
if(wend_formats_FOUND OR wend_scene_router_FOUND)
  message(STATUS "The outside libraries are at hand")
endif()
