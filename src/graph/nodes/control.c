#include "graph/nodes/control.h"

sinew_vec3 sn_vector_of(const sinew_list *numbers) {
    const double *v = numbers->items;
    return numbers->count == 3 ? (sinew_vec3){(float)v[0], (float)v[1], (float)v[2]} : SN_ZERO;
}

bool sn_node_passes(sinew_build *b, sinew_result result, const sinew_error *cause) {
    return sn_passes(b, b->at.node->item, result, cause);
}

sinew_limb sn_limb_of(const sinew_build *b, const sn_limb_keys *keys) {
    sinew_limb limb = {keys->end, keys->middle, keys->root, sn_vector_of(&keys->hinge)};
    const sinew_skeleton *skeleton = sinew_build_skeleton(b);
    if (limb.middle.index == SINEW_NONE)
        limb.middle.index = sinew_skeleton_get_bone(skeleton, limb.end).parent;
    if (limb.root.index == SINEW_NONE)
        limb.root.index = sinew_skeleton_get_bone(skeleton, limb.middle).parent;
    /* Preparing it then says what is missing. */
    if (limb.middle.index <= 0 && keys->middle.index == SINEW_NONE)
        limb.middle.index = limb.root.index = 0;
    if (limb.root.index == SINEW_NONE) limb.root.index = 0;
    return limb;
}

static void find_anchor(sinew_build *b, const char *key, sn_point_keys *point) {
    const sinew_mesh *mesh = sn_graph_mesh(b->graph);
    int32_t socket = sinew_mesh_find_socket(mesh, point->anchor);
    point->bone.index = SINEW_NONE;
    if (socket != SINEW_NONE) {
        point->bone = sinew_mesh_to_skeleton(mesh, mesh->sockets[socket].bone);
        point->socket = sinew_id_of(point->anchor);
        point->offset = mesh->sockets[socket].offset;
    } else if (point->anchor) {
        point->bone.index = sn_find_bone(b, sinew_item_get(b->at.node->item, key), point->anchor);
    }
}

void sn_build_control(sinew_build *b, sn_control *control) {
    control->node = b->at.node;
    if (!sn_has_point(&control->points[SN_TARGET_POINT]))
        sinew_build_fail(b, NULL, "\"target\" is missing, and so is \"target_bone\"");
    find_anchor(b, "target_bone", &control->points[SN_TARGET_POINT]);
    find_anchor(b, "pole_bone", &control->points[SN_POLE_POINT]);
}

void sn_update_control(sinew_update *u, const void *definition, void *state) {
    const sn_control *control = definition;
    float alpha = sinew_update_alpha(u, &control->alpha, state);
    sn_control_arguments a = {control, .instance = u->instance};
    for (int i = 0; i < SN_POINTS; i++)
        a.aim.points[i] = sinew_update_vector(u, &control->points[i].value);
    if (control->rotation.count) a.aim.rotation = sinew_update_rotation(u, &control->rotation);
    sinew_update_base(u, control->input);
    sinew_update_modify(u, control->operation, &a, alpha);
}

sinew_transform sn_anchor_frame(const sn_point_keys *point, const sinew_mesh *mesh,
                                const sinew_transform *bone) {
    if (!point->socket) return *bone;
    /* A character's own mesh may have the socket in another place on that bone. */
    int32_t own = sn_names_find_id(&mesh->socket_names, point->socket);
    bool has_own = own != SINEW_NONE &&
                   sinew_mesh_to_skeleton(mesh, mesh->sockets[own].bone).index == point->bone.index;
    return sn_frame_under(bone, has_own ? mesh->sockets[own].offset : point->offset);
}

void sn_run_control(sinew_posing *posing, const void *arguments) {
    const sn_control_arguments *a = arguments;
    const sn_control *control = a->control;
    if (!sinew_posing_has(posing, control->moved[SN_TARGET_POINT])) return;
    sn_aim aim = a->aim;
    for (int i = 0; i < SN_POINTS; i++) {
        const sn_point_keys *point = &control->points[i];
        sinew_quat turn;
        if (point->anchor) {
            if (!sinew_posing_has(posing, point->bone)) return;
            sinew_transform frame = sn_model_frame(sn_posed_rig(posing), point->bone.index);
            frame = sn_anchor_frame(point, posing->blender->mesh, &frame);
            aim.points[i] = sn_point_in(&frame, aim.points[i]);
            turn = frame.rotation;
        } else if (control->space == SN_WORLD_SPACE && point->value.count) {
            sinew_transform world = sn_drawn_at(a->instance);
            aim.points[i] = sn_offset_into(&world, sn_subtract(aim.points[i], world.translation));
            turn = sn_inverse(world.rotation);
        } else {
            continue;
        }
        if (i == SN_TARGET_POINT) aim.rotation = sn_product(turn, aim.rotation);
    }
    control->solve(posing, control, &aim);
}
