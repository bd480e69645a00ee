/* Solvers as plain functions on a pose; each is also a node of graphs. See docs/ik.md.
 *
 * Points and rotations are in model space. An *axis* is in model space as the reference pose has
 * it, so you need not know a rig's bone axes. Bones are the skeleton's, so one descriptor serves
 * all of its meshes. The result is blended with the pose by `weight`, in local space. None
 * allocates, and a failure leaves the pose as it was. */
#ifndef SINEW_IK_H
#define SINEW_IK_H

#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Of a chain, and of any list of bones here. */
#define SINEW_MAX_IK_BONES 64

/* An arm or a leg. Other bones, such as twist bones, may lie between the three. */
typedef struct sinew_limb {
    sinew_skeleton_bone end;
    sinew_skeleton_bone middle, root; /* With both left 0, the two bones above the end. */

    /* The axis that the middle joint bends about, such as (1, 0, 0) for a knee. Zero: it bends as
     * it does in the pose, or if that is straight, as in the reference pose. */
    sinew_vec3 hinge;
} sinew_limb;

typedef struct sinew_two_bone_desc {
    sinew_limb limb;
    sinew_vec3 target;
    sinew_vec3 pole;     /* With `has_pole`, the middle joint points towards it. */
    sinew_quat rotation; /* For the end. All zeros: it keeps its local rotation. */
    float soften;  /* The last share of its length, over which it straightens ever more slowly. */
    float stretch; /* The share by which its bones may grow to reach the target. */
    bool has_pole;
    uint64_t reserved[4];
} sinew_two_bone_desc;

SINEW_API sinew_result sinew_pose_two_bone_ik(sinew_pose *pose, const sinew_two_bone_desc *desc,
                                              float weight, sinew_error *error);

typedef struct sinew_look_joint {
    sinew_skeleton_bone bone;
    float share; /* Of the turn, relative to the others'. 0: 1. */
    float limit; /* The most that this joint turns, sideways and up or down. 0: no limit. */
    uint32_t reserved[3];
} sinew_look_joint;

typedef struct sinew_look_at_desc {
    const sinew_look_joint *joints; /* Each below the one before. The last is the one that looks. */
    uint32_t joint_count;
    sinew_vec3 target;
    sinew_vec3 forward, up;   /* Axes. Zero: +Z and +Y. */
    sinew_vec3 offset;        /* From the last bone to the eye, measured as an axis is. */
    float max_yaw, max_pitch; /* Of the whole turn from the pose. 0: no limit. */
    uint64_t reserved[4];
} sinew_look_at_desc;

SINEW_API sinew_result sinew_pose_look_at(sinew_pose *pose, const sinew_look_at_desc *desc,
                                          float weight, sinew_error *error);

/* How far a joint may be from the reference pose. */
typedef struct sinew_joint_limit {
    sinew_skeleton_bone bone;
    float cone;       /* Its bone stays within this angle of its direction there. */
    sinew_vec3 hinge; /* Or, unless this axis is zero, it only turns about that, */
    float min, max;   /* between these angles. */
    uint32_t reserved[3];
} sinew_joint_limit;

typedef struct sinew_fabrik_desc {
    sinew_skeleton_bone root, end; /* The root and all bones between the two turn. */
    sinew_vec3 target;
    sinew_quat rotation; /* For the end. All zeros: it keeps its local rotation. */
    const sinew_joint_limit *limits;
    uint32_t limit_count;
    uint32_t iterations; /* The most. 0: 12. With no limit in the way, any number reaches. */
    uint64_t reserved[4];
} sinew_fabrik_desc;

SINEW_API sinew_result sinew_pose_fabrik(sinew_pose *pose, const sinew_fabrik_desc *desc,
                                         float weight, sinew_error *error);

typedef struct sinew_twist_bone {
    sinew_skeleton_bone bone;
    float share; /* Of the source's twist. Negative for a bone below the source, to hold it back. */
    uint32_t reserved[2];
} sinew_twist_bone;

/* A bone above the source adds its share to its rotation, and those below it stay where they are.
 * Any other takes its share in place of its rotation. */
typedef struct sinew_twist_desc {
    sinew_skeleton_bone source; /* Its twist is measured from the reference pose. */
    const sinew_twist_bone *bones;
    uint32_t bone_count;
    sinew_vec3 axis; /* Zero: along the limb that has the first of the bones. */
    uint64_t reserved[4];
} sinew_twist_desc;

SINEW_API sinew_result sinew_pose_spread_twist(sinew_pose *pose, const sinew_twist_desc *desc,
                                               float weight, sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
