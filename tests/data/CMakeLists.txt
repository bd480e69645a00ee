# These need models from outside the repository, so scripts/check-data runs them and ctest does not.
add_executable(data_root_motion root_motion.c)
target_link_libraries(data_root_motion PRIVATE sinew_io)
set_target_properties(data_root_motion PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
sinew_settings(data_root_motion)

add_executable(data_retarget retarget.c)
target_link_libraries(data_retarget PRIVATE sinew_io)
set_target_properties(data_retarget PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
sinew_settings(data_retarget)

add_executable(data_springs springs.c)
target_include_directories(data_springs SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR})
target_link_libraries(data_springs PRIVATE sinew_io ${JANSSON_LIBRARY})
set_target_properties(data_springs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
sinew_settings(data_springs)

add_executable(data_feet feet.c)
target_link_libraries(data_feet PRIVATE sinew_io sinew_hike)
set_target_properties(data_feet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
sinew_settings(data_feet)
