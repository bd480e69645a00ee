add_library(sinew_avatar_harness STATIC plain.c studio.c)
target_link_libraries(sinew_avatar_harness PUBLIC sinew_graph_harness)
sinew_settings(sinew_avatar_harness)

foreach(name constraints descriptions faces gaze live_bones live_morphs live_time springs swinging)
  sinew_test(avatar_${name} SOURCES ${name}.c LIBRARIES sinew_avatar_harness)
endforeach()
sinew_test(avatar_bone_names SOURCES bone_names.c LIBRARIES sinew_avatar_harness)
