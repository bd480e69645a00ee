add_library(sinew STATIC
  base/asset.c
  base/blob.c
  base/error.c
  base/hash.c
  base/maths.c
  base/matrix.c
  base/memory.c
  base/names.c
  base/processor.c
  base/sort.c
  base/space.c
  base/thread_pool.c
  clip/additive.c
  clip/build.c
  clip/clip.c
  clip/compress/compress.c
  clip/compress/encode.c
  clip/compress/estimate.c
  clip/compress/levers.c
  clip/compress/measure.c
  clip/create.c
  clip/decompress.c
  clip/grid.c
  clip/open.c
  clip/playhead.c
  clip/sample.c
  clip/track.c
  clip/trim.c
  kernels/dispatch.c
  kernels/isa/avx2.c
  kernels/isa/neon.c
  kernels/isa/scalar.c
  kernels/isa/sse2.c
  pack/model.c
  pack/open.c
  pack/write.c
  pose/blend.c
  pose/check.c
  pose/curves.c
  pose/evaluator.c
  pose/interpreter.c
  pose/operations.c
  pose/pose.c
  pose/scratch.c
  pose/worker.c
  rig/binding.c
  rig/bone_set.c
  rig/bones.c
  rig/geometry_build.c
  rig/geometry_check.c
  rig/geometry_open.c
  rig/mask.c
  rig/mesh.c
  rig/mesh_build.c
  rig/mesh_format.c
  rig/skeleton.c
  rig/skinning.c
  rig/surface_build.c
)
target_include_directories(sinew PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
sinew_settings(sinew)

# This file alone may use AVX2: it runs only after the processor has been asked.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set_source_files_properties(kernels/isa/avx2.c PROPERTIES
    COMPILE_OPTIONS $<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2>)
endif()

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
target_link_libraries(sinew PUBLIC Threads::Threads $<$<NOT:$<BOOL:${MSVC}>>:m>)
