/* Characters made of several meshes, and graphs made of several graphs. */
#ifndef SINEW_COMPOSE_H
#define SINEW_COMPOSE_H

#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Makes it show the leader's pose of the same frame, by the names of bones and curves, and at the
 * leader's level of detail. It then runs no graph and sends no events. While it is visible, so is
 * the leader. If the leader is destroyed it holds its last pose. A zero leader starts its own graph
 * again. */
SINEW_API sinew_result sinew_character_follow(sinew_character character, sinew_character leader,
                                              sinew_error *error);

/* Feeds the "copy_pose" nodes that name `source` with another character's pose, as it was before
 * each frame. A zero character ends that, and the last pose stays. */
SINEW_API sinew_result sinew_character_set_pose_source(sinew_character character,
                                                       const char *source, sinew_character other,
                                                       sinew_error *error);

/* Puts the "layers" of a graph in place of the bodies of the "linked_layer" nodes of those names.
 * `name` is the prefix of what the graph declares, as in "rifle.reload". A fade above 0 asks an
 * inertial node to smooth the change. This is an edit: it builds a graph, which equal edits share.
 */
SINEW_API sinew_result sinew_character_link_layers(sinew_character character, const char *name,
                                                   const sinew_graph *graph, double fade,
                                                   sinew_error *error);

/* Gives those layers their own bodies back. */
SINEW_API sinew_result sinew_character_unlink_layers(sinew_character character, const char *name,
                                                     double fade, sinew_error *error);

/* Runs `graph` after the main one on every character with this mesh, now and to come. Its "input"
 * nodes give the main pose, and what it declares has the prefix "post_process.". NULL ends it. */
SINEW_API sinew_result sinew_world_set_post_process(sinew_world *world, const sinew_mesh *mesh,
                                                    const sinew_graph *graph, sinew_error *error);
SINEW_API sinew_result sinew_character_enable_post_process(sinew_character character, bool enabled,
                                                           sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
