find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
wend_configure(_native)
target_link_libraries(_native PRIVATE wend::capi wend::cli)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # The module brings its own C++ library, and shows none of it to its neighbours in the process.
  target_link_options(_native PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()
install(TARGETS _native LIBRARY DESTINATION wend COMPONENT python)

include(${PROJECT_SOURCE_DIR}/cmake/Licences.cmake)
file(GLOB nanobind_licence ${nanobind_DIR}/../../nanobind-*.dist-info/licenses)
wend_write_licences(${CMAKE_CURRENT_BINARY_DIR}/LICENSES.txt ${nanobind_licence})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/LICENSES.txt DESTINATION wend COMPONENT python)
