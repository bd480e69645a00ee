#include "journeys.h"

#include <math.h>

/* Shares of the model's size. A bone on the ground moves only to carry the body, but hips also
 * lean and sit. */
#define ON_THE_GROUND 0.05
#define LEAST_FOR_ROOT 0.02
#define LEAST_FOR_HIPS 0.5

static bool bears_much(const sinew_mesh *mesh, int32_t top) {
    uint32_t count = sinew_mesh_bone_count(mesh), below = 0;
    for (int32_t i = top; i < (int32_t)count; i++) {
        int32_t bone = i;
        while (bone > top) bone = sinew_mesh_get_bone(mesh, (sinew_mesh_bone){bone}).parent;
        below += bone == top;
    }
    return 3 * below >= count;
}

static int32_t find(const sinew_mesh *mesh, const sinew_pose *first, const sinew_pose *last) {
    double size = sinew_mesh_size(mesh);
    for (sinew_mesh_bone bone = {0}; bone.index < (int32_t)sinew_mesh_bone_count(mesh);
         bone.index++) {
        sinew_vec3 from = sinew_pose_get_model(first, bone).translation,
                   to = sinew_pose_get_model(last, bone).translation;
        double way = hypotf(to.x - from.x, to.z - from.z) / size;
        if (!(way > LEAST_FOR_ROOT) || !bears_much(mesh, bone.index)) continue;
        bool grounded = fabsf(from.y) < ON_THE_GROUND * size;
        return grounded || way > LEAST_FOR_HIPS ? bone.index : SINEW_NONE;
    }
    return SINEW_NONE;
}

sinew_result cli_find_carrier(const sinew_mesh *mesh, const sinew_clip *clip, int32_t *bone,
                              sinew_error *error) {
    sinew_pose *first = NULL, *last = NULL;
    sinew_result result = sinew_pose_create(mesh, &first, error);
    if (!result) result = sinew_pose_create(mesh, &last, error);
    if (!result) result = sinew_pose_sample(first, clip, 0, error);
    if (!result) result = sinew_pose_sample(last, clip, sinew_clip_duration(clip), error);
    *bone = result ? SINEW_NONE : find(mesh, first, last);
    sinew_pose_destroy(first);
    sinew_pose_destroy(last);
    return result;
}
