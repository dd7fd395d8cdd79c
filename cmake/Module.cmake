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
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast
      -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
      # Options are aggregates whose fields are meant to be left out.
      -Wno-missing-field-initializers
      # g++ 12 raises both falsely inside std::string, the second for any nested aggregate.
      $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>
      $<$<BOOL:${WEND_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

# wend_module(name SOURCES ... [USES ...] [PRIVATE ...]) makes the library wend::name.
# USES lists what its public headers include, PRIVATE what only its sources do.
function(wend_module name)
  cmake_parse_arguments(arg "" "" "SOURCES;USES;PRIVATE" ${ARGN})
  add_library(wend_${name} ${arg_SOURCES})
  add_library(wend::${name} ALIAS wend_${name})
  wend_configure(wend_${name})
  target_include_directories(wend_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(wend_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
endfunction()
