add_library(sinew_scarce_memory STATIC attempt.c)
target_link_libraries(sinew_scarce_memory PUBLIC sinew_graph_harness)
sinew_settings(sinew_scarce_memory)

sinew_test(memory_assets SOURCES assets.c LIBRARIES sinew_scarce_memory)
sinew_test(memory_events SOURCES events.c LIBRARIES sinew_scarce_memory)
sinew_test(memory_vmc SOURCES vmc.c LIBRARIES sinew_scarce_memory sinew_vmc)
sinew_test(memory_worlds SOURCES worlds.c ../core/gym.c ../core/shows.c LIBRARIES sinew_scarce_memory)
