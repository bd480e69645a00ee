# The target sinew-wheel, which writes the Python package to dist/ in the build folder.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR CMAKE_CROSSCOMPILING)
  return()
endif()
set(SINEW_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that builds the wheel")

# Every build compiles the glue, so that it cannot fall behind the headers.
add_library(sinew_python_glue OBJECT
  glue/characters.c glue/poses.c glue/tables.c)
target_include_directories(sinew_python_glue PRIVATE ${PROJECT_SOURCE_DIR}/include)
sinew_settings(sinew_python_glue)
sinew_hide_internals(sinew_python_glue)

# It links the archives as files, in order to choose the static form of what they need.
add_library(sinew_python MODULE EXCLUDE_FROM_ALL $<TARGET_OBJECTS:sinew_python_glue>)
add_dependencies(sinew_python sinew_io)
set_target_properties(sinew_python PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(sinew_python PRIVATE $<TARGET_FILE:sinew_io> $<TARGET_FILE:sinew>)
target_link_options(sinew_python PRIVATE LINKER:--exclude-libs,ALL,--no-undefined)
if(SINEW_SANITIZE)
  target_link_options(sinew_python PRIVATE -fsanitize=${SINEW_SANITIZE})
else()
  target_link_options(sinew_python PRIVATE $<$<CONFIG:Release>:-s>)
endif()

set(stage ${CMAKE_CURRENT_BINARY_DIR}/stage)
set(copy_licences COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/LICENSE ${stage})
get_target_property(needs sinew_io SINEW_NEEDS)
get_target_property(system sinew_io SINEW_SYSTEM)
foreach(need IN LISTS needs)
  # Another project's library goes into the wheel only together with its licence.
  string(REGEX REPLACE "^sinew_" "" name ${need})
  if(TARGET ${need})
    set(file $<TARGET_FILE:${need}>)
    set(licence ${SINEW_SOURCES}/${name}/LICENSE)
    if(NOT EXISTS ${licence})
      string(APPEND licence .md)
    endif()
  else()
    set(licence /usr/share/doc/lib${name}-dev/copyright)
    if(EXISTS ${licence})
      find_library(SINEW_PYTHON_${name} lib${name}.a)
    endif()
    find_library(SINEW_PYTHON_${name} ${name} REQUIRED)
    set(file ${SINEW_PYTHON_${name}})
  endif()
  target_link_libraries(sinew_python PRIVATE ${file})
  if(EXISTS ${licence} AND NOT file MATCHES "\\.so$")
    list(APPEND copy_licences COMMAND ${CMAKE_COMMAND} -E copy ${licence} ${stage}/LICENSE.${name})
  endif()
endforeach()
target_link_libraries(sinew_python PRIVATE ${system} Threads::Threads m)

file(CONFIGURE OUTPUT VERSION CONTENT "${PROJECT_VERSION}\n")
# The pages that the manual links to are not in the wheel.
file(READ ${PROJECT_SOURCE_DIR}/docs/python.md manual)
string(REGEX REPLACE "\\[([^]]*)\\]\\([^)#][^)]*\\)" "\\1" manual "${manual}")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/README.md "${manual}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/python.md)

add_custom_target(sinew-wheel
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${stage} ${PROJECT_BINARY_DIR}/dist
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/sinew ${stage}/sinew
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:sinew_python> ${stage}/sinew
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/pyproject.toml VERSION README.md
    ${stage}
  ${copy_licences}
  COMMAND ${SINEW_PYTHON} -m build --wheel --no-isolation --outdir ${PROJECT_BINARY_DIR}/dist
    -C--build-option=--plat-name=linux_${CMAKE_SYSTEM_PROCESSOR} ${stage}
  COMMENT "Building the Python wheel" VERBATIM)
