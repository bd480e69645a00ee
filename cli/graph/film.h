/* Poses of a scripted run, kept so that they can be looked at in any order. */
#ifndef SINEW_CLI_GRAPH_FILM_H
#define SINEW_CLI_GRAPH_FILM_H

#include "stage.h"

typedef struct cli_still {
    double time;         /* What is wanted; after recording, that of the nearest frame. */
    sinew_matrix *model; /* With the character where it stands. */
    float *morph_weights;
    char states[64]; /* With the newest montage, as in "run, wave". */
} cli_still;

/* Runs the stage to the end of its script. Free the stills even if it fails. */
sinew_result cli_record(cli_stage *stage, cli_still *stills, uint32_t count, sinew_error *error);
void cli_free_stills(cli_still *stills, uint32_t count);

#endif
