# Makes the target wend_recast, if Recast is installed. Debian ships no CMake package for it, so look
# for the files themselves.
find_path(WEND_RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation)
find_library(WEND_RECAST_LIBRARY Recast)
if(WEND_RECAST_INCLUDE_DIR AND WEND_RECAST_LIBRARY)
  add_library(wend_recast UNKNOWN IMPORTED GLOBAL)
  set_target_properties(wend_recast PROPERTIES
    IMPORTED_LOCATION ${WEND_RECAST_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${WEND_RECAST_INCLUDE_DIR})
else()
  message(STATUS "Recast was not found, so wend::scene_router and wend::scene_rules are left out")
endif()
