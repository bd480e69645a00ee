/* How far each bone's turning reaches into the body, to suggest which a level of detail can do
 * without. */
#include "rig/bone_set.h"

#include "base/maths.h"

static double corner_distance(const sinew_matrix *matrix, const sinew_box *box, sinew_vec3 from) {
    double furthest = 0;
    for (int i = 0; i < 8; i++) {
        sinew_vec3 corner = {i & 1 ? box->max.x : box->min.x, i & 2 ? box->max.y : box->min.y,
                             i & 4 ? box->max.z : box->min.z};
        furthest = sn_max(furthest, sn_distance(sinew_matrix_point(matrix, corner), from));
    }
    return furthest;
}

sinew_result sn_mark_reaching_bones(const sinew_mesh *mesh, float detail, bool *reaching,
                                    sn_arena *scratch, sinew_error *error) {
    const sinew_bone *bones = mesh->bones.items;
    sinew_matrix *model;
    double *reach;
    ALLOCATE(model, scratch, mesh->bones.count, error);
    ALLOCATE(reach, scratch, mesh->bones.count, error);
    for (uint32_t i = 0; i < mesh->bones.count; i++) {
        model[i] = sinew_matrix_from_transform(bones[i].reference);
        if (i) model[i] = sinew_matrix_multiply(&model[bones[i].parent], &model[i]);
    }
    const sn_geometry *geometry = mesh->geometry;
    for (uint32_t s = 0; s < geometry->skin_count; s++) {
        for (uint32_t joint = 0; joint < geometry->skins[s].joint_count; joint++) {
            int32_t bone = geometry->skins[s].bones[joint].index;
            const sinew_box *box = &geometry->extents[s][joint].box;
            sinew_matrix skin =
                sinew_matrix_multiply(&model[bone], &geometry->skins[s].inverse_binds[joint]);
            if (!sn_box_is_empty(box))
                reach[bone] =
                    sn_max(reach[bone],
                           corner_distance(&skin, box, sinew_matrix_translation(&model[bone])));
        }
    }
    for (uint32_t i = mesh->bones.count - 1; i > 0; i--) {
        double length = sn_distance(sinew_matrix_translation(&model[i]),
                                    sinew_matrix_translation(&model[bones[i].parent]));
        /* With no skin to go by, the last bone of a chain is taken to be as long as the one before.
         */
        if (!geometry->surface_count && reach[i] == 0) reach[i] = length;
        reach[bones[i].parent] = sn_max(reach[bones[i].parent], length + reach[i]);
    }
    for (uint32_t i = 0; i < mesh->bones.count; i++)
        reaching[i] = i == 0 || reach[i] >= (double)detail * mesh->size;
    return SINEW_OK;
}
