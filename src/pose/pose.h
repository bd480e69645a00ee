#ifndef SN_POSE_POSE_H
#define SN_POSE_POSE_H

#include "rig/mesh.h"

#include <sinew/pose.h>

/* Numbers that may each be absent, and are 0 then. */
typedef struct sn_values {
    float *values;
    bool *present;
} sn_values;

struct sinew_pose {
    const sinew_mesh *mesh;
    const sn_kernels *kernels;
    sn_locals locals;
    sn_values curves;    /* Per curve of the mesh. */
    sn_values overrides; /* Per morph. */
    bool owned;          /* Made by sinew_pose_create, not in the caller's memory. */
};

/* The pose that a full or an additive pose equals where it is not live. */
static inline const sn_group *sn_rest_pose(const sinew_mesh *mesh, bool additive) {
    return additive ? mesh->skeleton->identity : mesh->binding.hierarchy.rest;
}

static inline bool sn_pose_is_additive(const sinew_pose *pose) {
    return pose->locals.rest == pose->mesh->skeleton->identity;
}

/* Bones and curves, between full poses of meshes with the same content. */
void sn_pose_copy(sinew_pose *to, const sinew_pose *from);

void sn_copy_overrides(sinew_pose *to, const sinew_pose *from);

/* As sinew_pose_get_local and sinew_pose_get_model. */
sinew_transform sn_local_of(const sinew_mesh *mesh, const sn_locals *pose, sinew_mesh_bone bone);
sinew_transform sn_model_of(const sinew_mesh *mesh, const sn_locals *pose, sinew_mesh_bone bone);

/* `overrides` may be NULL. */
void sn_morph_weights(const sinew_mesh *mesh, sn_values curves, const sn_values *overrides,
                      float *weights);

#endif
