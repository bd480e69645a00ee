find_library(JANSSON_LIBRARY jansson REQUIRED)

add_library(sinew_cli_test_support STATIC fixtures.c harness.c pictures.c scripts.c)
target_link_libraries(sinew_cli_test_support
  PUBLIC sinew_test_support sinew_render ${JANSSON_LIBRARY})
target_compile_definitions(sinew_cli_test_support PRIVATE
  SINEW_COMMAND="$<TARGET_FILE:sinew_cli>")
add_dependencies(sinew_cli_test_support sinew_cli)
sinew_settings(sinew_cli_test_support)

foreach(topic usage pose files render graph init run montages frame links mirror)
  sinew_test(cli_${topic} SOURCES ${topic}.c LIBRARIES sinew_cli_test_support)
endforeach()
sinew_test(cli_retarget SOURCES retarget.c LIBRARIES sinew_cli_test_support sinew_mannequin sinew_io)
sinew_test(cli_ground SOURCES ground.c LIBRARIES sinew_cli_test_support sinew_mannequin sinew_io)
target_compile_definitions(test_cli_ground PRIVATE
  "FEET_GRAPH=\"${PROJECT_SOURCE_DIR}/examples/feet.json\"")
sinew_test(cli_replay SOURCES replay.c LIBRARIES sinew_cli_test_support sinew_io)
sinew_test(cli_avatars SOURCES avatars.c LIBRARIES sinew_cli_test_support sinew_vrm_fixture)
sinew_test(cli_outputs SOURCES outputs.c LIBRARIES sinew_cli_test_support sinew_mannequin sinew_io)
sinew_test(cli_stored SOURCES stored.c LIBRARIES sinew_cli_test_support)
target_compile_definitions(test_cli_stored PRIVATE DATA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/data")
sinew_test(cli_limits SOURCES limits.c LIBRARIES sinew_cli_test_support sinew_vmc)
if(SINEW_SANITIZE)
  target_compile_definitions(test_cli_limits PRIVATE SANITIZED)
endif()
sinew_test(renderer SOURCES renderer.c LIBRARIES sinew_cli_test_support)
