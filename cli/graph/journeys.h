/* Finds the clips that carry a character over the ground. */
#ifndef SINEW_CLI_GRAPH_JOURNEYS_H
#define SINEW_CLI_GRAPH_JOURNEYS_H

#include "command.h"

/* The mesh's topmost bone that ends the clip well away from where it starts, and takes much of the
 * body with it; SINEW_NONE if the clip stays on the spot. */
sinew_result cli_find_carrier(const sinew_mesh *mesh, const sinew_clip *clip, int32_t *bone,
                              sinew_error *error);

#endif
