add_subdirectory(mannequin)
add_subdirectory(game)

add_executable(sinew-demo demo.c demo_film.c demo_support.c)
target_link_libraries(sinew-demo PRIVATE sinew_os sinew_mannequin sinew_io sinew_render)
target_compile_definitions(sinew-demo PRIVATE
  "LOCOMOTION_GRAPH=\"${CMAKE_CURRENT_SOURCE_DIR}/locomotion.json\""
  "FEET_GRAPH=\"${CMAKE_CURRENT_SOURCE_DIR}/feet.json\""
  "COMBO_GRAPH=\"${CMAKE_CURRENT_SOURCE_DIR}/combo.json\""
  "REACH_GRAPH=\"${CMAKE_CURRENT_SOURCE_DIR}/reach.json\"")
sinew_settings(sinew-demo)

add_executable(sinew-custom-node custom_node.c)
target_link_libraries(sinew-custom-node PRIVATE sinew_mannequin sinew_io)
sinew_settings(sinew-custom-node)

add_executable(sinew-combo combo.c)
target_link_libraries(sinew-combo PRIVATE sinew_mannequin sinew_io sinew_render)
target_compile_definitions(sinew-combo PRIVATE
  "COMBO_GRAPH=\"${CMAKE_CURRENT_SOURCE_DIR}/combo.json\"")
sinew_settings(sinew-combo)

add_executable(sinew-crowd crowd.c)
target_link_libraries(sinew-crowd PRIVATE sinew_mannequin sinew_io)
target_compile_definitions(sinew-crowd PRIVATE
  "CROWD_GRAPH=\"${CMAKE_CURRENT_SOURCE_DIR}/crowd.json\"")
sinew_settings(sinew-crowd)

add_executable(sinew-rollback rollback.c)
target_link_libraries(sinew-rollback PRIVATE sinew_mannequin sinew_io)
target_compile_definitions(sinew-rollback PRIVATE
  "COMBO_GRAPH=\"${CMAKE_CURRENT_SOURCE_DIR}/combo.json\"")
sinew_settings(sinew-rollback)

if(TARGET sinew_view)
  add_executable(sinew-attach attach.c)
  target_link_libraries(sinew-attach PRIVATE sinew_mannequin sinew_io sinew_view)
  target_compile_definitions(sinew-attach PRIVATE
    "COMBO_GRAPH=\"${CMAKE_CURRENT_SOURCE_DIR}/combo.json\"")
  sinew_settings(sinew-attach)
endif()
