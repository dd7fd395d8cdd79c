find_package(Boost 1.74 REQUIRED CONFIG)

find_package(PkgConfig REQUIRED)
pkg_check_modules(libtcod REQUIRED IMPORTED_TARGET libtcod)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(wend_bench ${sources})
add_dependencies(wend_bench wend)
set_source_files_properties(program.cpp route_bench.cpp PROPERTIES
  COMPILE_DEFINITIONS WEND_PROGRAM="${PROJECT_BINARY_DIR}/bin/wend")
wend_configure(wend_bench)
wend_unite(wend_bench)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS WEND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(wend_bench PRIVATE wend::capi wend::formats wend::check wend::side Boost::headers PkgConfig::libtcod)

# The engine is run as the tests run it.
target_sources(wend_bench PRIVATE ../tests/support/doom.cpp)
target_sources(wend_bench PRIVATE ../tests/support/platformers.cpp)
target_sources(wend_bench PRIVATE ../tests/support/allocations.cpp)
target_include_directories(wend_bench PRIVATE ../tests)
target_link_libraries(wend_bench PRIVATE nlohmann_json::nlohmann_json)

find_package(box2d REQUIRED CONFIG)
target_sources(wend_bench PRIVATE edges_bench.cpp)
target_link_libraries(wend_bench PRIVATE box2d::box2d)

find_library(WEND_DETOUR_LIBRARY Detour REQUIRED)
set_source_files_properties(detour_peer.cpp PROPERTIES
  COMPILE_OPTIONS "-isystem;${WEND_RECAST_INCLUDE_DIR}")
target_link_libraries(wend_bench PRIVATE wend::walk ${WEND_RECAST_LIBRARY} ${WEND_DETOUR_LIBRARY})
