include(embed.cmake)
set(page ${PROJECT_SOURCE_DIR}/web/report)
wend_embed(page_files.cpp ${page}/report.html ${page}/report.css ${page}/bundle/report.js)

wend_module(report COLD
  SOURCES ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp
  USES wend::check wend::walk
  PRIVATE nlohmann_json::nlohmann_json)
# It has no public header, but the static C interface needs it.
wend_export(report)
# The script is longer than the 64 kB that the standard promises for a literal.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wno-overlength-strings>)
