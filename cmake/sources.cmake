# With SINEW_SOURCES, each dependency that has a folder there is built with our own toolchain. The
# variables that find_path and find_library would set then name it, so they search for nothing.
set(SINEW_SOURCES "" CACHE PATH "A folder with the sources of dependencies, to build them here")
if(NOT SINEW_SOURCES)
  return()
endif()
if(NOT IS_DIRECTORY "${SINEW_SOURCES}")
  message(FATAL_ERROR "SINEW_SOURCES is ${SINEW_SOURCES}, which is not a folder")
endif()
set(generated ${PROJECT_BINARY_DIR}/sources)

# sinew_dependency(NAME VARIABLE INCLUDES folder... SOURCES file... [DEFINITIONS macro...])
function(sinew_dependency name variable)
  cmake_parse_arguments(ARG "" "" "INCLUDES;SOURCES;DEFINITIONS" ${ARGN})
  set(target sinew_${name})
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${ARG_SOURCES})
  target_include_directories(${target} PRIVATE ${ARG_INCLUDES})
  target_compile_definitions(${target} PRIVATE ${ARG_DEFINITIONS})
  target_compile_options(${target} PRIVATE -w)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
  set(${variable}_INCLUDE_DIR ${ARG_INCLUDES} PARENT_SCOPE)
  set(${variable}_LIBRARY ${target} PARENT_SCOPE)
endfunction()

set(from ${SINEW_SOURCES}/jansson/src)
if(EXISTS ${from})
  set(json_inline inline)
  set(json_have_long_long 1)
  set(json_have_localeconv 1)
  set(json_have_sync_builtins 0)
  set(json_have_atomic_builtins 0)
  set(features HAVE_STDINT_H)
  if(NOT MSVC)
    set(json_have_atomic_builtins 1)
    list(APPEND features HAVE_ATOMIC_BUILTINS)
  endif()
  if(WIN32)
    list(APPEND features USE_WINDOWS_CRYPTOAPI)
  elseif(UNIX)
    list(APPEND features USE_URANDOM)
  endif()
  configure_file(${from}/jansson_config.h.in ${generated}/jansson_config.h @ONLY)
  file(CONFIGURE OUTPUT ${generated}/jansson_private_config.h CONTENT "")
  file(GLOB files ${from}/*.c)
  sinew_dependency(jansson JANSSON INCLUDES ${from} ${generated} SOURCES ${files}
    DEFINITIONS ${features})
endif()

# The decoders use nothing of the C++ library. So the C driver compiles them, and a toolchain needs
# no such library.
set(from ${SINEW_SOURCES}/meshoptimizer/src)
if(EXISTS ${from})
  set(parts indexcodec vertexcodec)
  if(UNIX OR WIN32)
    list(APPEND parts vertexfilter) # The tests encode with it.
  endif()
  set(files)
  foreach(part IN LISTS parts)
    file(CONFIGURE OUTPUT ${generated}/${part}.c CONTENT "#include <${part}.cpp>\n")
    list(APPEND files ${generated}/${part}.c)
  endforeach()
  sinew_dependency(meshoptimizer MESHOPTIMIZER INCLUDES ${from} SOURCES ${files})
  target_compile_options(sinew_meshoptimizer PRIVATE
    "$<IF:$<BOOL:${MSVC}>,/TP,-xc++;-fno-exceptions;-fno-rtti>")
  if(MSVC AND CMAKE_C_COMPILER_ID STREQUAL Clang)
    # Release 0.18 uses SSSE3 there without enabling it.
    target_compile_definitions(sinew_meshoptimizer PRIVATE MESHOPTIMIZER_NO_SIMD)
  endif()
endif()

set(from ${SINEW_SOURCES}/civetweb)
if(EXISTS ${from})
  sinew_dependency(civetweb CIVETWEB INCLUDES ${from}/include SOURCES ${from}/src/civetweb.c
    DEFINITIONS NO_SSL NO_CGI NO_FILES USE_WEBSOCKET CIVETWEB_API=
      $<$<BOOL:${WIN32}>:MUST_IMPLEMENT_CLOCK_GETTIME>)
endif()

set(from ${SINEW_SOURCES}/libstb)
if(EXISTS ${from})
  foreach(header stb_easy_font stb_image stb_image_write)
    configure_file(${from}/${header}.h ${generated}/stb/${header}.h COPYONLY)
  endforeach()
  file(CONFIGURE OUTPUT ${generated}/stb.c
    CONTENT "#include <stb/stb_image.h>\n#include <stb/stb_image_write.h>\n")
  sinew_dependency(stb STB INCLUDES ${generated} SOURCES ${generated}/stb.c
    DEFINITIONS STB_IMAGE_IMPLEMENTATION STB_IMAGE_WRITE_IMPLEMENTATION)
endif()

set(from ${SINEW_SOURCES}/giflib)
if(EXISTS ${from})
  set(files dgif_lib.c egif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-reallocarray.c)
  list(TRANSFORM files PREPEND ${from}/)
  sinew_dependency(gif GIF INCLUDES ${from} SOURCES ${files})
  if(MSVC)
    # It includes this header, and uses nothing from it.
    file(CONFIGURE OUTPUT ${generated}/gif/unistd.h CONTENT "")
    target_include_directories(sinew_gif PRIVATE ${generated}/gif)
  endif()
endif()

set(from ${SINEW_SOURCES}/cmocka)
if(EXISTS ${from})
  sinew_dependency(cmocka CMOCKA INCLUDES ${from}/include SOURCES ${from}/src/cmocka.c
    DEFINITIONS HAVE_INTTYPES_H HAVE_SIGNAL_H HAVE_SNPRINTF HAVE_VSNPRINTF)
endif()
