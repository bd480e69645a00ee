/* What the viewer's file gives, whatever its kind: always a graph. */
#ifndef SINEW_CLI_VIEW_SHOW_H
#define SINEW_CLI_VIEW_SHOW_H

#include "session.h"

typedef struct cli_show {
    sinew_graph *graph; /* NULL if loading failed. */
    bool is_just_clips; /* The graph is the one that sinew makes for a model. */
    const char *sources[SINEW_VMC_MAX_PORTS]; /* The live source of each port. */
    char *errors, *warnings;                  /* A line each; NULL if there are none. */
} cli_show;

/* `path` NULL: the demo. Free it even if loading fails. */
sinew_result cli_show_load(cli_show *show, const char *path, const cli_view_arguments *arguments,
                           sinew_error *error);
void cli_show_free(cli_show *show);

/* In demo.c: the mannequin, and the little that a game would do for it before each step. */
sinew_result cli_demo_graph(bool with_logic, cli_asset *asset, sinew_error *error);
void cli_demo_move(sinew_character character, double dt);

#endif
