find_package(SDL2 CONFIG QUIET)
find_package(OpenGL QUIET)
if(NOT TARGET SDL2::SDL2 OR NOT TARGET OpenGL::GL)
  set(why "The game is left out: it needs SDL2 and OpenGL (on Debian, libsdl2-dev and libgl-dev).")
  message(STATUS "${why}")
  add_custom_target(sinew-game
    COMMAND ${CMAKE_COMMAND} -E echo "${why}" COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
  return()
endif()

add_executable(sinew-game game.c ground.c input.c main.c renderer.c script.c)
target_link_libraries(sinew-game PRIVATE sinew_mannequin sinew_io sinew_render SDL2::SDL2 OpenGL::GL)
target_compile_definitions(sinew-game PRIVATE "GAME_GRAPH=\"${CMAKE_CURRENT_SOURCE_DIR}/game.json\"")
sinew_settings(sinew-game)
