# Sets SINEW_VIEW_MISSING, in place of building libsinew_view, if something that it needs is absent.
find_path(CIVETWEB_INCLUDE_DIR civetweb.h)
find_library(CIVETWEB_LIBRARY civetweb)
find_program(SINEW_NODE NAMES node nodejs)
set(missing "")
if(NOT SINEW_VIEW)
  set(missing "it was configured with SINEW_VIEW off")
elseif(NOT CIVETWEB_INCLUDE_DIR OR NOT CIVETWEB_LIBRARY)
  set(missing "civetweb was not found")
elseif(NOT SINEW_NODE OR NOT EXISTS ${SINEW_NODE})
  set(missing "Node.js, which bundles the page, was not found")
elseif(NOT EXISTS ${PROJECT_SOURCE_DIR}/node_modules/esbuild)
  set(missing "the page's packages were not installed with 'npm ci'")
endif()
if(missing)
  message(STATUS "Building without the viewer: ${missing}")
  set(SINEW_VIEW_MISSING "${missing}" PARENT_SCOPE)
  return()
endif()

set(page ${CMAKE_CURRENT_BINARY_DIR}/page)
set(page_files ${page}/index.html ${page}/app.js ${page}/app.css)
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/viewer/*)
add_custom_command(OUTPUT ${page_files}
  COMMAND ${SINEW_NODE} web/viewer/build.mjs ${page}
  DEPENDS ${page_sources} ${PROJECT_SOURCE_DIR}/package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Bundling the viewer's page"
  VERBATIM)
sinew_embed(sinew_view_page sv_ ${page_files})

add_library(sinew_view STATIC
  commands.c crowd.c frame.c history.c past.c preview.c publish.c script.c subjects.c support.c
  targets.c timeline.c view.c
  describe/controls.c describe/geometry.c describe/graph.c describe/logic.c describe/nodes.c
  describe/scene.c describe/sources.c
  server/guard.c server/message.c server/post.c server/routes.c server/server.c server/socket.c)
target_include_directories(sinew_view PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(sinew_view SYSTEM PRIVATE ${CIVETWEB_INCLUDE_DIR} ${JANSSON_INCLUDE_DIR})
target_link_libraries(sinew_view PUBLIC sinew)
sinew_settings(sinew_view)
sinew_library(sinew_view view "The browser viewer of sinew, for a game to serve"
  OBJECTS sinew_view_page sinew_os NEEDS ${CIVETWEB_LIBRARY} ${JANSSON_LIBRARY}
  SYSTEM ${SINEW_SOCKET_LIBRARIES})
