#ifndef SN_RIG_MESH_H
#define SN_RIG_MESH_H

#include "rig/avatar.h"
#include "rig/binding.h"
#include "rig/geometry.h"

struct sinew_mesh {
    sn_asset asset;
    const sinew_skeleton *skeleton;
    sn_binding binding;
    sn_bones bones;
    const sn_geometry *geometry;
    uint64_t hash; /* Of the mesh, its skeleton and its geometry. */
    float size;

    sinew_socket *sockets;
    sn_names socket_names;

    /* Curves are in the order of their ids, as a clip's are, so the two match in one pass. */
    sinew_curve *curves;
    sn_names curve_names;

    sinew_morph *morphs;
    uint32_t *morph_curves;
    uint32_t socket_count, curve_count, morph_count;

    const sn_avatar *avatar; /* Or NULL. */
    sn_face face;
};

sinew_result sn_mesh_open(const sn_blob *blob, const sinew_skeleton *skeleton,
                          const sn_geometry *geometry, sinew_mesh **out, sinew_error *error);

/* Writes the descriptor's bones, sockets, morphs and curves. */
sinew_result sn_mesh_write(sn_blob_writer *writer, const sinew_mesh_desc *desc, float size,
                           sinew_error *error);

static inline uint32_t sn_mesh_group_count(const sinew_mesh *mesh) {
    return mesh->binding.hierarchy.group_count;
}

/* `bone` must be in range. */
static inline uint32_t sn_mesh_slot(const sinew_mesh *mesh, sinew_mesh_bone bone) {
    return mesh->skeleton->slots[mesh->binding.to_skeleton[bone.index]];
}

#endif
