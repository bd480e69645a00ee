set(OZZ_DIR "" CACHE PATH "A prebuilt ozz-animation 0.16 to compare with: include/ and lib/")

add_library(sinew_bench_rows STATIC
  bandwidth.c footing.c game.c game_clips.c game_rows.c host.c limbs.c platform.c race.c recording.c reference.c
  report.c rows.c source.c subject.c support.c terrain.c verify.c with_game.c with_limbs.c
  with_sinew.c with_world.c workload.c)
target_include_directories(sinew_bench_rows PUBLIC .)
target_link_libraries(sinew_bench_rows PUBLIC sinew m)
sinew_settings(sinew_bench_rows)

add_executable(sinew-bench main.c avatar_gaps.c avatar_rows.c growth.c growth_inputs.c latency.c
  with_three_vrm.c)
set_source_files_properties(with_three_vrm.c PROPERTIES
  COMPILE_DEFINITIONS "THREE_VRM_SCRIPT=\"${CMAKE_CURRENT_SOURCE_DIR}/three/avatar_peer.mjs\"")
target_link_libraries(sinew-bench PRIVATE sinew_bench_rows sinew_io sinew_vmc)
sinew_settings(sinew-bench)

if(OZZ_DIR)
  enable_language(CXX)
  get_filename_component(OZZ_DIR "${OZZ_DIR}" ABSOLUTE BASE_DIR ${PROJECT_SOURCE_DIR})
  set(ozz_libraries animation_offline animation geometry base)
  list(TRANSFORM ozz_libraries REPLACE "(.+)" "${OZZ_DIR}/lib/libozz_\\1.a")
  foreach(file IN LISTS ozz_libraries ITEMS "${OZZ_DIR}/include/ozz")
    if(NOT EXISTS "${file}")
      message(FATAL_ERROR "OZZ_DIR must hold a prebuilt ozz 0.16, but there is no ${file}")
    endif()
  endforeach()
  set(ozz_sources ozz/import.cpp ozz/jobs.cpp ozz/limbs.cpp)
  target_sources(sinew-bench PRIVATE ${ozz_sources})
  target_compile_features(sinew-bench PRIVATE cxx_std_17)
  target_include_directories(sinew-bench SYSTEM PRIVATE "${OZZ_DIR}/include")
  target_link_libraries(sinew-bench PRIVATE ${ozz_libraries})
  # Much of ozz's maths is inline, so its callers get the flags that it was built with.
  set(ozz_options -O3 -DNDEBUG -ffp-contract=fast)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND ozz_options -march=x86-64-v3)
  endif()
  set_source_files_properties(${ozz_sources} PROPERTIES COMPILE_OPTIONS "${ozz_options}")
else()
  target_sources(sinew-bench PRIVATE with_three.c)
  set_source_files_properties(with_three.c PROPERTIES
    COMPILE_DEFINITIONS "THREE_PEER_SCRIPT=\"${CMAKE_CURRENT_SOURCE_DIR}/three/peer.mjs\"")
endif()
