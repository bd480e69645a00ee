/* Live capture as an input of a graph. */
#ifndef SINEW_LIVE_H
#define SINEW_LIVE_H

#include "character.h"
#include "humanoid.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Gives a frame to the "live_bones" and "live_morphs" nodes that name `source`. Like a parameter,
 * it counts from the next update, holds until it is replaced, and is part of a save. Call it in
 * every frame with the latest capture; one that is not new costs little. */
SINEW_API sinew_result sinew_character_set_capture(sinew_character character, const char *source,
                                                   const sinew_capture *capture,
                                                   sinew_error *error);

/* The sources that a graph names; NULL past the last. */
SINEW_API const char *sinew_graph_get_live_source(const sinew_graph *graph, uint32_t index);

#ifdef __cplusplus
}
#endif
#endif
