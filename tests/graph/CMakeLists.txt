add_library(sinew_graph_harness STATIC harness.c)
target_include_directories(sinew_graph_harness PUBLIC . ../core)
target_link_libraries(sinew_graph_harness PUBLIC sinew_core_test_support sinew_io)
sinew_settings(sinew_graph_harness)

foreach(name
    blends
    clips
    machines
)
  sinew_test(graph_${name} SOURCES ${name}.c LIBRARIES sinew_graph_harness)
endforeach()
