include(embed.cmake)
set(page ${PROJECT_SOURCE_DIR}/web/report)
wend_embed(page_files.cpp ${page}/report.html ${page}/report.css ${page}/bundle/report.js)

wend_module(report COLD
  SOURCES ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp
  USES wend::check wend::walk
  PRIVATE nlohmann_json::nlohmann_json)
# It has no public header, but the static C interface needs it.
wend_export(report)
