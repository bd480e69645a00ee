#include "pose/posing.h"

#include "base/motion_maths.h"
#include "pose/pose.h"
#include "rig/groups.h"

uint32_t sn_ask(const sn_blender *blender, const sinew_op *op, sn_locals *pose,
                const sn_locals *other, sn_asking *asking) {
    const sinew_call *call = op->source;
    sinew_posing posing = {blender, pose, other, .weight = sn_snap_weight(op->weight),
                           .asking = asking};
    return sn_min_u32(call->operation->ask(&posing, call->arguments, asking->queries),
                      SINEW_MAX_GROUND_QUERIES);
}

void sn_finish_call(const sn_blender *blender, const sinew_op *op, sn_locals *pose,
                    const sn_locals *other, sn_locals *spares, sn_asking *asking) {
    const sinew_call *call = op->source;
    sinew_posing posing = {blender, pose, other, spares, sn_snap_weight(op->weight), NULL, asking};
    if (posing.weight == 0 || !call->operation->bones) return;
    call->operation->bones(&posing, call->arguments);
    if (!posing.touched) return;
    sn_slot_weights back = {posing.touched, sn_mesh_group_count(blender->mesh), 1 - posing.weight};
    blender->kernels->layer(pose, &spares[0], back);
}

SN_RARE void ask_alone(const sn_blender *blender, const sinew_op *op, sn_locals *pose,
                       const sn_locals *other, sn_locals *spares) {
    sinew_ground_query queries[SINEW_MAX_GROUND_QUERIES];
    sn_asking asking;
    asking.queries = queries;
    sn_answer(blender->ground, queries, sn_ask(blender, op, pose, other, &asking));
    sn_finish_call(blender, op, pose, other, spares, &asking);
}

void sn_run_call(const sn_blender *blender, const sinew_op *op, sn_locals *pose,
                 const sn_locals *other, sn_locals *spares) {
    if (sn_call_asks(op)) {
        ask_alone(blender, op, pose, other, spares);
    } else {
        sn_finish_call(blender, op, pose, other, spares, NULL);
    }
}

const sinew_ground_query *sinew_posing_ground(const sinew_posing *posing) {
    return posing->asking ? posing->asking->queries : NULL;
}

const sinew_mesh *sinew_posing_mesh(const sinew_posing *posing) {
    return posing->blender->mesh;
}

static sinew_mesh_bone usable(const sinew_posing *posing, sinew_skeleton_bone bone) {
    sinew_mesh_bone own = sinew_mesh_from_skeleton(posing->blender->mesh, bone);
    return own.index != SINEW_NONE && sn_is_animated(posing, own) ? own
                                                                  : (sinew_mesh_bone){SINEW_NONE};
}

bool sinew_posing_has(const sinew_posing *posing, sinew_skeleton_bone bone) {
    return usable(posing, bone).index != SINEW_NONE;
}

sinew_transform sinew_posing_local(const sinew_posing *posing, sinew_skeleton_bone bone) {
    return sn_local_of(posing->blender->mesh, posing->pose, usable(posing, bone));
}

sinew_transform sinew_posing_model(const sinew_posing *posing, sinew_skeleton_bone bone) {
    return sn_model_of(posing->blender->mesh, posing->pose, usable(posing, bone));
}

sinew_transform sinew_posing_other(const sinew_posing *posing, sinew_skeleton_bone bone) {
    if (!posing->other) return sinew_transform_identity();
    return sn_local_of(posing->blender->mesh, posing->other, usable(posing, bone));
}

/* Gives the slot of a bone that is about to change. */
static uint32_t touch(sinew_posing *posing, sinew_mesh_bone bone) {
    const sinew_mesh *mesh = posing->blender->mesh;
    uint32_t slot = sn_mesh_slot(mesh, bone), groups = sn_mesh_group_count(mesh);
    if (posing->weight < 1 && !posing->touched) {
        sn_locals_copy(&posing->spares[0], posing->pose, groups);
        posing->touched =
            memset(sn_spare_memory(&posing->spares[1]), 0, groups * sizeof(float[SN_LANES]));
    }
    if (posing->touched) posing->touched[slot] = 1;
    return slot;
}

void sinew_posing_set_local(sinew_posing *posing, sinew_skeleton_bone bone, sinew_transform local) {
    sinew_mesh_bone own = usable(posing, bone);
    if (own.index == SINEW_NONE || sn_transform_check(&local, NULL)) return;
    uint32_t slot = touch(posing, own);
    local.rotation = sn_quat_make_unit(local.rotation);
    sn_write_transform(posing->pose->groups, slot, local);
    posing->pose->live[slot / SN_LANES] = SN_ALL_CHANNELS;
}

void sn_set_rotation(sinew_posing *posing, sinew_mesh_bone bone, sinew_quat rotation) {
    if (!isfinite(rotation.x + rotation.y + rotation.z + rotation.w)) return;
    uint32_t slot = touch(posing, bone);
    sn_write_channel(posing->pose->groups, slot, SN_ROTATION,
                     (float[]){rotation.x, rotation.y, rotation.z, rotation.w});
    posing->pose->live[slot / SN_LANES] |= SN_ROTATION_BIT;
}

void sinew_posing_set_model(sinew_posing *posing, sinew_skeleton_bone bone, sinew_transform model) {
    const sinew_mesh *mesh = posing->blender->mesh;
    sinew_mesh_bone own = usable(posing, bone);
    if (own.index == SINEW_NONE) return;
    sinew_mesh_bone parent = {mesh->bones.items[own.index].parent};
    sinew_posing_set_local(posing, bone,
                           sn_transform_relative(sn_model_of(mesh, posing->pose, parent), model));
}
