# A user's project, in plain C. scripts/check-packages copies it and its programs out of the checkout.
cmake_minimum_required(VERSION 3.21)
project(user C)

if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(sinew GIT_REPOSITORY ${FROM_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(sinew)
elseif(FROM_FOLDER)
  add_subdirectory(${FROM_FOLDER} _deps/sinew-build)
else()
  find_package(sinew 0.1 REQUIRED COMPONENTS ${COMPONENTS})
endif()

# Each program is built if it is given libraries, as in -Dhero=sinew::io.
foreach(program core hero live)
  if(${program})
    add_executable(${program} ${program}.c)
    target_compile_options(${program} PRIVATE -std=c11 -Wall -Wextra -Wpedantic -Werror)
    target_link_libraries(${program} PRIVATE ${${program}})
  endif()
endforeach()
