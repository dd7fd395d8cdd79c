wend_module(capi PRIVATE wend::check wend::formats wend::report)
target_compile_definitions(wend_capi PRIVATE WEND_VERSION="${PROJECT_VERSION}")
wend_export(capi)

# libwend is the same code as one shared library, which shows the C functions and nothing else.
add_library(wend_c SHARED $<TARGET_OBJECTS:wend_capi>)
add_library(wend::c ALIAS wend_c)
target_include_directories(wend_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(wend_c PRIVATE wend::check wend::formats wend::report)
# Its interface only ever grows, so its SOVERSION does not follow the project's.
set_target_properties(wend_c PROPERTIES
  OUTPUT_NAME wend VERSION ${PROJECT_VERSION} SOVERSION 1
  LINKER_LANGUAGE CXX
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(WIN32)
  # A list of exports takes no patterns, so it is read from the header.
  set(header ${PROJECT_SOURCE_DIR}/include/wend/wend.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(REGEX MATCHALL "wend_[a-z0-9_]+\\(" functions "${text}")
  list(REMOVE_DUPLICATES functions)
  string(REGEX REPLACE "\\(;?" "\n" functions "${functions}")
  file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n@functions@" @ONLY)
  target_sources(wend_c PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exports.def)
elseif(NOT APPLE)
  target_link_options(wend_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(wend_c PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
wend_export(c)
