cmake_minimum_required(VERSION 3.22)
project(checker CXX)

find_package(wend REQUIRED COMPONENTS check formats)
add_executable(checker ../checker.cpp)
target_link_libraries(checker PRIVATE wend::check wend::formats)
