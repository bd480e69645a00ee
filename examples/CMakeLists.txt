add_subdirectory(mannequin)

add_executable(sinew-demo demo.c demo_film.c demo_support.c)
target_link_libraries(sinew-demo PRIVATE sinew_mannequin sinew_io sinew_render)
target_compile_definitions(sinew-demo PRIVATE
  "LOCOMOTION_GRAPH=\"${CMAKE_CURRENT_SOURCE_DIR}/locomotion.json\""
  "COMBO_GRAPH=\"${CMAKE_CURRENT_SOURCE_DIR}/combo.json\"")
sinew_settings(sinew-demo)

add_executable(sinew-custom-node custom_node.c)
target_link_libraries(sinew-custom-node PRIVATE sinew_mannequin sinew_io)
sinew_settings(sinew-custom-node)

add_executable(sinew-combo combo.c)
target_link_libraries(sinew-combo PRIVATE sinew_mannequin sinew_io sinew_render)
target_compile_definitions(sinew-combo PRIVATE
  "COMBO_GRAPH=\"${CMAKE_CURRENT_SOURCE_DIR}/combo.json\"")
sinew_settings(sinew-combo)
