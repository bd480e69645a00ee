/* Finding and measuring a body's legs, once. */
#include "ik/legs.h"

static sinew_skeleton_bone bone_of(const sinew_humanoid *h, sinew_human_bone bone) {
    return sinew_mesh_to_skeleton(h->mesh, sinew_humanoid_bone(h, bone));
}

/* The side of the humanoid whose foot this is, or SINEW_NONE. */
static int32_t side_of(const sinew_humanoid *h, sinew_skeleton_bone foot) {
    for (uint32_t side = 0; h && side < 2; side++) {
        if (bone_of(h, SINEW_HUMAN_FOOT + side * SINEW_HUMAN_RIGHT).index == foot.index)
            return (int32_t)side;
    }
    return SINEW_NONE;
}

static sinew_result prepare_leg(const sinew_mesh *mesh, const sinew_humanoid *h,
                                const sinew_leg *given, sn_legs *legs, sinew_error *error) {
    sn_rig rig = sn_resting_rig(mesh);
    REQUIRE_DESC(given, error);
    TRY(sn_check_range(given->heel, 0, 1e9, "heel", error));
    TRY(sn_check_range(given->toe, 0, 1e9, "toe", error));
    sinew_limb limb = given->limb;
    if (sn_is_zero(limb.hinge) && side_of(h, limb.end) != SINEW_NONE)
        limb.hinge = sn_cross(SN_UP, legs->forward);
    TRY(sn_prepare_limb(mesh, &limb, error));

    int32_t pelvis = sn_parent_in(rig, limb.root.index);
    if (pelvis == SINEW_NONE)
        return FAIL(error, MISMATCH, "there is no pelvis above \"%s\"",
                    sn_name_in(rig, limb.root.index));
    for (const sn_leg *other = legs->items; other < legs->items + legs->count; other++) {
        int32_t root = other->limb.root.index;
        if (sn_is_above(rig, root, limb.end.index) || sn_is_above(rig, limb.root.index, root))
            return FAIL(error, MISMATCH, "the legs of \"%s\" and \"%s\" share a bone",
                        sn_name_in(rig, other->limb.end.index), sn_name_in(rig, limb.end.index));
        while (!sn_is_above(rig, pelvis, root)) pelvis = sn_parent_in(rig, pelvis);
    }
    sn_posed_limb posed;
    sinew_transform root = sn_model_frame(rig, limb.root.index);
    sn_pose_limb(rig, &limb, &root, &posed);
    for (int i = SN_ROOT; i < SN_END; i++)
        legs->length +=
            (float)sn_distance(posed.frames[i].translation, posed.frames[i + 1].translation);
    legs->pelvis = pelvis;
    legs->items[legs->count++].limb = limb;
    return SINEW_OK;
}

static sinew_result prepare_spine(const sinew_legs_desc *desc, const sinew_humanoid *h,
                                  sn_legs *legs, sinew_error *error) {
    sn_rig rig = sn_resting_rig(desc->mesh);
    for (sinew_human_bone i = SINEW_HUMAN_SPINE; h && !desc->spine && i <= SINEW_HUMAN_UPPER_CHEST;
         i++) {
        sinew_skeleton_bone bone = bone_of(h, i);
        if (bone.index != SINEW_NONE && sn_is_above(rig, legs->pelvis, bone.index))
            legs->spine[legs->spine_count++] = bone;
    }
    REQUIRE_ARRAY(desc->spine, desc->spine_count, error);
    if (desc->spine_count > SN_MOST_SPINE)
        return FAIL(error, LIMIT, "the spine has more bones than the limit of %d", SN_MOST_SPINE);
    for (uint32_t i = 0; i < desc->spine_count; i++) {
        TRY(sn_check_bone(desc->mesh, desc->spine[i], error));
        TRY(sn_check_above(rig, i ? desc->spine[i - 1].index : legs->pelvis, desc->spine[i].index,
                           error));
        legs->spine[legs->spine_count++] = desc->spine[i];
    }
    return SINEW_OK;
}

