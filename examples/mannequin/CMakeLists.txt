add_library(sinew_mannequin STATIC
  actions.c body.c bones.c clips.c controls.c fights.c gaits.c head.c jumps.c loft.c
  mannequin.c sculpt.c spline.c)
target_include_directories(sinew_mannequin PUBLIC include)
target_link_libraries(sinew_mannequin PUBLIC sinew)
sinew_settings(sinew_mannequin)
