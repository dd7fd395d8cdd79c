# Points FetchContent at Debian's source packages, which ./dev has unpacked in
# WEND_SOURCES, so that nothing comes from elsewhere. Each pair is a library and its package.
foreach(pair IN ITEMS
    cli11:cli11 draco:draco meshoptimizer:meshoptimizer minizip:zlib
    nlohmann_json:nlohmann-json3 pugixml:pugixml recast:recastnavigation tomlplusplus:tomlplusplus
    utf8proc:utf8proc zlib:zlib zstd:libzstd)
  string(REPLACE ":" ";" pair ${pair})
  list(POP_FRONT pair name package)
  string(TOUPPER ${name} name)
  file(GLOB file ${WEND_SOURCES}/${package}-*/debian/control)
  if(NOT file)
    message(FATAL_ERROR "The source package ${package} is not in ${WEND_SOURCES}")
  endif()
  get_filename_component(FETCHCONTENT_SOURCE_DIR_${name} ${file}/../.. ABSOLUTE)
endforeach()
set(FETCHCONTENT_SOURCE_DIR_FAST_FLOAT ${WEND_SOURCES}/fast-float)
