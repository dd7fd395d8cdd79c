# A toolchain file for 64-bit Arm Linux, with Debian's cross compiler.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

# `.ci/platforms aarch64` unpacks the outside libraries here.
list(APPEND CMAKE_FIND_ROOT_PATH ${CMAKE_BINARY_DIR}/root)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
# It notes that g++ before 10.1 passed some pairs differently.
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)
