#include "pose/model_space.h"

#include "base/motion_maths.h"
#include "pose/posing.h"
#include "rig/groups.h"

/* Per mesh bone. */
typedef struct turning {
    sinew_quat own, other; /* In model space, before. */
} turning;

typedef struct turned {
    sinew_quat model, local;
    uint32_t changed, written;
} turned;

_Static_assert(sizeof(turned) <= sizeof(sinew_transform), "it lies in a spare pose");

static sinew_quat rotation_at(const sn_locals *pose, uint32_t slot) {
    float values[4];
    sn_read_channel(pose->groups, slot, SN_ROTATION, values);
    return sn_quat_from(values);
}

static float weight_at(const sinew_op *op, uint32_t slot) {
    const sinew_mask *mask = op->source;
    float weight = sn_snap_weight(op->weight);
    if (!mask) return weight;
    return slot < mask->skeleton->group_count * SN_LANES
               ? sn_snap_weight(weight * mask->weights[slot])
               : 0;
}

static turned turn_bone(const sinew_op *op, uint32_t slot, const turning *bone,
                        sinew_quat other_local, const turned *parent) {
    if (op->kind == SINEW_OP_SUBTRACT)
        return (turned){.local = sn_quat_between(bone->own, bone->other), .written = true};
    float weight = weight_at(op, slot);
    turned result = {.model = bone->own, .changed = weight > 0};
    result.written = result.changed || (parent && parent->changed);
    if (op->kind == SINEW_OP_LAYER) {
        result.model = sn_nlerp(bone->own, bone->other, weight);
    } else if (weight > 0) {
        sinew_quat change = sn_nlerp(sinew_quat_identity(), other_local, weight);
        result.model = sinew_quat_multiply(change, bone->own);
    }
    result.local = parent && result.written
                       ? sinew_quat_multiply(sinew_quat_conjugate(parent->model), result.model)
                       : result.model;
    return result;
}

void sn_combine_in_model_space(const sn_blender *blender, const sinew_op *op, sn_locals *pose,
                               const sn_locals *other, sn_locals *spares) {
    const sn_hierarchy *hierarchy = &blender->mesh->binding.hierarchy;
    turning *before = sn_spare_memory(&spares[0]);
    turned *after = sn_spare_memory(&spares[1]);
    for (uint32_t slot = 0; slot < hierarchy->slot_count; slot++) {
        sn_step step = hierarchy->steps[slot];
        if (step.bone == SINEW_NONE) continue;
        sinew_quat other_local = rotation_at(other, slot);
        turning bone = {rotation_at(pose, slot), other_local};
        if (step.parent != SINEW_NONE) {
            bone.own = sinew_quat_multiply(before[step.parent].own, bone.own);
            if (op->kind != SINEW_OP_ADD)
                bone.other = sinew_quat_multiply(before[step.parent].other, bone.other);
        }
        before[step.bone] = bone;
        after[step.bone] = turn_bone(op, slot, &bone, other_local,
                                     step.parent == SINEW_NONE ? NULL : &after[step.parent]);
    }

    sn_combine(blender, op, pose, other);
    for (uint32_t slot = 0; slot < hierarchy->slot_count; slot++) {
        int16_t bone = hierarchy->steps[slot].bone;
        if (bone == SINEW_NONE || !after[bone].written) continue;
        float values[4];
        sn_quat_to(sinew_quat_normalize(after[bone].local), values);
        sn_write_channel(pose->groups, slot, SN_ROTATION, values);
        pose->live[slot / SN_LANES] |= SN_ROTATION_BIT;
    }
}
