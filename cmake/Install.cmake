# All that is installed besides the libraries, and the packages that CPack makes of it.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/wend TYPE INCLUDE)
install(DIRECTORY examples schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/wend USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md LICENSE TYPE DOC)

write_basic_package_version_file(wend-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/wend-config.cmake ${PROJECT_BINARY_DIR}/wend-config-version.cmake
  DESTINATION ${WEND_CMAKE_DIR})

if(TARGET wend)
  add_dependencies(wend_all wend)
  wend_set_rpath(wend ${CMAKE_INSTALL_FULL_BINDIR})
  install(TARGETS wend)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_VENDOR "The wend authors")
  set(CPACK_PACKAGE_CONTACT "The wend authors")
  set(CPACK_PACKAGE_DESCRIPTION
    "A program that tells whether a game level can be finished, and the C++ and C
libraries that it is built on.")
  set(CPACK_PACKAGE_FILE_NAME wend-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  # Needed only to link the static libraries into another program.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libdraco-dev, libmeshoptimizer-dev, libminizip-dev, libpugixml-dev, librecast-dev, libtomlplusplus-dev, libutf8proc-dev, libzstd-dev, zlib1g-dev")
  include(CPack)
endif()
