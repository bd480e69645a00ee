/* The two-bone workload's inputs: sampled poses, and a target and a pole for each of their limbs.
 */
#ifndef BENCH_LIMBS_H
#define BENCH_LIMBS_H

#include "reference.h"
#include "subject.h"

typedef struct limb_goal {
    sinew_vec3 target, pole; /* Points in model space. */
    sinew_vec3 middle, end;  /* Where those joints must then be. */

    /* The same for a peer: the pole from the limb's root, and the axis, in the middle joint's own
     * space, about which the limb opens. */
    sinew_vec3 pole_direction, opening_axis;
} limb_goal;

typedef struct limb_pose {
    const sinew_clip *clip;
    double time;
    sinew_transform *locals; /* What that gives. */
    limb_goal goals[LIMB_COUNT];
} limb_pose;

/* Item i of the workload is limb i % LIMB_COUNT of pose i / LIMB_COUNT. */
typedef struct limb_poses {
    const struct subject *subject;
    limb_pose *items;
    uint32_t count;
    sinew_pose *sampled;
    reference_transform *locals;
    reference_matrix *model;
} limb_poses;

limb_poses *limb_poses_create(const subject *s, uint32_t count);
void limb_poses_destroy(limb_poses *p);

/* Each frame has others, so that no branch predictor learns them. */
void limb_poses_draw(limb_poses *p, uint32_t frame);

/* The furthest that a middle or end joint of a solved pose is from its place. Infinite if anything
 * changed but the rotations of roots and middles, or one of those is not of unit length. */
double limb_pose_error(limb_poses *p, uint32_t index, const sinew_transform *solved);

#endif
