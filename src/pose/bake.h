/* Additive clips that are not linear in the keys, and so have to be sampled. */
#ifndef SN_POSE_BAKE_H
#define SN_POSE_BAKE_H

#include "clip/clip.h"
#include "rig/mesh.h"

/* Keys at 24, 30 and 60 a second all fall on these. The most is for all bones together. */
enum { SN_BAKED_KEYS_A_SECOND = 120, SN_MOST_BAKED_KEYS = 1 << 22 };

typedef struct sn_bake {
    const sinew_mesh *mesh;
    const sinew_clip *clip, *base; /* No base is the reference pose. */
    double base_time;
    bool base_follows; /* The base is at the clip's normalised time instead. */
    bool model_space;
} sn_bake;

/* Gives an exact clip. */
sinew_result sn_bake_additive(const sn_bake *bake, sinew_clip **out, sinew_error *error);

#endif
