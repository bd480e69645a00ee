/* Pose operations of your own, for the plan's sinew_op_modify and sinew_op_merge. They run on any
 * thread, and may run again for the same plan, when they must give the same result. */
#ifndef SINEW_OPERATION_H
#define SINEW_OPERATION_H

#include "ground.h"
#include "mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The pose that an operation is working on. It lasts for the call. */
typedef struct sinew_posing sinew_posing;

/* One curve on its way through an operation. An absent curve has the value 0. */
typedef struct sinew_curve_step {
    const sinew_mesh *mesh; /* NULL if the curve is wanted by name alone, as by logic. */
    sinew_id id;            /* Of the curve's name. */
    int32_t index;          /* Among the mesh's curves. */
    float weight;           /* The operation's. */
    float value, other;     /* `other` is the top sum's, in a merge. */
    bool present, other_present;
} sinew_curve_step;

typedef struct sinew_operation {
    const char *name; /* For dumps. */

    /* The bones that it sets are then blended with what they were, by the operation's weight and in
     * local space. The others keep their local transform and follow. It is not called at weight 0.
     */
    void (*bones)(sinew_posing *posing, const void *arguments);

    /* Changes `value` and `present`. NULL: a merge blends curves, and a modify keeps them. */
    void (*curve)(sinew_curve_step *curve, const void *arguments);

    /* Optional, and called just before `bones`, which gets the answers from sinew_posing_ground. It
     * writes up to SINEW_MAX_GROUND_QUERIES and gives their count. Characters share a batch of
     * questions if their plans end with this operation, or with other modifies after it. */
    uint32_t (*ask)(const sinew_posing *posing, const void *arguments, sinew_ground_query *queries);
    uint64_t reserved[3];
} sinew_operation;

typedef struct sinew_call {
    const sinew_operation *operation;
    const void *arguments;
} sinew_call;

SINEW_API const sinew_mesh *sinew_posing_mesh(const sinew_posing *posing);

/* Whether the mesh has the bone and animates it now. Any other reads as the identity, and setting
 * it does nothing. So does setting a transform that is not finite. */
SINEW_API bool sinew_posing_has(const sinew_posing *posing, sinew_skeleton_bone bone);

/* These see what was set before them, so set parents first. Model space costs a walk from the root
 * to the bone, and no other bone is converted. */
SINEW_API sinew_transform sinew_posing_local(const sinew_posing *posing, sinew_skeleton_bone bone);
SINEW_API sinew_transform sinew_posing_model(const sinew_posing *posing, sinew_skeleton_bone bone);
SINEW_API void sinew_posing_set_local(sinew_posing *posing, sinew_skeleton_bone bone,
                                      sinew_transform local);
SINEW_API void sinew_posing_set_model(sinew_posing *posing, sinew_skeleton_bone bone,
                                      sinew_transform model);

/* The local transform in a merge's top sum; in a modify, the identity. */
SINEW_API sinew_transform sinew_posing_other(const sinew_posing *posing, sinew_skeleton_bone bone);

/* The queries that `ask` wrote, as the host left them. */
SINEW_API const sinew_ground_query *sinew_posing_ground(const sinew_posing *posing);

#ifdef __cplusplus
}
#endif
#endif
