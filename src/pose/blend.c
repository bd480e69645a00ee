#include "pose/blend.h"

#include "pose/pose.h"

#include <string.h>

/* Whatever the pose holds, it is about to be overwritten as a pose with this rest. */
static void rebase(sn_locals *pose, const sn_group *rest, uint32_t group_count) {
    if (pose->rest == rest) return;
    pose->rest = rest;
    memset(pose->live, SN_ALL_CHANNELS, group_count);
}

void sn_locals_reset(sn_locals *pose, const sn_group *rest, uint32_t group_count) {
    rebase(pose, rest, group_count);
    for (uint32_t g = 0; g < group_count; g++) {
        if (pose->live[g]) pose->groups[g] = rest[g];
        pose->live[g] = 0;
    }
}

void sn_locals_copy(sn_locals *to, const sn_locals *from, uint32_t group_count) {
    if (to == from) return;
    rebase(to, from->rest, group_count);
    for (uint32_t g = 0; g < group_count; g++) {
        unsigned channels = to->live[g] | from->live[g];
        if (channels == SN_ROTATION_BIT) {
            memcpy(to->groups[g].rows + SN_ROTATION_ROW, from->groups[g].rows + SN_ROTATION_ROW,
                   4 * sizeof *to->groups->rows);
        } else if (channels) {
            to->groups[g] = from->groups[g];
        }
        to->live[g] = from->live[g];
    }
}

/* NULL unless the mesh has other proportions than the clip, or bones that were merged in later. */
static const sn_proportions *fit_for(const sinew_mesh *mesh, const sinew_clip *clip) {
    bool as_made = mesh->binding.plain && clip->bone_count >= mesh->skeleton->bones.count;
    return as_made ? NULL : &mesh->binding.proportions;
}

void sn_sample(const sn_blender *blender, const sinew_clip *clip, double time, sn_locals *out) {
    const sinew_mesh *mesh = blender->mesh;
    sn_sum into = {.group_count = sn_mesh_group_count(mesh),
                   .wanted = blender->wanted,
                   .fit = fit_for(mesh, clip)};
    rebase(out, sn_rest_pose(mesh, sn_clip_is_additive(clip)), into.group_count);
    sn_clip_sample(blender->kernels, clip, time, &into, out);
}

static void pose_term(const sinew_mesh *mesh, const sn_locals *pose, const sn_group *rest,
                      float weight, sn_term *term) {
    term->entries = mesh->binding.pose_entries;
    term->live = pose ? pose->live : (const uint8_t *)term->entries; /* They are all zeros. */
    term->base = pose ? pose->groups : rest;
    term->present = NULL;
    term->compact = false;
    term->weight = weight;
}

const sn_locals *sn_blend(const sn_blender *blender, const sn_input *inputs, uint32_t count,
                          const sn_group *rest, sn_term *terms, sn_locals *spares, sn_locals *out) {
    const sinew_mesh *mesh = blender->mesh;
    if (count == 1 && inputs->pose) return inputs->pose;
    if (count == 1 && inputs->clip) {
        sn_sample(blender, inputs->clip, inputs->time, out);
        return out;
    }
    if (count <= 1) {
        sn_locals_reset(out, rest, sn_mesh_group_count(mesh));
        return out;
    }

    double total = 0;
    for (uint32_t i = 0; i < count; i++) total += inputs[i].weight;
    double scale = 1 / total;
    sn_sum sum = {terms, count, sn_mesh_group_count(mesh), blender->wanted, NULL};
    bool any_clip = false;
    for (uint32_t i = 0; i < count; i++) {
        const sn_input *input = &inputs[i];
        float weight = (float)(input->weight * scale);
        if (!input->clip) {
            pose_term(mesh, input->pose, rest, weight, &terms[i]);
        } else if (sn_clip_is_direct(input->clip)) {
            sn_clip_term(input->clip, input->time, weight, &terms[i]);
            any_clip = true;
            if (!sum.fit) sum.fit = fit_for(mesh, input->clip);
        } else {
            sn_sample(blender, input->clip, input->time, spares);
            pose_term(mesh, spares++, rest, weight, &terms[i]);
        }
    }
    rebase(out, rest, sn_mesh_group_count(mesh));
    const sn_kernels *kernels = blender->kernels;
    (sum.fit    ? kernels->sum_fitting
     : any_clip ? kernels->sum_clips
                : kernels->sum_poses)(&sum, out);
    return out;
}

void sn_combine(const sn_blender *blender, const sinew_op *op, sn_locals *pose,
                const sn_locals *other) {
    uint32_t groups = sn_mesh_group_count(blender->mesh);
    if (op->kind == SINEW_OP_SUBTRACT) {
        blender->kernels->subtract(pose, other, sn_rest_pose(blender->mesh, true), groups);
        return;
    }
    const sinew_mask *mask = op->source;
    sn_slot_weights weights = {mask ? mask->weights : NULL,
                               mask ? sn_min_u32(groups, mask->skeleton->group_count) : groups,
                               sn_snap_weight(op->weight)};
    if (weights.weight == 0) return;
    (op->kind == SINEW_OP_ADD ? blender->kernels->add : blender->kernels->layer)(pose, other,
                                                                                 weights);
}
