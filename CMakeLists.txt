cmake_minimum_required(VERSION 3.21)
project(sinew VERSION 0.1.0 LANGUAGES C)

option(SINEW_IO "Build libsinew_io, which needs jansson and meshoptimizer" ON)
option(SINEW_TOOLS "Build the command and the examples" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_VIEW "Build the viewer, if civetweb and Node.js are installed" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_BENCH "Build the benchmark" OFF)
option(SINEW_WERROR "Treat warnings as errors" OFF)
set(SINEW_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/embed.cmake)
include(cmake/settings.cmake)

add_subdirectory(src)
add_subdirectory(vmc)
if(SINEW_IO)
  add_subdirectory(io)
  add_subdirectory(view)
  if(SINEW_TOOLS)
    add_subdirectory(render)
    add_subdirectory(cli)
    add_subdirectory(examples)
  endif()
  if(SINEW_BENCH)
    add_subdirectory(bench)
  endif()
endif()

# The one test that needs no cmocka, so that every cross build can run it.
add_executable(sinew-golden EXCLUDE_FROM_ALL
  tests/core/golden.c tests/core/crowd.c tests/core/digest.c tests/core/puppet.c tests/core/scene.c
  tests/core/shows.c tests/core/troupe.c)
target_link_libraries(sinew-golden PRIVATE sinew)
sinew_settings(sinew-golden)

if(SINEW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
