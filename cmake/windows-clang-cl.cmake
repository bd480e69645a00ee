# Cross-compiles for Microsoft's ABI and C library, with Wine's headers and import libraries in
# place of the Windows SDK. It is for the checks; on Windows, clang-cl needs no toolchain file.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

# clang takes Microsoft's flags when it is called by this name.
find_program(SINEW_CLANG clang REQUIRED)
set(CMAKE_C_COMPILER ${CMAKE_BINARY_DIR}/clang-cl)
file(CREATE_LINK ${SINEW_CLANG} ${CMAKE_C_COMPILER} SYMBOLIC)
set(CMAKE_C_COMPILER_LAUNCHER "") # ccache 4.7 loses the objects.
set(CMAKE_LINKER lld-link-19)
set(CMAKE_AR llvm-lib)
set(CMAKE_RC_COMPILER llvm-rc)

set(wine_headers /usr/include/wine/wine)
set(CMAKE_C_FLAGS_INIT "/imsvc${wine_headers}/msvcrt /imsvc${wine_headers}/windows -D_UCRT /GS- /Zl")
set(wine_libraries /usr/lib/x86_64-linux-gnu/wine/x86_64-windows)
set(standard ucrtbase winecrt0 kernel32 ntdll shell32 advapi32)
list(TRANSFORM standard REPLACE ".+" "${wine_libraries}/lib\\0.a")
list(JOIN standard " " standard)
set(CMAKE_C_STANDARD_LIBRARIES ${standard} CACHE STRING "")
file(CREATE_LINK ${wine_libraries}/libws2_32.a ${CMAKE_BINARY_DIR}/ws2_32.lib SYMBOLIC)

# Code that uses floats refers to _fltused, and never reads it.
set(CMAKE_EXE_LINKER_FLAGS_INIT "/nodefaultlib /manifest:no /alternatename:_fltused=__ImageBase")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "${CMAKE_EXE_LINKER_FLAGS_INIT} /noentry")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(SINEW_TRIPLE x86_64-pc-windows-msvc)
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)
