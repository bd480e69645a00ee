add_library(sinew_graph_harness STATIC everything.c figure.c harness.c rewind.c timeline.c)
target_include_directories(sinew_graph_harness PUBLIC . ../core)
target_link_libraries(sinew_graph_harness PUBLIC sinew_core_test_support sinew_io)
sinew_settings(sinew_graph_harness)

foreach(name
    advice
    bad_graphs
    blends
    branches
    budget
    builder
    clips
    controls
    custom
    dump
    edits
    events
    expressions
    filters
    following
    handlers
    inertia
    layers
    leaders
    links
    lods
    machines
    memory
    mixtures
    montages
    nesting
    notifies
    operations
    packets
    packs
    phases
    physics
    playing
    rates
    recordings
    relevance
    reload
    root_motion
    save_bytes
    save_hashes
    saves
    sections
    spaces
    sync
    timeline_errors
    timeline_memory
    timeline_reload
    visibility
    warps
    windows
    world
)
  sinew_test(graph_${name} SOURCES ${name}.c LIBRARIES sinew_graph_harness)
endforeach()

target_compile_definitions(test_graph_packs PRIVATE DATA_FOLDER="${PROJECT_SOURCE_DIR}/tests/core/data")
target_link_libraries(test_graph_recordings PRIVATE sinew_generator)
target_sources(test_graph_world PRIVATE ../core/gym.c ../core/shows.c)

add_library(sinew_forgery STATIC forgery.c ../core/gym.c ../core/shows.c)
target_link_libraries(sinew_forgery PUBLIC sinew_graph_harness sinew_generator)
sinew_settings(sinew_forgery)
sinew_test(graph_forged_saves SOURCES forged_saves.c LIBRARIES sinew_forgery)
