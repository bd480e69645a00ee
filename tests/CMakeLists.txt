find_library(CMOCKA_LIBRARY cmocka REQUIRED)

add_library(sinew_test_support STATIC support/check.c)
target_include_directories(sinew_test_support PUBLIC support)
target_link_libraries(sinew_test_support PUBLIC sinew ${CMOCKA_LIBRARY})
sinew_settings(sinew_test_support)

# sinew_test(NAME SOURCES file... [LIBRARIES target...]): a cmocka program that ctest runs.
function(sinew_test name)
  cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test_${name} ${TEST_SOURCES})
  target_link_libraries(test_${name} PRIVATE sinew_test_support ${TEST_LIBRARIES})
  set_target_properties(test_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  sinew_settings(test_${name})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_subdirectory(core)
if(SINEW_IO)
  add_subdirectory(io)
  if(SINEW_TOOLS)
    add_subdirectory(cli)
    add_subdirectory(examples)
    if(SINEW_BENCH)
      add_subdirectory(bench)
    endif()
  endif()
endif()
