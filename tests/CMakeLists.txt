find_package(GTest REQUIRED CONFIG)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/install/[^/]*$")
list(FILTER sources EXCLUDE REGEX "/tests/determinism/[^/]*$")
list(FILTER sources EXCLUDE REGEX "/tests/fuzz/main.cpp$")
add_executable(wend_tests ${sources})
wend_configure(wend_tests)
target_include_directories(wend_tests PRIVATE . ${PROJECT_SOURCE_DIR})
set_source_files_properties(support/support.cpp fuzz/targets.cpp PROPERTIES
  COMPILE_DEFINITIONS WEND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time being compiled, not being run.
target_compile_options(wend_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(wend_tests PRIVATE
  wend::capi wend::cli wend::formats wend::report wend::side nlohmann_json::nlohmann_json
  pugixml::pugixml GTest::gmock_main rapidcheck)
wend_unite(wend_tests)
# It replaces operator new, which its neighbours must not inline.
set_source_files_properties(support/allocations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# An ordinary build goes without, and thereby shows that each file includes what it needs.
if(WEND_UNITY_BUILD)
  target_precompile_headers(wend_tests PRIVATE
    <algorithm> <cmath> <filesystem> <functional> <map> <random> <set> <span> <gmock/gmock.h>)
  target_compile_options(wend_tests PRIVATE
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()
add_test(NAME wend_tests COMMAND wend_tests --gtest_brief=1)

enable_language(C)
add_custom_target(wend_c_programs)
file(GLOB c_programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/promises promises/*/program.c)
foreach(source IN LISTS c_programs)
  get_filename_component(release ${source} DIRECTORY)
  set(program wend_c_program_${release})
  add_executable(${program} promises/${source})
  set_target_properties(${program} PROPERTIES
    C_STANDARD 99 C_EXTENSIONS OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_compile_options(${program} PRIVATE
    $<$<C_COMPILER_ID:GNU,Clang>:-Wall -Wextra -Wstrict-prototypes -pedantic-errors>
    $<$<BOOL:${WEND_WARNINGS_AS_ERRORS}>:-Werror>)
  target_link_libraries(${program} PRIVATE wend::capi)
  add_dependencies(wend_c_programs ${program})
  add_test(NAME ${program} COMMAND ${program} ${PROJECT_SOURCE_DIR}/examples)
endforeach()

# install/run builds these in projects of their own. This target is for clang-tidy to find them by.
add_library(wend_consumers OBJECT EXCLUDE_FROM_ALL install/checker.cpp install/hexes.cpp)
wend_configure(wend_consumers)
target_link_libraries(wend_consumers PRIVATE wend::formats)

# Likewise for the fuzzer's entry points, which only the fuzz preset builds.
add_library(wend_fuzz_entry OBJECT EXCLUDE_FROM_ALL fuzz/main.cpp)
wend_configure(wend_fuzz_entry)
target_include_directories(wend_fuzz_entry PRIVATE .)
target_link_libraries(wend_fuzz_entry PRIVATE wend::base)

# Detour is the peer that says which pairs of points a mesh joins.
find_library(WEND_DETOUR_LIBRARY Detour REQUIRED)
target_sources(wend_tests PRIVATE ${PROJECT_SOURCE_DIR}/bench/detour_peer.cpp)
target_include_directories(wend_tests SYSTEM PRIVATE ${WEND_RECAST_INCLUDE_DIR})
target_link_libraries(wend_tests PRIVATE ${WEND_RECAST_LIBRARY} ${WEND_DETOUR_LIBRARY})
