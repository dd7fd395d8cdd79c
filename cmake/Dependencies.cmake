# The outside libraries. The spaces need none. A game may lack those of the other components, which
# are then left out, but the readers and the program need them all.
include(FetchContent)

if(WEND_SOURCES)
  include(${CMAKE_CURRENT_LIST_DIR}/DebianSources.cmake)
  set(WEND_FETCH_ALL ON)
endif()
if(WEND_FETCH_ALL)
  set(WEND_FETCH_DEPENDENCIES ON)
endif()

if(WEND_BUILD_TOOLS OR WEND_BUILD_TESTS OR WEND_BUILD_BENCH)
  set(WEND_WITH_TOOLS ON)
else()
  set(WEND_WITH_TOOLS OFF)
endif()

# wend_library(name HEADER file [SUFFIX folder] [LIBRARY file] DEBIAN package GITHUB repository tag
#              [INCLUDE folder] [SOURCES pattern...] [DEFINE macro...])
# makes the target wend_NAME of a library that not every distribution ships a CMake package for.
# One that has to be fetched is compiled here from SOURCES, and installed as a component: its own
# CMake files would bring demos, tests and rules for installing into the game's build.
function(wend_library name)
  cmake_parse_arguments(arg "" "HEADER;SUFFIX;LIBRARY;DEBIAN;INCLUDE" "GITHUB;SOURCES;DEFINE" ${ARGN})
  set(target wend_${name})
  string(TOUPPER ${target} prefix)
  find_path(${prefix}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${arg_SUFFIX})
  set(headers ${${prefix}_INCLUDE_DIR})
  if(arg_LIBRARY)
    find_library(${prefix}_LIBRARY ${arg_LIBRARY})
  endif()

  if(WEND_FETCH_ALL OR NOT headers OR (arg_LIBRARY AND NOT ${prefix}_LIBRARY))
    if(NOT WEND_FETCH_DEPENDENCIES)
      if(WEND_WITH_TOOLS)
        message(FATAL_ERROR "The readers and the program need ${name}. Install it (${arg_DEBIAN} on "
          "Debian), or configure with -DWEND_FETCH_DEPENDENCIES=ON.")
      endif()
      message(STATUS "${name} was not found, so the parts of wend that need it are left out")
      return()
    endif()
    list(POP_FRONT arg_GITHUB repository tag)
    FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag}
      GIT_SHALLOW ON SOURCE_SUBDIR no-such-folder)
    FetchContent_MakeAvailable(${name})
    set(fetched ${${name}_SOURCE_DIR})
    set(headers ${fetched}/${arg_INCLUDE})
  endif()

  if(NOT arg_LIBRARY)
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${target} INTERFACE ${headers})
  elseif(NOT DEFINED fetched)
    add_library(${target} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(${target} PROPERTIES
      IMPORTED_LOCATION ${${prefix}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${headers})
  else()
    list(TRANSFORM arg_SOURCES PREPEND ${fetched}/)
    file(GLOB sources ${arg_SOURCES})
    list(FILTER sources EXCLUDE REGEX "(_test[a-z_]*|_enc[a-z_]*)\\.cc$")
    add_library(${target} STATIC EXCLUDE_FROM_ALL ${sources})
    target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${headers}>)
    foreach(macro IN LISTS arg_DEFINE)
      target_compile_definitions(${target} PUBLIC $<BUILD_INTERFACE:${macro}>)
    endforeach()
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-ffp-contract=off>)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    wend_export(${name})
  endif()
endfunction()

# Finds a library by its CMake package, or fetches it and builds it by its own CMake files.
macro(wend_package package repository tag)
  if(WEND_FETCH_DEPENDENCIES)
    if(NOT WEND_FETCH_ALL)
      find_package(${package} QUIET)
    endif()
    if(NOT ${package}_FOUND)
      FetchContent_Declare(${package}
        GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON)
      FetchContent_MakeAvailable(${package})
    endif()
  else()
    find_package(${package} REQUIRED)
  endif()
endmacro()

if(WEND_FETCH_DEPENDENCIES)
  enable_language(C)
endif()

wend_library(utf8proc HEADER utf8proc.h LIBRARY utf8proc DEBIAN libutf8proc-dev
  GITHUB JuliaStrings/utf8proc v2.8.0 SOURCES utf8proc.c DEFINE UTF8PROC_STATIC)
wend_library(fast_float HEADER fast_float/fast_float.h DEBIAN libfast-float-dev
  GITHUB fastfloat/fast_float v3.9.0 INCLUDE include)
wend_library(recast HEADER Recast.h SUFFIX recastnavigation LIBRARY Recast DEBIAN librecast-dev
  GITHUB recastnavigation/recastnavigation v1.6.0 INCLUDE Recast/Include SOURCES Recast/Source/*.cpp)

if(WEND_WITH_TOOLS)
  wend_library(zlib HEADER zlib.h LIBRARY z DEBIAN zlib1g-dev
    GITHUB madler/zlib v1.3.1 SOURCES adler32.c compress.c crc32.c deflate.c inf*.c trees.c uncompr.c zutil.c)
  wend_library(minizip HEADER unzip.h SUFFIX minizip LIBRARY minizip DEBIAN libminizip-dev
    GITHUB madler/zlib v1.3.1 INCLUDE contrib/minizip SOURCES contrib/minizip/unzip.c contrib/minizip/ioapi.c)
  get_target_property(minizip_is_installed wend_minizip IMPORTED)
  if(NOT minizip_is_installed)
    target_link_libraries(wend_minizip PRIVATE wend_zlib)
  endif()
  wend_library(zstd HEADER zstd.h LIBRARY zstd DEBIAN libzstd-dev
    GITHUB facebook/zstd v1.5.6 INCLUDE lib SOURCES lib/common/*.c lib/decompress/*.c
    DEFINE ZSTD_DISABLE_ASM)
  if(WEND_WITH_MESHOPT)
    wend_library(meshoptimizer HEADER meshoptimizer.h LIBRARY meshoptimizer DEBIAN libmeshoptimizer-dev
      GITHUB zeux/meshoptimizer v0.18 INCLUDE src SOURCES src/*codec.cpp src/vertexfilter.cpp)
  endif()
  if(WEND_WITH_DRACO)
    set(parts attributes compression compression/* compression/attributes/*
      compression/point_cloud/algorithms core mesh metadata point_cloud)
    list(TRANSFORM parts REPLACE ".+" "src/draco/\\0/*.cc")
    wend_library(draco HEADER draco/compression/decode.h LIBRARY draco DEBIAN libdraco-dev
      GITHUB google/draco 1.5.5 INCLUDE src SOURCES ${parts})
    get_target_property(draco_is_installed wend_draco IMPORTED)
    if(NOT draco_is_installed)
      # Its own build would make this header.
      set(features MESH_COMPRESSION POINT_CLOUD_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER
        PREDICTIVE_EDGEBREAKER BACKWARDS_COMPATIBILITY)
      list(TRANSFORM features REPLACE ".+" "#define DRACO_\\0_SUPPORTED\n")
      string(JOIN "" features ${features})
      file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/draco/draco/draco_features.h CONTENT "${features}")
      target_include_directories(wend_draco SYSTEM PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/draco>)
    endif()
  endif()
  wend_package(pugixml zeux/pugixml v1.13)
  wend_package(nlohmann_json nlohmann/json v3.11.2)
  wend_package(tomlplusplus marzer/tomlplusplus v3.3.0)
  wend_package(CLI11 CLIUtils/CLI11 v2.1.2)
endif()
