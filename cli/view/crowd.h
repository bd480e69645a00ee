/* Others who stand around the character and do as it does, each a little out of step. They have a
 * world of their own, so that they leave its history and its scripts alone. */
#ifndef SINEW_CLI_VIEW_CROWD_H
#define SINEW_CLI_VIEW_CROWD_H

#include "command.h"

#include <sinew/view.h>

enum { CLI_MOST_IN_CROWD = 10000 };

/* Start with zeros, and `threads`. */
typedef struct cli_crowd {
    uint32_t threads;
    sinew_world *world;
    sinew_graph *graph;
    uint64_t source; /* The hash of the graph or clip that it was made for. */
    sinew_character *members;
    uint32_t count, next_judged;
    uint32_t montage; /* The hero's newest play that they have copied. */
} cli_crowd;

/* Before the hero's step, or in its place: follows the wishes, and copies the hero's inputs. */
sinew_result cli_crowd_follow(cli_crowd *crowd, sinew_view *view, sinew_character hero,
                              sinew_error *error);
/* After it. */
void cli_crowd_step(cli_crowd *crowd, double dt);
void cli_crowd_place(cli_crowd *crowd, const sinew_view *view, sinew_character hero);

void cli_crowd_close(cli_crowd *crowd);

#endif
