/* Smoothing over a cut with only the new source playing: inertialization, after David Bollo, and
 * dead blending, after Daniel Holden. Both start from the last two poses that came out. */
#ifndef SN_POSE_INERTIA_H
#define SN_POSE_INERTIA_H

#include "rig/mesh.h"

#include <sinew/operation.h>

/* The start of a history, which has no pointers and begins as zeros. */
typedef struct sn_inertia {
    /* Written by updates. */
    double clock;
    double asked_duration, asked_at;
    int32_t asked_profile;
    uint32_t asked_in; /* The update that asked; 0 once an evaluation has taken it. */
    uint32_t updates;

    /* Written by evaluations. */
    uint32_t evaluated; /* The update whose pose is the newest. */
    uint32_t newest;    /* Of three places: evaluating again must still find the two before it. */
    uint32_t earlier;   /* How many of those there are. */
    double times[3];
    double duration, began; /* Of the running blend; a duration of 0 is none. */
    int32_t profile;
    uint32_t starting; /* It began in this update, so the offsets are taken now. */
} sn_inertia;

typedef struct sn_inertia_arguments {
    sn_inertia *history;
    double half_life; /* For dead blending; 0 inertializes. */

    /* Per slot of `slot_count`. Each profile scales the duration; excluded bones switch at once. */
    const float *const *profiles;
    const bool *excluded;
    uint32_t profile_count, slot_count;
    const sinew_id *excluded_curves;
    uint32_t excluded_curve_count;
} sn_inertia_arguments;

extern const sinew_operation sn_inertia_operation;

size_t sn_inertia_size(const sinew_mesh *mesh);

void sn_inertia_advance(sn_inertia *history, double dt);

/* In an update of `dt`, after sn_inertia_advance. The shortest of one update wins. */
void sn_inertia_request(sn_inertia *history, double duration, int32_t profile, double dt);

#endif
