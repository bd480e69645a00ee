#include "rig/mask.h"

#include "base/maths.h"

static sinew_result set_weight(sinew_mask *mask, uint32_t bone, float weight, sinew_error *error) {
    if (!(weight >= 0 && weight <= 1)) {
        return FAIL(error, BAD_DATA, "bone \"%s\": the weight %g is not from 0 to 1",
                    mask->skeleton->bones.items[bone].name, (double)weight);
    }
    mask->weights[mask->skeleton->slots[bone]] = sn_snap_weight(weight);
    return SINEW_OK;
}

/* `levels` is scratch: how far below the branch's top each bone is, from 1, or 0 outside it. */
static sinew_result set_branch(sinew_mask *mask, const sinew_mask_branch *branch, uint32_t *levels,
                               sinew_error *error) {
    const sn_bones *bones = &mask->skeleton->bones;
    int32_t top = sn_names_find(&bones->names, branch->bone);
    if (top == SINEW_NONE) return sn_names_missing(&bones->names, "bone", branch->bone, error);
    TRY(set_weight(mask, (uint32_t)top, branch->weight, error));
    for (uint32_t i = 0; i < bones->count; i++) {
        uint32_t above = i ? levels[bones->items[i].parent] : 0;
        levels[i] = (int32_t)i == top || above ? above + 1 : 0;
        if (levels[i] == 0) continue;
        double share =
            branch->depth > 0 ? sn_min(1, levels[i] / (double)branch->depth) : branch->depth == 0;
        TRY(set_weight(mask, i, (float)(branch->weight * share), error));
    }
    return SINEW_OK;
}

static sinew_result fill(sinew_mask *mask, const sinew_mask_desc *desc, sn_arena *scratch,
                         sinew_error *error) {
    uint32_t *levels, bone_count = mask->skeleton->bones.count;
    ALLOCATE(levels, scratch, bone_count, error);
    ALLOCATE(mask->weights, &mask->asset.arena, mask->skeleton->group_count * SN_LANES, error);
    for (uint32_t i = 0; desc->weights && i < bone_count; i++)
        TRY(set_weight(mask, i, desc->weights[i], error));
    for (uint32_t i = 0; i < desc->branch_count; i++)
        TRY(set_branch(mask, &desc->branches[i], levels, error));
    return SINEW_OK;
}

sinew_result sinew_mask_create(const sinew_mask_desc *desc, sinew_mask **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE_DESC(desc, error);
    REQUIRE(desc->skeleton, error);
    REQUIRE_ARRAY(desc->branches, desc->branch_count, error);
    sinew_mask *mask = sn_asset_create(sn_asset_allocator(desc->skeleton), sizeof *mask);
    if (!mask) return FAIL_MEMORY(error);
    mask->skeleton = sinew_skeleton_retain(desc->skeleton);
    sn_work work = sn_work_begin(sn_asset_allocator(mask));
    sinew_result result = sn_work_end(&work, fill(mask, desc, &work.scratch, error));
    if (result) sinew_mask_release(mask);
    *out = result ? NULL : mask;
    return result;
}

sinew_mask *sinew_mask_retain(const sinew_mask *mask) {
    return sn_asset_retain(mask);
}

void sinew_mask_release(const sinew_mask *mask) {
    if (!sn_asset_drop(mask)) return;
    sinew_skeleton_release(mask->skeleton);
    sn_asset_free(mask);
}

float sinew_mask_weight(const sinew_mask *mask, sinew_skeleton_bone bone) {
    if (!sn_index_below(bone.index, mask->skeleton->bones.count)) return 0;
    return mask->weights[mask->skeleton->slots[bone.index]];
}
