/* Each solver has two halves. *Preparing* checks a descriptor against a mesh, fills in its defaults
 * and brings its axes into their bones' frames; a graph does that once. *Solving* takes a prepared
 * descriptor, whose bones the pose must have. */
#ifndef SN_IK_SOLVERS_H
#define SN_IK_SOLVERS_H

#include "ik/frames.h"

sinew_result sn_prepare_limb(const sinew_mesh *mesh, sinew_limb *limb, sinew_error *error);

/* A joint's *pivot* is the frame that its rotation gives, before its own scale. These are in that
 * of the limb's root. */
typedef struct sn_reaching {
    sinew_vec3 target, pole;
    const sinew_quat *rotation; /* Unit, or NULL. */
    float soften, stretch;
    bool has_pole;
} sn_reaching;

void sn_reach(sinew_posing *posing, const sinew_limb *limb, const sn_reaching *reaching);

void sn_two_bone(sinew_posing *posing, const sinew_two_bone_desc *desc);

sinew_result sn_prepare_look_at(const sinew_mesh *mesh, sinew_look_at_desc *desc,
                                sinew_error *error);
void sn_look_at(sinew_posing *posing, const sinew_look_at_desc *desc);

/* The descriptor comes to point at `limits`, which has room for its own and may be them. */
sinew_result sn_prepare_fabrik(const sinew_mesh *mesh, sinew_fabrik_desc *desc,
                               sinew_joint_limit *limits, sinew_error *error);
void sn_fabrik(sinew_posing *posing, const sinew_fabrik_desc *desc);

typedef struct sn_twist_bone {
    sinew_skeleton_bone bone;
    int32_t next; /* If it is above the source, its child on the way there; else SINEW_NONE. */
    sinew_vec3 axis;
    float share;
} sn_twist_bone;

typedef struct sn_twist {
    sinew_skeleton_bone source;
    sinew_vec3 axis;
    uint32_t count;
    sn_twist_bone bones[SINEW_MAX_IK_BONES];
} sn_twist;

sinew_result sn_prepare_twist(const sinew_mesh *mesh, const sinew_twist_desc *desc, sn_twist *twist,
                              sinew_error *error);
/* It skips the bones that the pose lacks. */
void sn_spread_twist(sinew_posing *posing, const sn_twist *twist);

#endif
