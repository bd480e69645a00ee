/* What binding finds out about two rigs, and tells the user. */
#ifndef SINEW_IO_BIND_H
#define SINEW_IO_BIND_H

#include "names.h"

/* One bone of the clips' own skeleton. */
typedef struct bind_bone {
    sinew_bone own;
    sinew_skeleton_bone match; /* In the model's skeleton. */
    bool animated;             /* By any clip. */
    /* It hangs from nothing but still armature nodes, in both rigs. Their names do not matter. */
    bool top;
    bool turned; /* Those nodes face another way in the model, by `turn`. */
    sinew_quat turn;
} bind_bone;

typedef struct binding {
    sio_job *job;
    const sinew_mesh *mesh;
    const sinew_skeleton *skeleton; /* The model's. */
    bind_bone *bones;
    uint32_t bone_count;
    uint32_t matched_tracks;
    sio_mentions unknown_curves, renamed_clips;
} binding;

/* Warns of each kind of difference once. Fails if nothing matched. */
bool sio_report_binding(binding *b);

#endif