sinew_result sn_prepare_legs(const sinew_legs_desc *desc, const sinew_humanoid *h,
                             const char *why_not, sn_legs *legs, sinew_error *error) {
    if (!desc->legs && !h)
        return FAIL(error, NOT_FOUND, "list the legs, as they cannot be found: %s", why_not);
    sinew_leg human[2] = {0};
    for (uint32_t side = 0; h && side < 2; side++) {
        sinew_human_bone upper = SINEW_HUMAN_UPPER_LEG + side * SINEW_HUMAN_RIGHT;
        human[side].limb =
            (sinew_limb){bone_of(h, upper + 2), bone_of(h, upper + 1), bone_of(h, upper), SN_ZERO};
    }
    const sinew_leg *given = desc->legs ? desc->legs : human;
    uint32_t count = desc->legs ? desc->leg_count : 2;
    if (!count || count > SINEW_MAX_LEGS)
        return FAIL(error, LIMIT, "there are %u legs, but must be from 1 to %d", count,
                    SINEW_MAX_LEGS);
    TRY(sn_check_finite(&desc->forward, 3, "forward", error));
    sinew_vec3 ahead = {0, 0, 1}, forward = desc->forward;
    if (sn_is_zero(forward) && h) forward = sn_rotate(h->facing, ahead);
    *legs = (sn_legs){.forward = sn_direction(sn_across(sn_unit(forward), SN_UP), ahead)};
    for (uint32_t i = 0; i < count; i++) TRY(prepare_leg(desc->mesh, h, &given[i], legs, error));
    legs->length /= (float)count;
    if (!(legs->length > 1e-6f && legs->length < 1e9f))
        return FAIL(error, BAD_DATA, "the legs are %g long", (double)legs->length);
    for (uint32_t i = 0; i < count; i++) {
        int32_t side = side_of(h, given[i].limb.end);
        sn_measure_shoe(&(sn_shoe_desc){desc->mesh, &given[i], side == SINEW_NONE ? NULL : h,
                                        (uint32_t)side, legs->forward, legs->length},
                        &legs->items[i].shoe);
    }
    return prepare_spine(desc, h, legs, error);
}

sinew_result sinew_legs_create(const sinew_legs_desc *desc, sinew_legs **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE_DESC(desc, error);
    REQUIRE(desc->mesh, error);
    sinew_humanoid *humanoid;
    sinew_error cause = {0};
    if (sinew_humanoid_create(desc->mesh, NULL, &humanoid, &cause) == SINEW_ERROR_OUT_OF_MEMORY)
        return FAIL_MEMORY(error);
    sn_legs legs;
    uint64_t mode = sinew_float_mode_enter();
    sinew_result result = sn_prepare_legs(desc, humanoid, cause.message, &legs, error);
    sinew_float_mode_leave(mode);
    sinew_humanoid_release(humanoid);
    TRY(result);
    *out = sinew_allocate(sn_asset_allocator(desc->mesh), 1, sizeof **out);
    if (!*out) return FAIL_MEMORY(error);
    **out = (sinew_legs){sinew_mesh_retain(desc->mesh), legs};
    return SINEW_OK;
}

void sinew_legs_destroy(sinew_legs *legs) {
    if (!legs) return;
    const sinew_mesh *mesh = legs->mesh;
    sinew_free(sn_asset_allocator(mesh), legs);
    sinew_mesh_release(mesh);
}

sinew_result sn_check_legs(const sinew_legs *legs, const sinew_pose *pose, sinew_error *error) {
    REQUIRE(legs, error);
    REQUIRE(pose, error);
    if (pose->mesh->hash == legs->mesh->hash && !sn_pose_is_additive(pose)) return SINEW_OK;
    return FAIL(error, MISMATCH, "the pose is additive, or not of the legs' mesh");
}
