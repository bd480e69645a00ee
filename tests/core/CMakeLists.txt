add_library(sinew_core_test_support STATIC digest.c oracle.c puppet.c rigs.c scene.c seal.c)
target_link_libraries(sinew_core_test_support PUBLIC sinew_test_support)
sinew_settings(sinew_core_test_support)

foreach(name maths rig clip playhead compress pose evaluate skinning pack)
  sinew_test(core_${name} SOURCES test_${name}.c LIBRARIES sinew_core_test_support)
endforeach()
sinew_test(core_render_thread SOURCES test_render_thread.c crowd.c shows.c
  LIBRARIES sinew_core_test_support)

set_target_properties(sinew-golden PROPERTIES EXCLUDE_FROM_ALL OFF)
add_test(NAME golden COMMAND sinew-golden)
target_compile_definitions(test_core_pack PRIVATE DATA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/data")
