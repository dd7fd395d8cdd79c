find_package(Boost 1.74 REQUIRED CONFIG)

add_executable(wend_bench boost_peer.cpp check_bench.cpp dungeon.cpp main.cpp route_bench.cpp)
wend_configure(wend_bench)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS WEND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(wend_bench PRIVATE wend::formats wend::check Boost::headers)
