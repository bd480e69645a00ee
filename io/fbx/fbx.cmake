# The FBX importer. It opens assimp and zlib when a file first needs them, as linking assimp would
# slow the start of every program.
option(SINEW_FBX "Read FBX files, if assimp is installed" ON)

if(SINEW_FBX AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  find_path(ASSIMP_INCLUDE_DIR assimp/cimport.h)
  find_library(ASSIMP_LIBRARY assimp)
  find_library(SINEW_ZLIB_LIBRARY z)
endif()
if(NOT SINEW_FBX OR NOT ASSIMP_INCLUDE_DIR OR NOT ASSIMP_LIBRARY OR NOT SINEW_ZLIB_LIBRARY
   OR NOT "${ASSIMP_LIBRARY};${SINEW_ZLIB_LIBRARY}" MATCHES "\\.(so|dylib);.*\\.(so|dylib|tbd)$")
  message(STATUS "Building without assimp and zlib: FBX files will be refused")
  return()
endif()

# What to give dlopen: the name with the ABI's version, and the folder unless it is the system's.
function(sinew_name_to_open library out)
  file(REAL_PATH ${library} name)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" name ${name})
  string(REGEX REPLACE "(\\.[0-9]+)*\\.tbd$" ".dylib" name ${name})
  cmake_path(GET library PARENT_PATH folder)
  if(folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES OR library MATCHES "\\.tbd$")
    cmake_path(GET name FILENAME name)
  endif()
  set(${out} ${name} PARENT_SCOPE)
endfunction()
sinew_name_to_open(${ASSIMP_LIBRARY} assimp_name)
sinew_name_to_open(${SINEW_ZLIB_LIBRARY} zlib_name)

target_sources(sinew_io PRIVATE
  fbx/assimp.c fbx/bake.c fbx/binary.c fbx/bones.c fbx/curves.c fbx/libraries.c fbx/materials.c
  fbx/morphs.c fbx/nodes.c fbx/objects.c fbx/polygons.c fbx/read.c fbx/records.c fbx/skins.c
  fbx/surfaces.c fbx/takes.c fbx/text.c fbx/transforms.c)
target_include_directories(sinew_io SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR})
set_property(SOURCE load.c APPEND PROPERTY COMPILE_DEFINITIONS SINEW_FBX)
set_property(SOURCE fbx/libraries.c APPEND PROPERTY COMPILE_DEFINITIONS
  ASSIMP_NAME="${assimp_name}" ZLIB_NAME="${zlib_name}")
set_target_properties(sinew_io PROPERTIES SINEW_ASSIMP ${assimp_name})

include(CheckSymbolExists)
check_symbol_exists(dlopen dlfcn.h SINEW_LIBC_HAS_DLOPEN)
if(NOT SINEW_LIBC_HAS_DLOPEN)
  list(APPEND needs SYSTEM ${CMAKE_DL_LIBS})
endif()
