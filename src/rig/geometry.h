/* A mesh's skins, surfaces, materials and images. It is an asset of its own so that meshes derived
 * from one another share it. */
#ifndef SN_RIG_GEOMETRY_H
#define SN_RIG_GEOMETRY_H

#include "base/asset.h"
#include "kernels/layout.h"

#include <sinew/mesh.h>

/* Where the vertices that follow one joint of a skin lie, before skinning. */
typedef struct sn_joint_extent {
    sinew_box box;
    float morph_reach; /* The furthest that morphs of weight 1 can move one of them. */
} sn_joint_extent;

typedef struct sn_geometry {
    sn_asset asset;
    sinew_skin *skins;
    const sn_joint_extent **extents; /* Per skin and joint. */
    sinew_surface *surfaces;
    sn_skin_blocks *blocks; /* Per surface. */
    sinew_material *materials;
    sinew_image *images;
    uint32_t skin_count, surface_count, material_count, image_count;
    uint32_t joint_count;                 /* Of all skins. */
    uint32_t bones_needed, morphs_needed; /* The fewest that its mesh can have. */
} sn_geometry;

/* Reads the geometry's part of the descriptor. */
sinew_result sn_geometry_create(const sinew_mesh_desc *desc, sn_arena *scratch, sn_geometry **out,
                                sinew_error *error);
sinew_result sn_geometry_open(const sn_blob *blob, sn_geometry **out, sinew_error *error);
void sn_geometry_release(const sn_geometry *geometry);

/* Checks the same part. Unless `stored`, joints that have no weight may be anything. */
sinew_result sn_geometry_check(const sinew_mesh_desc *desc, bool stored, sinew_error *error);

#endif
