add_library(sinew_generator STATIC
  generator.c generator_calls.c generator_inputs.c generator_model.c generator_timelines.c
  moves.c)
target_include_directories(sinew_generator PUBLIC . ../core)
target_link_libraries(sinew_generator PUBLIC sinew_core_test_support)
sinew_settings(sinew_generator)

sinew_test(property_graphs
  SOURCES test_graphs.c plain_expression.c plain_inertia.c plain_machine.c plain_players.c
          plain_pose.c plain_update.c
  LIBRARIES sinew_generator)
sinew_test(property_events SOURCES test_events.c ledger.c LIBRARIES sinew_generator)
sinew_test(property_cuts SOURCES test_cuts.c LIBRARIES sinew_generator)
sinew_test(property_rollback SOURCES test_rollback.c ledger.c LIBRARIES sinew_generator)
sinew_test(property_soak SOURCES test_soak.c ledger.c LIBRARIES sinew_generator)
