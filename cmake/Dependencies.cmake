# The outside libraries of the readers, the reports and the program. The spaces need none.
include(FetchContent)

macro(wend_require package repository tag)
  if(WEND_FETCH_DEPENDENCIES)
    find_package(${package} QUIET)
    if(NOT ${package}_FOUND)
      FetchContent_Declare(${package}
        GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON)
      FetchContent_MakeAvailable(${package})
    endif()
  else()
    find_package(${package} REQUIRED)
  endif()
endmacro()

wend_require(pugixml zeux/pugixml v1.13)
wend_require(nlohmann_json nlohmann/json v3.11.2)
wend_require(tomlplusplus marzer/tomlplusplus v3.3.0)
wend_require(fmt fmtlib/fmt 9.1.0)
wend_require(CLI11 CLIUtils/CLI11 v2.1.2)

find_package(ZLIB REQUIRED)
# Not every distribution ships zstd's CMake package, so look for the files themselves.
find_path(WEND_ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(WEND_ZSTD_LIBRARY zstd REQUIRED)
add_library(wend_zstd UNKNOWN IMPORTED)
set_target_properties(wend_zstd PROPERTIES
  IMPORTED_LOCATION ${WEND_ZSTD_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${WEND_ZSTD_INCLUDE_DIR})

if(NOT TARGET wend_recast)
  message(FATAL_ERROR "The readers and the program need Recast: librecast-dev on Debian")
endif()
