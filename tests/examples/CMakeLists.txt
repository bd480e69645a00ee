sinew_test(mannequin SOURCES test_mannequin.c LIBRARIES sinew_mannequin sinew_io)

sinew_test(locomotion SOURCES test_locomotion.c LIBRARIES sinew_mannequin sinew_io)
target_compile_definitions(test_locomotion PRIVATE
  "LOCOMOTION_GRAPH=\"${PROJECT_SOURCE_DIR}/examples/locomotion.json\"")

sinew_test(custom_node_example SOURCES test_custom_node.c program.c)
target_compile_definitions(test_custom_node_example PRIVATE
  "EXAMPLE=\"$<TARGET_FILE:sinew-custom-node>\"")
add_dependencies(test_custom_node_example sinew-custom-node)

foreach(name combo crowd rollback)
  sinew_test(${name}_example SOURCES test_${name}.c program.c)
  target_compile_definitions(test_${name}_example PRIVATE
    "EXAMPLE=\"$<TARGET_FILE:sinew-${name}>\"")
  add_dependencies(test_${name}_example sinew-${name})
endforeach()
