add_executable(sinew-scene scene.c)
target_link_libraries(sinew-scene PRIVATE sinew_io)
sinew_settings(sinew-scene)

if(WIN32)
  # Beside the DLLs, where Windows looks for them.
  add_executable(sinew-scene-shared scene.c)
  target_link_libraries(sinew-scene-shared PRIVATE sinew_io_shared)
  set_target_properties(sinew-scene-shared PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/shared)
  sinew_settings(sinew-scene-shared)
endif()

if(TARGET sinew_mannequin)
  add_executable(sinew-write-mannequin mannequin.c)
  target_link_libraries(sinew-write-mannequin PRIVATE sinew_mannequin sinew_io)
  sinew_settings(sinew-write-mannequin)
endif()
