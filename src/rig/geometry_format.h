/* The records of a geometry blob. Arrays are byte offsets into SECTION_DATA. */
#ifndef SN_RIG_GEOMETRY_FORMAT_H
#define SN_RIG_GEOMETRY_FORMAT_H

#include "rig/geometry.h"

enum { SECTION_SKINS = 1, SECTION_SURFACES, SECTION_MATERIALS, SECTION_IMAGES, SECTION_DATA };

#define NO_ARRAY UINT32_MAX

typedef struct skin_record {
    uint32_t name, joint_count;
    uint32_t bones, inverse_binds, extents;
} skin_record;

typedef struct surface_record {
    uint32_t name, tag, subtag, skin, material;
    uint32_t vertex_count, index_count, influence_count, target_count, block_item_count;
    uint32_t positions, normals, uvs, colors, indices, joints, weights, source_vertices, targets;
    uint32_t block_starts, block_joints, block_weights;
} surface_record;

typedef struct target_record {
    uint32_t morph, first_vertex, vertex_count;
    uint32_t positions, normals;
} target_record;

typedef struct material_record {
    uint32_t name;
    float base_color[4];
    float alpha_cutoff;
    uint32_t image;
    uint8_t textured, double_sided, alpha_mode, wrap_u, wrap_v, unused[3];
} material_record;

typedef struct image_record {
    uint32_t name, mime_type, size, bytes;
} image_record;

_Static_assert(sizeof(material_record) == 36 && sizeof(sn_joint_extent) == 28, "the pack format");

/* Appends a surface, and widens the extents of its skin's joints to hold it. */
sinew_result sn_surface_write(sn_blob_writer *writer, const sinew_surface *surface,
                              uint32_t joint_count, bool keep_order, sn_joint_extent *extents,
                              sinew_error *error);

#endif
