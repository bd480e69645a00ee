add_executable(sinew-scene scene.c)
target_link_libraries(sinew-scene PRIVATE sinew_io)
sinew_settings(sinew-scene)

if(TARGET sinew_mannequin)
  add_executable(sinew-write-mannequin mannequin.c)
  target_link_libraries(sinew-write-mannequin PRIVATE sinew_mannequin sinew_io)
  sinew_settings(sinew-write-mannequin)
endif()
