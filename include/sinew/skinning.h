/* From model matrices to what a game draws and attaches. `model` is always one matrix per mesh
 * bone, and `morph_weights` one weight per morph, or NULL for the default weights. Nothing here
 * allocates, and any thread may call it. */
#ifndef SINEW_SKINNING_H
#define SINEW_SKINNING_H

#include "mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SINEW_ALL_SKINS UINT32_MAX

/* Writes model matrix times inverse bind matrix for each of the skin's joints, in its order. With
 * SINEW_ALL_SKINS it writes every skin's, one skin after another. */
SINEW_API sinew_result sinew_skin_matrices(const sinew_mesh *mesh, uint32_t skin,
                                           const sinew_matrix *model, sinew_matrix *out,
                                           sinew_error *error);

typedef struct sinew_skinning {
    const sinew_mesh *mesh;
    uint32_t surface;
    sinew_isa isa;
    const sinew_matrix *skin_matrices; /* Of the surface's skin. */
    const float *morph_weights;

    /* Output in model space, one per vertex in the order of sinew_mesh_get_surface. */
    sinew_vec3 *positions;
    sinew_vec3 *normals; /* Optional; not normalised; untouched if the surface has none. */
    uint64_t reserved[4];
} sinew_skinning;

/* Morphs and skins one surface on the CPU. Normals go through the same matrices as positions, as
 * in the usual vertex shader, so non-uniform scale bends them. */
SINEW_API sinew_result sinew_skin_vertices(const sinew_skinning *skinning, sinew_error *error);

/* A box in model space that holds every skinned and morphed vertex, found without skinning them.
 * With no geometry it holds the bones. */
SINEW_API sinew_box sinew_mesh_bounds(const sinew_mesh *mesh, const sinew_matrix *model,
                                      const float *morph_weights);

/* The socket in model space; the identity for an index out of range. */
SINEW_API sinew_matrix sinew_socket_matrix(const sinew_mesh *mesh, int32_t socket,
                                           const sinew_matrix *model);

#ifdef __cplusplus
}
#endif
#endif
