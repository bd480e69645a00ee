/* One clip on its own, with no character. */
#ifndef SINEW_VIEW_PREVIEW_H
#define SINEW_VIEW_PREVIEW_H

#include "support.h"

/* Zero is none. */
typedef struct sv_preview {
    sinew_graph *graph;
    sinew_graph_clip_info clip;
    uint32_t index; /* Among the graph's listed clips. */
    double time;
    sinew_pose *pose, *difference;
    sinew_springs *springs; /* NULL if nothing swings. */
    sinew_matrix *model;
    float *morph_weights;
} sv_preview;

/* A failure leaves it as it was. */
sinew_result sv_preview_open(sv_preview *preview, sinew_character character, uint32_t index,
                             double time, sinew_error *error);
void sv_preview_close(sv_preview *preview);

/* It loops. */
void sv_preview_advance(sv_preview *preview, double dt);

/* Moves to the clip of the same name if the character has another graph now, or else closes. */
void sv_preview_follow(sv_preview *preview, sinew_character character);

#endif
