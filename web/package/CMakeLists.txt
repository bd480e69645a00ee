# The modules. Configure with the toolchain file cmake/wasm.cmake, as scripts/build-npm does.
cmake_minimum_required(VERSION 3.21)
project(sinew_web LANGUAGES C)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_COMPILE_OPTIONS_PIC "") # One module has no use for it.
set(CMAKE_C_COMPILE_OPTIONS_PIE "")
set(CMAKE_C_FLAGS_MINSIZEREL "-Oz -flto -DNDEBUG -DSINEW_NO_HELP")
set(SINEW_DRACO OFF)
set(root ${PROJECT_SOURCE_DIR}/../..)
add_subdirectory(${root} sinew EXCLUDE_FROM_ALL)
foreach(target sinew sinew_io)
  target_compile_options(${target} PRIVATE -Wno-enum-float-conversion)
endforeach()

get_target_property(io_sources sinew_io SOURCES)
list(TRANSFORM io_sources REPLACE "^posix\\.c$" wasm.c)
set_target_properties(sinew_io PROPERTIES SOURCES "${io_sources}")

# Only the kernels are built for speed. Elsewhere, even forced inlining is turned off.
target_compile_definitions(sinew PRIVATE always_inline=unused)
set_source_files_properties(${root}/src/kernels/isa/wasm.c TARGET_DIRECTORY sinew PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-unroll-loops;-Ualways_inline")

set(own_libc glue/format.c glue/heap.c glue/libc.c)
add_library(glue OBJECT glue/character.c glue/describe.c glue/load.c ${own_libc})
target_link_libraries(glue PUBLIC sinew_io)
sinew_settings(glue)
# These replace parts of the C library, which the optimiser does not expect to see.
set_source_files_properties(${own_libc} PROPERTIES COMPILE_OPTIONS "-fno-lto;-fno-builtin")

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

target_link_options(glue INTERFACE -mexec-model=reactor ${exports}
  # At any other level, clang runs wasm-opt wherever that is installed.
  -O0 LINKER:--lto-O2,-O2,--strip-all,--compress-relocations
  # These passes make WebAssembly larger, and the engine's compiler does their work again.
  LINKER:-mllvm,-disable-lsr,-mllvm,-disable-machine-licm,-mllvm,-disable-licm-promotion
  LINKER:-mllvm,-enable-pre=false,-mllvm,-enable-load-pre=false,-mllvm,-disable-machine-cse
  LINKER:-mllvm,-disable-block-placement,-mllvm,-vectorize-slp=false
  LINKER:-mllvm,-inline-instr-cost=50,-mllvm,-enable-merge-functions
  # With the stack first, overflowing it is a trap. Below 2 GiB, no pointer is negative.
  LINKER:--stack-first,-z,stack-size=1048576,--max-memory=2147483648)

# sinew-ik.wasm has every node. sinew.wasm has a list of its own, which leaves out IK and its kin.
add_executable(whole)
add_executable(small ${root}/src/graph/nodes/nodes.c)
set_target_properties(whole PROPERTIES OUTPUT_NAME sinew-ik SUFFIX .wasm LINKER_LANGUAGE C)
set_target_properties(small PROPERTIES OUTPUT_NAME sinew SUFFIX .wasm)
target_include_directories(small PRIVATE ${root}/src)
target_compile_definitions(small PRIVATE SINEW_NO_IK)
foreach(module whole small)
  target_link_libraries(${module} PRIVATE glue sinew_vmc_codec)
endforeach()
