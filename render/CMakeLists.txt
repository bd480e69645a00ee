find_path(STB_INCLUDE_DIR stb/stb_image.h REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)
find_path(GIF_INCLUDE_DIR gif_lib.h REQUIRED)
find_library(GIF_LIBRARY gif REQUIRED)

add_library(sinew_render STATIC
  bones.c decode.c draw.c gif.c ground.c image.c light.c palette.c png.c raster.c shapes.c
  support.c terrain.c text.c texture.c view.c)
target_include_directories(sinew_render PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(sinew_render SYSTEM PUBLIC ${STB_INCLUDE_DIR} ${GIF_INCLUDE_DIR})
target_link_libraries(sinew_render PUBLIC sinew_io sinew ${STB_LIBRARY} ${GIF_LIBRARY}
  $<$<BOOL:${UNIX}>:m>)
sinew_settings(sinew_render)
