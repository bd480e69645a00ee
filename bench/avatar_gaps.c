#include "avatar_gaps.h"

#include <math.h>

static bool *find_swinging(const sinew_mesh *mesh) {
    const sinew_avatar *avatar = sinew_mesh_avatar(mesh);
    bool *swings = new_array(sinew_mesh_bone_count(mesh), sizeof *swings);
    for (uint32_t i = 0; avatar && i < avatar->spring_count; i++)
        for (uint32_t k = 0; k < avatar->springs[i].joint_count; k++)
            swings[avatar->springs[i].joints[k].bone.index] = true;
    for (int32_t i = 1; i < (int32_t)sinew_mesh_bone_count(mesh); i++)
        swings[i] |= swings[sinew_mesh_get_bone(mesh, (sinew_mesh_bone){i}).parent];
    return swings;
}

/* Unlike fmax, it keeps a NaN. */
static double worse(double a, double b) {
    return b > a || isnan(b) ? b : a;
}

static double distance(const sinew_matrix *a, const sinew_matrix *b) {
    static const sinew_vec3 probes[] = {{0, 0, 0}, {0.1f, 0, 0}, {0, 0.1f, 0}, {0, 0, 0.1f}};
    double worst = 0;
    for (size_t i = 0; i < sizeof probes / sizeof *probes; i++) {
        sinew_vec3 p = sinew_matrix_point(a, probes[i]), q = sinew_matrix_point(b, probes[i]);
        worst = worse(worst, hypotf(hypotf(p.x - q.x, p.y - q.y), p.z - q.z));
    }
    return worst;
}

pose_gaps avatar_gaps(sinew_character character, const sinew_matrix *matrices,
                      const float *morph_weights) {
    const sinew_mesh *mesh = sinew_character_mesh(character);
    bool *swings = find_swinging(mesh);
    pose_gaps worst = {0};
    for (uint32_t i = 0; i < sinew_mesh_bone_count(mesh); i++) {
        double *own = swings[i] ? &worst.springs : &worst.bones;
        *own = worse(*own, distance(&sinew_character_matrices(character)[i], &matrices[i]));
    }
    for (uint32_t i = 0; i < sinew_mesh_morph_count(mesh); i++)
        worst.morphs = worse(worst.morphs,
                             fabsf(sinew_character_morph_weights(character)[i] - morph_weights[i]));
    free_array(swings);
    return worst;
}
