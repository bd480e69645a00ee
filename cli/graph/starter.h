/* Writes a first graph for a model, as JSON laid out for people to edit. */
#ifndef SINEW_CLI_GRAPH_STARTER_H
#define SINEW_CLI_GRAPH_STARTER_H

#include "command.h"

/* Where a clip that is not the model's own comes from. */
typedef struct cli_clip_source {
    const char *file; /* NULL for one of its own. */
    const char *name; /* NULL if it is the file's only clip. */
} cli_clip_source;

/* The paths go into the graph as they are. `sources` has one for each clip, or is NULL. The caller
 * frees *text. */
sinew_result cli_write_starter(const sinew_model *model, const char *model_path,
                               const cli_clip_source *sources, char **text, sinew_error *error);

#endif
