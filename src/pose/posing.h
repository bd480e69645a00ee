/* Running a plan's calls. */
#ifndef SN_POSE_POSING_H
#define SN_POSE_POSING_H

#include "pose/blend.h"

/* The spare poses that a call or a model-space operation may use. */
enum { SN_SPARE_POSES = 3 };

/* A call's questions about the ground, and room for a built-in one to keep its work meanwhile. */
enum { SN_MEMO_BYTES = 4096 };

typedef struct sn_asking {
    sinew_ground_query *queries;
    _Alignas(8) unsigned char memo[SN_MEMO_BYTES];
} sn_asking;

struct sinew_posing {
    const sn_blender *blender;
    sn_locals *pose;
    const sn_locals *other; /* NULL in a modify. */
    sn_locals *spares;
    float weight;
    float *touched; /* Per slot, once a bone has been set at a weight below 1. */
    sn_asking *asking;
};

void sn_run_call(const sn_blender *blender, const sinew_op *op, sn_locals *pose,
                 const sn_locals *other, sn_locals *spares);

/* The same in two halves, for a call that asks. The first gives how many queries it wrote. */
static inline bool sn_call_asks(const sinew_op *op) {
    return ((const sinew_call *)op->source)->operation->ask && op->weight > SN_WEIGHT_EPSILON;
}

uint32_t sn_ask(const sn_blender *blender, const sinew_op *op, sn_locals *pose,
                const sn_locals *other, sn_asking *asking);
void sn_finish_call(const sn_blender *blender, const sinew_op *op, sn_locals *pose,
                    const sn_locals *other, sn_locals *spares, sn_asking *asking);

static inline void sn_answer(const sn_ground *ground, sinew_ground_query *queries, uint32_t count) {
    if (count && ground && ground->answer) ground->answer(queries, count, ground->user);
}

/* Whether the bone set has the bone, which must be one of the mesh's. */
static inline bool sn_is_animated(const sinew_posing *posing, sinew_mesh_bone bone) {
    const sn_blender *blender = posing->blender;
    if (!blender->lanes) return true;
    uint32_t slot = sn_mesh_slot(blender->mesh, bone);
    return blender->lanes[slot / SN_LANES] >> slot % SN_LANES & 1;
}

/* For such a bone. The rotation must be unit, or else not finite, and is then ignored. */
void sn_set_rotation(sinew_posing *posing, sinew_mesh_bone bone, sinew_quat rotation);

/* A spare pose as plain memory, with SN_ROWS floats for each slot. */
static inline void *sn_spare_memory(sn_locals *spare) {
    spare->rest = NULL;
    return spare->groups;
}

#endif
