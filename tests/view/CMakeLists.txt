add_library(sinew_view_test_support STATIC browser.c)
target_link_libraries(sinew_view_test_support PUBLIC sinew_cli_test_support)
sinew_settings(sinew_view_test_support)

add_library(sinew_view_test_game STATIC game.c)
target_link_libraries(sinew_view_test_game PUBLIC sinew_view_test_support sinew_view sinew_io)
sinew_settings(sinew_view_test_game)

foreach(topic server describe history targets)
  sinew_test(view_${topic} SOURCES ${topic}.c LIBRARIES sinew_view_test_game)
endforeach()
sinew_test(view_command SOURCES command.c
  LIBRARIES sinew_view_test_support sinew_vmc sinew_io)
target_compile_definitions(test_view_command PRIVATE "EXAMPLE=\"$<TARGET_FILE:sinew-attach>\"")
add_dependencies(test_view_command sinew-attach)
