# The module. Configure with the toolchain file cmake/wasm.cmake, as scripts/build-npm does.
cmake_minimum_required(VERSION 3.21)
project(sinew_web LANGUAGES C)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_COMPILE_OPTIONS_PIC "") # One module has no use for it.
set(CMAKE_C_COMPILE_OPTIONS_PIE "")
set(CMAKE_C_FLAGS_MINSIZEREL "-Oz -flto -DNDEBUG -DSINEW_NO_HELP")
set(SINEW_DRACO OFF)
set(root ${PROJECT_SOURCE_DIR}/../..)
add_subdirectory(${root} sinew EXCLUDE_FROM_ALL)
get_target_property(io_sources sinew_io SOURCES)
list(TRANSFORM io_sources REPLACE "^posix\\.c$" wasm.c)
set_target_properties(sinew_io PROPERTIES SOURCES "${io_sources}")

add_library(glue STATIC glue/character.c glue/describe.c glue/load.c glue/world.c)
# These replace parts of the C library, which the optimiser does not expect to see.
add_library(own_libc STATIC glue/format.c glue/heap.c glue/libc.c)
target_compile_options(own_libc PRIVATE -fno-lto -fno-builtin)
foreach(target glue own_libc)
  target_link_libraries(${target} PRIVATE sinew_io)
  sinew_settings(${target})
endforeach()

# Only the kernels are built for speed. The rest is left for link.sh to optimise, and inlining is
# forced only on the path that every character takes in every frame.
set(libraries glue sinew sinew_io sinew_jansson sinew_meshoptimizer)
foreach(target IN LISTS libraries ITEMS sinew_vmc_codec)
  target_compile_options(${target} PRIVATE "SHELL:-Xclang -disable-llvm-passes")
endforeach()
target_compile_definitions(sinew PRIVATE always_inline=unused)
set(hot graph/nodes/clip.c graph/nodes/mix.c graph/run/advance.c graph/run/update.c pose/blend.c
  pose/interpreter.c pose/worker.c world/work.c)
list(TRANSFORM hot PREPEND ${root}/src/)
set_source_files_properties(${hot} TARGET_DIRECTORY sinew PROPERTIES
  COMPILE_OPTIONS "-Ualways_inline;-Dinline=__inline__ __attribute__((always_inline))")
set(kernel_source ${root}/src/kernels/isa/wasm.c)
set_source_files_properties(${kernel_source} TARGET_DIRECTORY sinew PROPERTIES HEADER_FILE_ONLY ON)
add_library(kernels STATIC ${kernel_source})
target_include_directories(kernels PRIVATE ${root}/include ${root}/src)
target_compile_options(kernels PRIVATE -O2 -fno-unroll-loops)
target_compile_definitions(kernels PRIVATE SN_PREFETCH_BY_LOAD)
sinew_settings(kernels)
list(APPEND libraries kernels)
target_compile_definitions(sinew PRIVATE SN_NO_COMPACTING)

foreach(target sinew sinew_io kernels)
  target_compile_options(${target} PRIVATE -Wno-enum-float-conversion)
endforeach()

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
list(JOIN exports "\n" exports)
file(CONFIGURE OUTPUT exports.txt CONTENT "${exports}\n")

list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE bitcode)
list(APPEND bitcode $<TARGET_OBJECTS:sinew_vmc_codec>)
file(GLOB linker CONFIGURE_DEPENDS link/*)
add_custom_command(OUTPUT sinew.wasm
  COMMAND ${PROJECT_SOURCE_DIR}/link/link.sh sinew.wasm exports.txt $<TARGET_FILE:own_libc> ${bitcode}
  DEPENDS ${linker} ${PROJECT_BINARY_DIR}/exports.txt own_libc sinew_vmc_codec ${bitcode}
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(module ALL DEPENDS sinew.wasm)
