option(SINEW_DRACO "Decode Draco meshes, if the library and a C++ compiler are installed" ON)

find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)
find_path(MESHOPTIMIZER_INCLUDE_DIR meshoptimizer.h REQUIRED)
find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)

add_library(sinew_io STATIC
  bind.c bind_report.c build.c bytes.c convert.c job.c json_text.c limit.c load.c names.c save.c
  stream.c ${SINEW_PLATFORM}.c
  bvh/hierarchy.c bvh/motion.c bvh/scanner.c bvh/write.c
  human/create.c human/mapping.c human/mapping_text.c human/retarget.c
  human/standard.c human/vrma.c
  glb/accessors.c glb/clips.c glb/materials.c glb/rig.c glb/surfaces.c glb/weights.c glb/writer.c
  gltf/accessors.c gltf/bones.c gltf/buffers.c gltf/channels.c gltf/clips.c gltf/document.c
  gltf/format.c gltf/json.c gltf/materials.c gltf/meshopt.c gltf/morphs.c gltf/nodes.c
  gltf/surfaces.c gltf/uri.c gltf/vertices.c
  vrm/avatar.c vrm/body.c vrm/expressions.c vrm/meta.c vrm/springs.c vrm/values.c
  graph/files.c graph/links.c graph/load.c graph/schema.c graph/text.c)
target_include_directories(sinew_io SYSTEM PRIVATE
  ${JANSSON_INCLUDE_DIR} ${MESHOPTIMIZER_INCLUDE_DIR})
target_link_libraries(sinew_io PUBLIC sinew)
sinew_settings(sinew_io)
set(needs ${JANSSON_LIBRARY} ${MESHOPTIMIZER_LIBRARY})

if(SINEW_DRACO)
  find_path(DRACO_INCLUDE_DIR draco/compression/decode.h)
  find_library(DRACO_LIBRARY draco)
endif()
if(SINEW_DRACO AND DRACO_LIBRARY)
  include(CheckLanguage)
  check_language(CXX)
endif()
if(SINEW_DRACO AND CMAKE_CXX_COMPILER AND DRACO_INCLUDE_DIR AND DRACO_LIBRARY)
  enable_language(CXX)
  add_library(sinew_draco STATIC gltf/draco_shim.cpp)
  target_include_directories(sinew_draco PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(sinew_draco SYSTEM PRIVATE ${DRACO_INCLUDE_DIR})
  target_compile_features(sinew_draco PRIVATE cxx_std_14)
  sinew_settings(sinew_draco)
  if(SINEW_SANITIZE)
    # The C compiler links the programs, and it lacks the sanitizers' C++ parts.
    target_compile_options(sinew_draco PRIVATE -fno-sanitize=all)
  endif()

  set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER cxx_runtime INCLUDE REGEX "c\\+\\+")
  list(APPEND needs sinew_draco ${DRACO_LIBRARY} SYSTEM ${cxx_runtime})
  target_compile_definitions(sinew_io PRIVATE SINEW_DRACO)
else()
  message(STATUS "Building without Draco: files that use it will load without their surfaces")
endif()

include(fbx/fbx.cmake)

set(objects)
if(WIN32)
  set(objects sinew_os)
endif()
sinew_library(sinew_io io "glTF, VRM, BVH, graph and pack files for sinew" NEEDS ${needs}
  OBJECTS ${objects})
