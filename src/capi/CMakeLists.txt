wend_module(capi
  SOURCES boundary.cpp game.cpp level.cpp report.cpp
  PRIVATE wend::check wend::formats)
target_compile_definitions(wend_capi PRIVATE WEND_VERSION="${PROJECT_VERSION}")
wend_export(capi)

# libwend is the same code as one shared library, which shows the C functions and nothing else.
add_library(wend_c SHARED $<TARGET_OBJECTS:wend_capi>)
add_library(wend::c ALIAS wend_c)
target_include_directories(wend_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(wend_c PRIVATE wend::check wend::formats)
# Its interface only ever grows, so its SOVERSION does not follow the project's.
set_target_properties(wend_c PROPERTIES
  OUTPUT_NAME wend VERSION ${PROJECT_VERSION} SOVERSION 1
  LINKER_LANGUAGE CXX
  WINDOWS_EXPORT_ALL_SYMBOLS ON)
if(UNIX AND NOT APPLE)
  target_link_options(wend_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(wend_c PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
wend_export(c)
