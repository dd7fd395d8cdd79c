# A toolchain file for 64-bit Windows, with Debian's mingw-w64. Only its posix variant has threads.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# `.ci/platforms windows` builds the outside libraries into the first. The second has zlib.
list(APPEND CMAKE_FIND_ROOT_PATH ${CMAKE_BINARY_DIR}/root /usr/x86_64-w64-mingw32)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
