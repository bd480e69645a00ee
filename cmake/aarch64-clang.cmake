# As aarch64-gcc.cmake, whose C library and linker clang uses.
include(${CMAKE_CURRENT_LIST_DIR}/aarch64-gcc.cmake)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET ${SINEW_TRIPLE})
