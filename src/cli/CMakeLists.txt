wend_module(cli COLD PRIVATE wend::formats wend::report CLI11::CLI11)
target_compile_definitions(wend_cli PRIVATE WEND_VERSION="${PROJECT_VERSION}")

add_executable(wend main.cpp)
wend_configure(wend)
target_link_libraries(wend PRIVATE wend::cli)

if(EMSCRIPTEN AND PROJECT_IS_TOP_LEVEL)
  wend_link_as_module(wend)
  wend_link_for_node(wend)
  target_link_options(wend PRIVATE -lnodefs.js)

  add_executable(wend_page main.cpp)
  wend_configure(wend_page)
  target_link_libraries(wend_page PRIVATE wend::cli)
  wend_link_as_module(wend_page)
  target_link_options(wend_page PRIVATE -sENVIRONMENT=worker)
endif()
