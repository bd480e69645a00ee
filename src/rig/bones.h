/* A checked list of bones, as skeletons and meshes both have. */
#ifndef SN_RIG_BONES_H
#define SN_RIG_BONES_H

#include "base/blob.h"
#include "base/names.h"

#include <sinew/skeleton.h>

typedef struct sn_bones {
    sinew_bone *items;
    uint32_t count;
    sn_names names;
} sn_bones;

/* `for_mesh` keeps the tags and translation modes. */
sinew_result sn_bones_write(sn_blob_writer *writer, uint32_t section, const sinew_bone *bones,
                            uint32_t count, bool for_mesh, sinew_error *error);
sinew_result sn_bones_open(sn_bones *bones, const sn_blob *blob, uint32_t section, sn_arena *arena,
                           sinew_error *error);

/* Checks a caller's list, and that it can go on to sn_bones_write. */
sinew_result sn_bones_check(const sinew_bone *bones, uint32_t count, sinew_error *error);

static inline bool sn_index_below(int32_t index, uint32_t count) {
    return index >= 0 && (uint32_t)index < count;
}

static inline int32_t sn_map_index(const int32_t *map, uint32_t count, int32_t index) {
    return sn_index_below(index, count) ? map[index] : SINEW_NONE;
}

/* The name is NULL for an index out of range. */
sinew_bone sn_bones_get(const sn_bones *bones, int32_t index);

float sn_bone_length(const sinew_bone *bone);

/* The reference pose in model space. */
void sn_bones_to_model(const sinew_bone *bones, uint32_t count, sinew_matrix *model);

/* The diagonal of the box around the bones below the root, or 1 if that is a point. The root is
 * left out because it often stays at the origin, however far away the character is. */
float sn_bones_size(const sinew_matrix *model, uint32_t count);

#endif
