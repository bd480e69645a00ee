add_library(sinew_generator STATIC generator.c generator_inputs.c generator_model.c)
target_include_directories(sinew_generator PUBLIC . ../core)
target_link_libraries(sinew_generator PUBLIC sinew_core_test_support)
sinew_settings(sinew_generator)

sinew_test(property_graphs
  SOURCES test_graphs.c plain_expression.c plain_inertia.c plain_machine.c plain_players.c
          plain_pose.c plain_update.c
  LIBRARIES sinew_generator)
