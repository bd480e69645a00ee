add_library(sinew_humanoid_rigs STATIC rigs.c schemes.c)
target_include_directories(sinew_humanoid_rigs PUBLIC . ../io)
target_link_libraries(sinew_humanoid_rigs PUBLIC sinew_io_fixture)
sinew_settings(sinew_humanoid_rigs)

foreach(name guess retarget export mapping)
  sinew_test(humanoid_${name} SOURCES ${name}.c LIBRARIES sinew_humanoid_rigs)
endforeach()
