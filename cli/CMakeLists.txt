add_executable(sinew_cli
  commands/bench.c commands/export.c commands/info.c commands/pack.c commands/pose.c
  commands/render.c
  asset.c clip_report.c help.c json.c main.c motion.c options.c platform.c progress.c sample.c
  text.c)
set_target_properties(sinew_cli PROPERTIES OUTPUT_NAME sinew)
target_include_directories(sinew_cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sinew_cli PRIVATE sinew_render sinew_io sinew)
sinew_settings(sinew_cli)
