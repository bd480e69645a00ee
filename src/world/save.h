#ifndef SN_WORLD_SAVE_H
#define SN_WORLD_SAVE_H

#include "world/world.h"

#include <sinew/save.h>

/* A guest, without the world that numbered it. Serialised saves hold these as they are. */
typedef struct sn_saved_guest {
    uint64_t hash;
    float rate;
    int32_t bone;
    uint8_t loop, force_lock, moves, lock, planar;
    uint8_t unused[3];
} sn_saved_guest;

/* In its state, guests are numbered in the order of their mentions. */
struct sinew_save {
    const sinew_graph *graph; /* NULL until something is saved. */
    sn_state *state;
    uint8_t *poses;
    uint64_t mesh_hash;
    size_t pose_size; /* 0 without poses. */
    uint32_t guest_count;
    sn_saved_guest *guests;
    const sinew_clip **clips; /* One for each. */
    size_t state_capacity, pose_capacity, guest_capacity, clip_capacity;
    sinew_allocator allocator;
};

/* Makes room, and if that works, forgets what the save held. Its state is then a whole one of the
 * graph. */
sinew_result sn_save_prepare(sinew_save *save, const sinew_graph *graph, uint32_t guest_count,
                             size_t pose_size, sinew_error *error);

/* A guest as a take, without the travel that it may have. */
sn_take sn_take_of_guest(const sn_saved_guest *guest, const sinew_clip *clip);

/* saved_poses.c */
size_t sn_saved_pose_size(const sn_character *character);
void sn_save_poses(sn_character *character, uint8_t *bytes);
sinew_result sn_make_room_for_poses(sn_character *character, const sinew_save *save,
                                    sinew_error *error);
/* With no poses in the save that fit, it clears the history. */
void sn_restore_poses(sn_character *character, const sinew_save *save);

#endif
