add_subdirectory(mannequin)

add_executable(sinew-demo demo.c demo_film.c demo_support.c)
target_link_libraries(sinew-demo PRIVATE sinew_mannequin sinew_io sinew_render)
sinew_settings(sinew-demo)
