# The other headers are the core's.
set(SINEW_HEADERS_OF_sinew_io io.h)
set(SINEW_HEADERS_OF_sinew_vmc osc.h vmc.h vmc_message.h vmc_recording.h vmc_udp.h)
set(SINEW_HEADERS_OF_sinew_view view.h)
set(SINEW_HEADERS_OF_sinew_gpu gpu.h)

# sinew_hide_internals(TARGET): only what is marked SINEW_API can be seen from outside a shared
# library, be it ours or a user's that holds the static one.
function(sinew_hide_internals target)
  if(UNIX)
    set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden)
    target_compile_definitions(${target} PRIVATE
      "SINEW_API=__attribute__((visibility(\"default\")))")
  endif()
endfunction()

# sinew_export_list(LIBRARY OUT): a .def file with what the library's headers mark SINEW_API. With
# dllexport in its place, every program that linked the static library would export it too.
function(sinew_export_list library out)
  set(folder ${PROJECT_SOURCE_DIR}/include/sinew)
  set(headers ${SINEW_HEADERS_OF_${library}})
  if(NOT headers)
    file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.h)
    list(REMOVE_ITEM headers
      ${SINEW_HEADERS_OF_sinew_io} ${SINEW_HEADERS_OF_sinew_vmc} ${SINEW_HEADERS_OF_sinew_view}
      ${SINEW_HEADERS_OF_sinew_gpu})
  endif()
  set(exports "EXPORTS\n")
  foreach(header IN LISTS headers)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${header})
    file(READ ${folder}/${header} text)
    string(REGEX MATCHALL "\nSINEW_API[A-Za-z0-9_* \r\n]+" declarations "${text}")
    foreach(declaration IN LISTS declarations)
      string(REGEX MATCH "[a-z0-9_]+$" symbol "${declaration}")
      string(APPEND exports "${symbol}\n")
    endforeach()
  endforeach()
  set(${out} ${CMAKE_CURRENT_BINARY_DIR}/${library}.def PARENT_SCOPE)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${library}.def CONTENT "${exports}")
endfunction()

# sinew_library(TARGET NAME DESCRIPTION [OBJECTS target...] [NEEDS file...] [SYSTEM name...])
# Makes a static library public as sinew::NAME, and links the same objects as sinew::NAME_shared.
# OBJECTS are object libraries that belong in it. NEEDS and SYSTEM are what it links privately:
# files, which a user of the installed package has to find again, and the compiler's own libraries.
function(sinew_library target name description)
  cmake_parse_arguments(ARG "" "" "OBJECTS;NEEDS;SYSTEM" ${ARGN})
  set(objects)
  foreach(part IN LISTS ARG_OBJECTS)
    list(APPEND objects $<TARGET_OBJECTS:${part}>)
  endforeach()
  foreach(part IN LISTS target ARG_OBJECTS)
    sinew_hide_internals(${part})
  endforeach()
  target_sources(${target} PRIVATE ${objects})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  add_library(sinew::${name} ALIAS ${target})

  set(needs)
  set(files)
  foreach(file IN LISTS ARG_NEEDS)
    if(TARGET ${file})
      # Linked as a file rather than a target, so that a project in plain C need not enable C++.
      add_dependencies(${target} ${file})
      set(need ${file})
      set(file $<TARGET_FILE:${file}>)
    else()
      cmake_path(GET file STEM need)
      string(REGEX REPLACE "^lib" "" need ${need})
    endif()
    list(APPEND needs ${need})
    list(APPEND files ${file})
    target_link_libraries(${target} PRIVATE
      $<BUILD_INTERFACE:${file}> $<INSTALL_INTERFACE:sinew::needs_${need}>)
  endforeach()
  target_link_libraries(${target} PRIVATE ${ARG_SYSTEM})
  set_target_properties(${target} PROPERTIES
    SINEW_DESCRIPTION "${description}" SINEW_NEEDS "${needs}" SINEW_SYSTEM "${ARG_SYSTEM}")

  set(shared)
  if(UNIX OR WIN32)
    set(shared ${target}_shared)
    add_library(${shared} SHARED $<TARGET_OBJECTS:${target}> ${objects})
    add_library(sinew::${name}_shared ALIAS ${shared})
    add_dependencies(${shared} ${target})
    set_target_properties(${shared} PROPERTIES
      OUTPUT_NAME ${target} EXPORT_NAME ${name}_shared LINKER_LANGUAGE C
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/shared
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/shared
      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
    target_link_libraries(${shared} PRIVATE ${files} ${ARG_SYSTEM})
    if(target STREQUAL sinew)
      target_include_directories(${shared} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
      target_link_libraries(${shared} PUBLIC ${SINEW_SYSTEM_LIBRARIES})
    else()
      target_link_libraries(${shared} PUBLIC sinew_shared)
    endif()
    if(WIN32)
      sinew_export_list(${target} exports)
      target_sources(${shared} PRIVATE ${exports})
      if(MSVC)
        # Otherwise the import library would have the static one's name.
        set_target_properties(${shared} PROPERTIES ARCHIVE_OUTPUT_NAME ${shared})
        target_compile_definitions(${shared} INTERFACE "SINEW_API=__declspec(dllimport)")
      endif()
    elseif(NOT APPLE)
      set_target_properties(${shared} PROPERTIES INSTALL_RPATH $ORIGIN)
      target_link_options(${shared} PRIVATE LINKER:--exclude-libs,ALL)
    endif()
    if(SINEW_SANITIZE)
      target_link_options(${shared} PRIVATE -fsanitize=${SINEW_SANITIZE})
    endif()
  endif()

  # Another project builds only the libraries that it links.
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT SINEW_INSTALL)
    foreach(part IN LISTS target shared ARG_OBJECTS ARG_NEEDS)
      if(TARGET ${part})
        set_target_properties(${part} PROPERTIES EXCLUDE_FROM_ALL ON)
      endif()
    endforeach()
  endif()
endfunction()
