/* Rollback and replay. A save holds all that decides a character's future, so after a restore the
 * same calls give the same bits, in any character on any platform. */
#ifndef SINEW_SAVE_H
#define SINEW_SAVE_H

#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

/* It keeps the assets that it names alive, and belongs to no world. */
typedef struct sinew_save sinew_save;

/* `allocator` may be NULL. */
SINEW_API sinew_result sinew_save_create(const sinew_allocator *allocator, sinew_save **out,
                                         sinew_error *error);
SINEW_API void sinew_save_destroy(sinew_save *save);

enum {
    /* Leave out the published pose, pins, morph overrides, snapshots, and what inertial
     * nodes and interpolation remember. It is far smaller and quicker, and states, events and root
     * motion are still exact. */
    SINEW_SAVE_WITHOUT_POSES = 1 << 0,

    /* Send an End for each window that is open now but not in the save, and a Begin
     * for the reverse. Otherwise a restore sends nothing. */
    SINEW_RESTORE_RECONCILE = 1 << 1,

    /* Keep the character's own visibility, level of detail and pacing, as a client
     * does with its server's saves. */
    SINEW_RESTORE_KEEP_DETAIL = 1 << 2
};

/* Saving over an earlier save of the same graph allocates only if the character has since come to
 * keep more poses, or more overrides from outside the graph. */
SINEW_API sinew_result sinew_character_save(sinew_character character, sinew_save *save,
                                            uint32_t flags, sinew_error *error);

/* The character moves to the save's graph, if that is another, and so to its mesh unless it was
 * created with one. Until its next update, its plan is worked out again from the restored state and
 * parameters. */
SINEW_API sinew_result sinew_character_restore(sinew_character character, const sinew_save *save,
                                               uint32_t flags, sinew_error *error);

/* Of the graph and the logic's state. Poses and the settings of detail are left out, so a server
 * and its clients can compare, as long as those settings stop no clock: see docs/rollback.md. A
 * save's is that of its character when it was made. */
SINEW_API uint64_t sinew_character_hash(sinew_character character);
SINEW_API uint64_t sinew_save_hash(const sinew_save *save);

/* Writes a line for each parameter, node, montage or other part that differs; nothing if the hashes
 * are equal. Like snprintf, it returns the length that the whole would have. */
SINEW_API size_t sinew_save_diff(const sinew_save *a, const sinew_save *b, char *buffer,
                                 size_t size);

/* As bytes for a file or the network, which the same release of sinew reads on any platform. */
SINEW_API size_t sinew_save_size(const sinew_save *save);
SINEW_API sinew_result sinew_save_write(const sinew_save *save, void *bytes, size_t capacity,
                                        sinew_error *error);

/* The bytes name assets by hash: the graph must be one that a character of the world has or that
 * was added to it, and other clips its model's or added. Damaged bytes are refused, and so
 * are forged ones unless they are safe to play. */
SINEW_API sinew_result sinew_save_read(sinew_save *save, sinew_world *world, const void *bytes,
                                       size_t size, sinew_error *error);

/* The world keeps them for as long as it lives. */
SINEW_API sinew_result sinew_world_add_graph(sinew_world *world, const sinew_graph *graph,
                                             sinew_error *error);
SINEW_API sinew_result sinew_world_add_clip(sinew_world *world, const sinew_clip *clip,
                                            sinew_error *error);

/* Notes its frames and what the game tells it, as a script for `sinew run`. A recording that starts
 * before anything is done to the character replays in every later release; any other begins with a
 * save. Starting again, or passing false, discards it. Recording allocates as the script grows. */
SINEW_API sinew_result sinew_character_record(sinew_character character, bool on,
                                              sinew_error *error);

/* The script so far, as JSON, with a length as snprintf gives. 0 if there is none or memory ran
 * out. */
SINEW_API size_t sinew_character_recording(sinew_character character, char *buffer, size_t size);

/* The same with the calls made since its last frame too, as those of the frame after. If it fits,
 * the recording goes on from empty, with no save: so a game can keep just its last seconds. */
SINEW_API size_t sinew_character_take_recording(sinew_character character, char *buffer,
                                                size_t size);

/* Makes one of the calls that a recording holds under "call". */
SINEW_API sinew_result sinew_character_perform(sinew_character character, const sinew_item *item,
                                               sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
