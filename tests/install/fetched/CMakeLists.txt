cmake_minimum_required(VERSION 3.22)
project(game CXX)

add_executable(game ../hexes.cpp)
# [snippet fetch]
include(FetchContent)
FetchContent_Declare(wend GIT_REPOSITORY ${WEND_URL} GIT_TAG ${WEND_COMMIT})
FetchContent_MakeAvailable(wend)
target_link_libraries(game PRIVATE wend::grid)
# [end]

if(TARGET wend::formats OR TARGET wend_tests)
  message(FATAL_ERROR "wend brought its readers or its tests along")
endif()
