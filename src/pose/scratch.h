/* A worker's memory, in one block. */
#ifndef SN_POSE_SCRATCH_H
#define SN_POSE_SCRATCH_H

#include "pose/interpreter.h"
#include "pose/pose.h"

typedef struct sn_scratch_size {
    uint32_t groups, places, curves; /* Of the mesh. */
    uint32_t bones;                  /* For model matrices that are needed but not wanted. */
    uint32_t ops, poses;             /* Of the plan. */
} sn_scratch_size;

enum { SN_FIXED_POSES = SN_LARGEST_BATCH + 1 };

typedef struct sn_scratch {
    void *block;
    sn_scratch_size size;
    sn_locals *batch_poses; /* SN_LARGEST_BATCH of them; the plan's poses follow. */
    sn_plan_memory plan;
    sinew_matrix *models; /* size.bones for each character of a batch. */
    sn_place *places;
    sn_values curves;

    /* The mesh that the poses were last used for. */
    uint64_t mesh_hash;
    const sn_group *rest, *identity;
} sn_scratch;

static inline sn_scratch_size sn_scratch_size_for(const sinew_mesh *mesh, uint32_t ops,
                                                  uint32_t poses) {
    return (sn_scratch_size){.groups = sn_mesh_group_count(mesh),
                             .places = mesh->binding.hierarchy.place_count,
                             .curves = mesh->curve_count,
                             .bones = mesh->bones.count,
                             .ops = ops,
                             .poses = poses};
}

static inline bool sn_scratch_holds(const sn_scratch *scratch, const sn_scratch_size *size) {
    const sn_scratch_size *own = &scratch->size;
    return size->groups <= own->groups && size->places <= own->places &&
           size->curves <= own->curves && size->bones <= own->bones && size->ops <= own->ops &&
           size->poses <= own->poses;
}

void sn_scratch_size_include(sn_scratch_size *size, const sn_scratch_size *other);

/* A change of size loses the contents. On failure the scratch is as it was. */
sinew_result sn_scratch_fit(sn_scratch *scratch, const sn_scratch_size *size,
                            const sinew_allocator *allocator, sinew_error *error);
/* The same, but it only grows. */
sinew_result sn_scratch_reserve(sn_scratch *scratch, const sn_scratch_size *size,
                                const sinew_allocator *allocator, sinew_error *error);

/* Call before using the poses for a mesh. They remember which channels hold the rest pose by its
 * address, and a new mesh may have the address of one that is gone. */
static inline void sn_scratch_use_for(sn_scratch *scratch, const sinew_mesh *mesh) {
    const sn_group *rest = sn_rest_pose(mesh, false), *identity = sn_rest_pose(mesh, true);
    if (scratch->mesh_hash == mesh->hash && scratch->rest == rest && scratch->identity == identity)
        return;
    scratch->mesh_hash = mesh->hash;
    scratch->rest = rest;
    scratch->identity = identity;
    for (size_t i = 0; i < (size_t)SN_FIXED_POSES + scratch->size.poses; i++)
        scratch->batch_poses[i].rest = NULL;
}

#endif
