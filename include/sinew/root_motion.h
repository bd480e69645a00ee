/* Root motion: a clip's travel and turning, taken out of the pose and handed to the game. */
#ifndef SINEW_ROOT_MOTION_H
#define SINEW_ROOT_MOTION_H

#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What happens to the motion of clips that have "root_motion". */
typedef uint32_t sinew_motion_mode;
enum {
    SINEW_MOTION_EVERYTHING = 0, /* It is blended as the poses are. */
    SINEW_MOTION_MONTAGES = 1,   /* The newest montage gives all of its own, and the rest none. */
    SINEW_MOTION_IGNORE = 2,     /* It is taken out of the pose and thrown away. */
    SINEW_MOTION_OFF = 3         /* It stays in the pose. */
};

SINEW_API sinew_result sinew_character_set_motion_mode(sinew_character character,
                                                       sinew_motion_mode mode, sinew_error *error);

/* The motion since it was last taken, in the character's frame as it then was: compose it onto the
 * character's transform. It is ready after an update, with no pose. Peeking leaves it there. */
SINEW_API sinew_result sinew_character_take_motion(sinew_character character, sinew_transform *out,
                                                   sinew_error *error);
SINEW_API sinew_result sinew_character_peek_motion(sinew_character character, sinew_transform *out,
                                                   sinew_error *error);

/* Takes the motion, places the character by it, and gives the new transform in `out`, which may be
 * NULL. For a game with no collisions to resolve. */
SINEW_API sinew_result sinew_character_apply_motion(sinew_character character, sinew_transform *out,
                                                    sinew_error *error);

/* Where the warp windows that name `target` bring the character: a position in world space, and a
 * yaw in radians. Move it as often as you like. Warping reads the character's own transform, so
 * keep that up to date with sinew_character_place. */
SINEW_API sinew_result sinew_character_set_warp_target(sinew_character character,
                                                       const char *target, sinew_vec3 position,
                                                       float yaw, sinew_error *error);
SINEW_API sinew_result sinew_character_clear_warp_target(sinew_character character,
                                                         const char *target, sinew_error *error);

/* The motion of one of a graph's clips or montages from one time to another, without playing it.
 * Times outside a looping clip count its laps; others are clamped. A montage's links are ignored.
 */
SINEW_API sinew_result sinew_graph_get_motion(const sinew_graph *graph, const char *name,
                                              double from, double to, sinew_transform *out,
                                              sinew_error *error);

/* The times at which a foot comes down, for sync markers. Gives their count, and writes as many as
 * fit. A graph's clips can ask for these with "contacts". */
SINEW_API sinew_result sinew_clip_find_contacts(const sinew_clip *clip, const sinew_mesh *mesh,
                                                const char *bone, bool loop, double *times,
                                                uint32_t capacity, uint32_t *count,
                                                sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
