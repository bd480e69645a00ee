add_executable(sinew_cli
  commands/bench.c commands/check.c commands/export.c commands/graph.c commands/info.c
  commands/init.c commands/pack.c commands/pose.c commands/render.c commands/run.c
  commands/map.c commands/retarget.c commands/schema.c
  commands/view.c commands/vmc.c
  bench/crowd.c bench/gpu.c
  vmc/convert.c vmc/listen.c vmc/monitor.c vmc/outlet.c vmc/print.c vmc/puppet.c vmc/record.c
  vmc/fit.c vmc/origin.c vmc/relay.c vmc/replay.c vmc/send.c
  graph/actions.c graph/detail.c graph/dot.c graph/edits.c graph/files.c graph/film.c
  graph/items.c graph/lods.c graph/montages.c graph/params.c graph/roles.c graph/saves.c
  graph/script.c graph/shape.c graph/stage.c graph/starter.c graph/timelines.c graph/trace.c
  graph/journeys.c graph/terrain.c graph/travel.c
  asset.c avatar_report.c bones.c clip_report.c completion.c compress.c folder.c help.c json.c
  load_arguments.c main.c man_page.c mirror.c motion.c options.c performance.c platform.c plot.c
  progress.c sample.c save.c text.c text_list.c trim.c ${SINEW_PLATFORM}.c)
set_target_properties(sinew_cli PROPERTIES OUTPUT_NAME sinew)
target_include_directories(sinew_cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sinew_cli PRIVATE sinew_render sinew_io sinew_vmc sinew_gpu sinew)
sinew_settings(sinew_cli)

if(SINEW_VIEW AND CIVETWEB_INCLUDE_DIR AND CIVETWEB_LIBRARY)
  target_sources(sinew_cli PRIVATE vmc/pages.c)
  target_include_directories(sinew_cli SYSTEM PRIVATE ${CIVETWEB_INCLUDE_DIR})
  target_link_libraries(sinew_cli PRIVATE ${CIVETWEB_LIBRARY} ${SINEW_SOCKET_LIBRARIES})
else()
  set_source_files_properties(vmc/relay.c PROPERTIES
    COMPILE_DEFINITIONS "CLI_RELAY_MISSING=\"civetweb was not found, or SINEW_VIEW is off\"")
endif()

if(TARGET sinew_view)
  set(examples ${PROJECT_SOURCE_DIR}/examples)
  sinew_embed(sinew_cli_demo cli_ ${examples}/locomotion.json ${examples}/combo.json)
  target_sources(sinew_cli PRIVATE
    view/crowd.c view/demo.c view/files.c view/reloader.c view/session.c view/show.c)
  target_link_libraries(sinew_cli PRIVATE sinew_cli_demo sinew_mannequin sinew_view)
else()
  set_source_files_properties(commands/view.c PROPERTIES
    COMPILE_DEFINITIONS "CLI_VIEW_MISSING=\"${SINEW_VIEW_MISSING}\"")
endif()
