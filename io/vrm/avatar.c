/* Finds a glTF's VRM extension, and turns what the readers make of it into the scene's avatar. */
#include "vrm.h"

static bool find_extension(vrm *v) {
    static const struct {
        const char *name;
        char major;
        vrm_kind kind;
    } known[] = {{"VRMC_vrm", '1', VRM_AVATAR},
                 {"VRM", '0', VRM_OLD},
                 {"VRMC_vrm_animation", '1', VRM_MOTION}};
    for (size_t i = 0; i < SIO_COUNT(known) && !v->root.value; i++) {
        v->root = sio_vrm_extension(v->g->root, known[i].name, known[i].major);
        v->kind = known[i].kind;
    }
    return v->root.value != NULL;
}

sinew_mesh_bone sio_vrm_use(vrm *v, int32_t node) {
    if (node != SINEW_NONE) v->g->nodes[node].in_avatar = true;
    return (sinew_mesh_bone){node};
}

bool sio_vrm_read(gltf *g) {
    vrm found = {.g = g, .job = g->job};
    if (!find_extension(&found)) return sio_ok(g->job);
    found.avatar = sio_allocate(g->job, 1, sizeof *found.avatar);
    vrm *v = g->vrm = sio_copy(g->job, &found, 1, sizeof found);
    if (!v) return false;
    v->avatar->motion_only = v->kind == VRM_MOTION;
    if (v->kind != VRM_MOTION) sio_vrm_read_meta(v);
    sio_vrm_read_human_bones(v);
    sio_vrm_read_expressions(v);
    sio_vrm_read_gaze(v);
    if (v->kind == VRM_AVATAR) sio_vrm_read_constraints(v);
    if (v->kind != VRM_MOTION) sio_vrm_read_springs(v);
    return sio_ok(g->job);
}

/* The scene owns its arrays; they are const only because the avatar's structs are. */
static void to_bone(const vrm *v, const sinew_mesh_bone *node) {
    if (node->index != SINEW_NONE) ((sinew_mesh_bone *)node)->index = v->g->nodes[node->index].bone;
}

bool sio_vrm_finish(gltf *g) {
    vrm *v = g->vrm;
    if (!v) return true;
    sinew_avatar *a = g->scene->avatar = v->avatar;
    a->expressions = v->expressions.items;
    a->expression_count = (uint32_t)v->expressions.count;
    a->constraints = v->constraints.items;
    a->constraint_count = (uint32_t)v->constraints.count;
    a->springs = v->springs.items;
    a->spring_count = (uint32_t)v->springs.count;
    a->colliders = v->colliders.items;
    a->collider_count = (uint32_t)v->colliders.count;

    for (uint32_t i = 0; a->human_bones && i < SINEW_HUMAN_BONES; i++)
        to_bone(v, &a->human_bones[i]);
    if (a->has_gaze_source) to_bone(v, &a->gaze_source);
    for (uint32_t i = 0; i < a->constraint_count; i++) {
        to_bone(v, &a->constraints[i].bone);
        to_bone(v, &a->constraints[i].source);
    }
    for (uint32_t i = 0; i < a->collider_count; i++) to_bone(v, &a->colliders[i].bone);
    for (uint32_t i = 0; i < a->spring_count; i++) {
        const sinew_spring *spring = &a->springs[i];
        to_bone(v, &spring->center);
        for (uint32_t k = 0; k < spring->joint_count; k++) to_bone(v, &spring->joints[k].bone);
    }
    if (v->kind == VRM_MOTION) sio_vrm_add_curves(v);
    return sio_ok(g->job);
}
