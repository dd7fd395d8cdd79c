include(${CMAKE_CURRENT_LIST_DIR}/Export.cmake)

# The settings that every target of wend's own is compiled with.
function(wend_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # A fused multiply-add rounds differently, so results would depend on the processor.
    target_compile_options(${target} PRIVATE
      -ffp-contract=off
      # Keeps the place of the checkout out of the programs.
      -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast
      -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
      # Options are aggregates whose fields are meant to be left out.
      -Wno-missing-field-initializers
      # g++ 12 raises both falsely inside std::string, the second for any nested aggregate.
      $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>
      # With 32 bits, every index that is worked out in 64 would need a cast.
      $<$<PLATFORM_ID:Emscripten>:-Wno-shorten-64-to-32>
      $<$<BOOL:${WEND_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

# Compiles the sources of each folder as one unit, since most of a file's time goes on the headers
# that its neighbours include too. So no two files of a folder may use the same private name.
function(wend_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WEND_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  # g++ takes a source that is included for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(IS_PREFIX CMAKE_CURRENT_SOURCE_DIR ${folder} ours)
    if(ours)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# wend_module(name [COLD] [INSTALLED] [FOLDER ...] [SOURCES ...] [USES ...] [PRIVATE ...]) makes the
# library wend::name of SOURCES and every .cpp but main.cpp in and below FOLDER, which is by default
# the current one. USES lists what its public headers include, PRIVATE what only its sources do. If
# its folder has public headers, or with INSTALLED, it is installed as the component `name`. COLD is
# for code in which little time is spent, and trades its speed for that of the build.
function(wend_module name)
  cmake_parse_arguments(arg "COLD;INSTALLED" "FOLDER" "SOURCES;USES;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${arg_FOLDER}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(APPEND sources ${arg_SOURCES})
  set(target wend_${name})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  set(headers ${PROJECT_SOURCE_DIR}/include/wend/${folder})
  if(EXISTS ${headers})
    set(arg_INSTALLED ON)
  endif()
  if(BUILD_SHARED_LIBS AND arg_INSTALLED)
    add_library(${target} SHARED ${sources})
    # The C++ interface is stable as source, and not as binary.
    set_target_properties(${target} PROPERTIES
      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
      DEFINE_SYMBOL "" WINDOWS_EXPORT_ALL_SYMBOLS ON)
  else()
    add_library(${target} STATIC ${sources})
  endif()
  add_library(wend::${name} ALIAS ${target})
  wend_configure(${target})
  wend_unite(${target})
  if(arg_COLD AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  # Engines load game code as a shared library, so even an archive must fit into one.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-semantic-interposition>)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PUBLIC ${arg_USES})
  foreach(link IN LISTS arg_PRIVATE)
    if(link MATCHES "^wend::|^Threads::")
      target_link_libraries(${target} PRIVATE ${link})
      continue()
    endif()
    # Those who link an archive need its outside libraries too, but for ones that are all headers.
    wend_library_names(${link} names)
    if(NOT names)
      set(link $<BUILD_INTERFACE:${link}>)
    endif()
    target_link_libraries(${target} PRIVATE ${link})
  endforeach()
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT WEND_INSTALL)
    # Inside another project, only what that links is built.
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  if(arg_INSTALLED)
    wend_export(${name})
  endif()
endfunction()
