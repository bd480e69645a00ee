add_library(sinew_vmc_test_support STATIC wire.c)
target_link_libraries(sinew_vmc_test_support PUBLIC sinew_test_support)
sinew_settings(sinew_vmc_test_support)

# These link the codec alone, which shows that it needs nothing of the rest.
foreach(topic osc messages frames hostile)
  sinew_test(vmc_${topic} SOURCES ${topic}.c LIBRARIES sinew_vmc_test_support sinew_vmc_codec)
endforeach()
foreach(topic avatar udp recording soak)
  sinew_test(vmc_${topic} SOURCES ${topic}.c LIBRARIES sinew_vmc_test_support sinew_vmc sinew_io)
endforeach()

if(WIN32)
  return()
endif()
find_library(LIBLO_LIBRARY lo REQUIRED)
sinew_test(vmc_liblo SOURCES liblo.c LIBRARIES sinew_vmc_test_support sinew_vmc ${LIBLO_LIBRARY})

if(SINEW_TOOLS)
  sinew_test(vmc_commands SOURCES commands.c
    LIBRARIES sinew_vmc_test_support sinew_cli_test_support sinew_mannequin sinew_vmc sinew_io)
endif()
