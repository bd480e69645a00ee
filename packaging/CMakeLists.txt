# What `cmake --install` and `cpack` deliver. The target sinew-package builds all of it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_custom_target(sinew-package ALL)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sinew)

# The pkg-config files find the rest from where they lie, so the whole can be moved.
file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" to_prefix ${to_prefix})
set(prefix "\${prefix}")
cmake_path(APPEND prefix ${CMAKE_INSTALL_LIBDIR} OUTPUT_VARIABLE pc_libdir)
cmake_path(APPEND prefix ${CMAKE_INSTALL_INCLUDEDIR} OUTPUT_VARIABLE pc_includedir)

set(absent_headers)
set(components)
set(needs_of_components)
foreach(library sinew sinew_io sinew_vmc sinew_view sinew_gpu)
  if(NOT TARGET ${library})
    foreach(header IN LISTS SINEW_HEADERS_OF_${library})
      list(APPEND absent_headers PATTERN ${header} EXCLUDE)
    endforeach()
    continue()
  endif()
  foreach(target ${library} ${library}_shared)
    if(TARGET ${target})
      add_dependencies(sinew-package ${target})
      install(TARGETS ${target} EXPORT sinew INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    endif()
  endforeach()

  get_target_property(name ${library} EXPORT_NAME)
  get_target_property(description ${library} SINEW_DESCRIPTION)
  get_target_property(needs ${library} SINEW_NEEDS)
  get_target_property(system ${library} SINEW_SYSTEM)
  list(APPEND components ${name})
  string(APPEND needs_of_components "set(_sinew_needs_${name} \"${needs}\")\n")

  set(pc_private ${needs} ${system})
  list(TRANSFORM pc_private PREPEND -l)
  list(JOIN pc_private " " pc_private)
  if(library STREQUAL sinew)
    set(pc_requires "")
    set(pc_libs "-lsinew -lm -pthread")
    if(WIN32)
      set(pc_libs -lsinew)
    endif()
  else()
    set(pc_requires "sinew = ${PROJECT_VERSION}")
    set(pc_libs -l${library})
  endif()
  string(REPLACE _ - module ${library})
  configure_file(sinew.pc.in ${module}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${module}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
foreach(need sinew_draco sinew_jansson sinew_meshoptimizer sinew_civetweb)
  if(TARGET ${need})
    install(TARGETS ${need})
  endif()
endforeach()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/sinew TYPE INCLUDE ${absent_headers})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE
  DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/sinew RENAME copyright)
install(FILES ${PROJECT_SOURCE_DIR}/schema/graph.schema.json
  DESTINATION ${CMAKE_INSTALL_DATADIR}/sinew)

install(EXPORT sinew NAMESPACE sinew:: FILE sinew-targets.cmake DESTINATION ${config_folder})
configure_file(sinew-config.cmake.in sinew-config.cmake @ONLY)
write_basic_package_version_file(sinew-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sinew-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/sinew-config-version.cmake DESTINATION ${config_folder})

if(TARGET sinew_cli)
  add_dependencies(sinew-package sinew_cli)
  install(TARGETS sinew_cli)
endif()
if(TARGET sinew_cli AND NOT WIN32 AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  add_custom_command(OUTPUT sinew.1 sinew.bash
    COMMAND sinew_cli --man-page > sinew.1
    COMMAND sinew_cli --bash-completion > sinew.bash
    DEPENDS sinew_cli
    COMMENT "Writing the man page and the completion"
    VERBATIM)
  target_sources(sinew-package PRIVATE sinew.1 sinew.bash)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sinew.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sinew.bash
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME sinew)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(deb.cmake)
endif()
