# sinew.wasm. Configure with the toolchain file cmake/wasm.cmake, as scripts/build-npm does.
cmake_minimum_required(VERSION 3.21)
project(sinew_web LANGUAGES C)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_COMPILE_OPTIONS_PIC "") # One module has no use for it.
set(CMAKE_C_COMPILE_OPTIONS_PIE "")
set(SINEW_DRACO OFF)
set(root ${PROJECT_SOURCE_DIR}/../..)
add_subdirectory(${root} sinew EXCLUDE_FROM_ALL)

add_executable(sinew_wasm glue/character.c glue/describe.c glue/load.c glue/no_system.c)
set_target_properties(sinew_wasm PROPERTIES OUTPUT_NAME sinew SUFFIX .wasm)
target_link_libraries(sinew_wasm PRIVATE sinew_io sinew_vmc_codec)
sinew_settings(sinew_wasm)
foreach(target sinew sinew_io)
  target_compile_options(${target} PRIVATE -Wno-enum-float-conversion)
endforeach()

# Everything is built for size, except what runs in every frame.
file(GLOB hot ${root}/src/kernels/isa/wasm.c)
set_source_files_properties(${hot} TARGET_DIRECTORY sinew PROPERTIES COMPILE_OPTIONS -O2)

# It exports what the TypeScript calls, and the linker drops the rest.
file(GLOB sources CONFIGURE_DEPENDS src/*.ts)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(exports malloc free)
foreach(source IN LISTS sources)
  file(READ ${source} text)
  string(REGEX MATCHALL "c\\.(sinew|sw)_[a-z0-9_]+" calls "${text}")
  list(TRANSFORM calls REPLACE "^c\\." "")
  list(APPEND exports ${calls})
endforeach()
list(REMOVE_DUPLICATES exports)
list(TRANSFORM exports PREPEND LINKER:--export=)

# At any other level, clang runs wasm-opt wherever that is installed.
target_link_options(sinew_wasm PRIVATE -O0)
# With the stack first, overflowing it is a trap. Below 2 GiB, no pointer is negative in JavaScript.
target_link_options(sinew_wasm PRIVATE -mexec-model=reactor ${exports}
  LINKER:--stack-first,-z,stack-size=1048576,--max-memory=2147483648,--strip-all,--compress-relocations)
