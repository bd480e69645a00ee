/* The steps that single poses and plans have in common, so that the two give the same bits. */
#ifndef SN_POSE_BLEND_H
#define SN_POSE_BLEND_H

#include "clip/sample.h"
#include "rig/mask.h"
#include "rig/mesh.h"

#include <sinew/plan.h>

typedef struct sn_ground {
    sinew_ground_fn answer; /* Or NULL. */
    void *user;
} sn_ground;

typedef struct sn_blender {
    const sn_kernels *kernels;
    const sinew_mesh *mesh;
    const uint8_t *wanted;   /* Channel bits, per group. */
    const uint8_t *lanes;    /* Per group, a bit for each bone of the bone set. NULL: all. */
    const sn_ground *ground; /* Only for plans. */
} sn_blender;

/* One term of a sum: a clip at a time, a pose, or with neither, the rest pose. */
typedef struct sn_input {
    const sinew_clip *clip;
    const sn_locals *pose;
    double time;
    float weight;
} sn_input;

void sn_locals_reset(sn_locals *pose, const sn_group *rest, uint32_t group_count);
void sn_locals_copy(sn_locals *to, const sn_locals *from, uint32_t group_count);

/* Whether the kernels can read all of the clip. Others need a pose of their own in a sum. */
static inline bool sn_clip_is_direct(const sinew_clip *clip) {
    return clip->bone_track_count == 0;
}

void sn_sample(const sn_blender *blender, const sinew_clip *clip, double time, sn_locals *out);

/* Blends inputs whose weights are all above the epsilon. The result is `out`, which may be one of
 * them, or else a lone input's own pose. Needs a term for each input, and a spare pose for each
 * clip that is not direct. */
const sn_locals *sn_blend(const sn_blender *blender, const sn_input *inputs, uint32_t count,
                          const sn_group *rest, sn_term *terms, sn_locals *spares, sn_locals *out);

/* Runs a LAYER, ADD or SUBTRACT on `pose`. */
void sn_combine(const sn_blender *blender, const sinew_op *op, sn_locals *pose,
                const sn_locals *other);

#endif
