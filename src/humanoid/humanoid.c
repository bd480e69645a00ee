/* Measuring a rig: the way that it faces, and what makes its standing pose a T-pose. */
#include "humanoid/humanoid.h"

#include "base/motion_maths.h"

static const sinew_vec3 x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

static sinew_vec3 between(const sinew_humanoid *h, sinew_human_bone from, sinew_human_bone to) {
    return sn_subtract(h->limbs[to].place, h->limbs[from].place);
}

static bool has(const sinew_humanoid *h, sinew_human_bone bone) {
    return h->limbs[bone].bone != SINEW_NONE;
}

static sinew_vec3 without(sinew_vec3 v, sinew_vec3 axis) {
    return sn_subtract(v, sn_scale(axis, sn_dot(v, axis)));
}

/* People stand a little off their file's axes, but are meant to face along one. */
static sinew_vec3 snapped(sinew_vec3 v) {
    v = sn_unit(v);
    if (fabsf(v.x) > 0.85f) return sn_scale(x_axis, v.x < 0 ? -1 : 1);
    if (fabsf(v.y) > 0.85f) return sn_scale(y_axis, v.y < 0 ? -1 : 1);
    return fabsf(v.z) > 0.85f ? sn_scale(z_axis, v.z < 0 ? -1 : 1) : v;
}

/* About an axis, from one direction's side of it to another's. */
static sinew_quat turn_about(sinew_vec3 axis, sinew_vec3 from, sinew_vec3 to) {
    from = without(from, axis);
    to = without(to, axis);
    return sinew_quat_from_axis_angle(axis,
                                      sn_atan2(sn_dot(sn_cross(from, to), axis), sn_dot(from, to)));
}

static sinew_quat find_facing(const sinew_humanoid *h) {
    sinew_vec3 left =
        sn_add(between(h, SINEW_HUMAN_UPPER_LEG + SINEW_HUMAN_RIGHT, SINEW_HUMAN_UPPER_LEG),
               between(h, SINEW_HUMAN_UPPER_ARM + SINEW_HUMAN_RIGHT, SINEW_HUMAN_UPPER_ARM));
    if (h->declared) return left.x < 0 ? (sinew_quat){0, 1, 0, 0} : sinew_quat_identity();
    sinew_vec3 up =
        snapped(sn_add(between(h, SINEW_HUMAN_FOOT, SINEW_HUMAN_HEAD),
                       between(h, SINEW_HUMAN_FOOT + SINEW_HUMAN_RIGHT, SINEW_HUMAN_HEAD)));
    sinew_quat raise = sn_arc(y_axis, up);
    return sinew_quat_normalize(
        sn_product(turn_about(up, sn_rotate(raise, x_axis), snapped(without(left, up))), raise));
}

static void link_limbs(sinew_humanoid *h) {
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        sn_limb *limb = &h->limbs[i];
        limb->parent = sinew_human_bone_parent(i);
        if (i && !has(h, (sinew_human_bone)limb->parent))
            limb->parent = h->limbs[limb->parent].parent;
        limb->anchor = SINEW_NONE;
        if (!has(h, i)) continue;
        uint32_t at = h->limb_count++;
        for (; at > 0 && h->limbs[h->order[at - 1]].bone > limb->bone; at--)
            h->order[at] = h->order[at - 1];
        h->order[at] = (uint8_t)i;
        for (int32_t up = limb->bone; up > 0 && limb->anchor == SINEW_NONE;) {
            up = h->mesh->bones.items[up].parent;
            for (int32_t k = 0; k < SINEW_HUMAN_BONES; k++) {
                if (h->limbs[k].bone == up) limb->anchor = k;
            }
        }
    }
}

static void frame_limbs(sinew_humanoid *h, const sinew_matrix *model, const sinew_quat *rotations) {
    for (uint32_t i = 0; i < h->limb_count; i++) {
        sn_limb *limb = &h->limbs[h->order[i]];
        limb->place = sinew_matrix_translation(&model[limb->bone]);
    }
    h->facing = find_facing(h);
    sinew_transform turned = sinew_transform_identity();
    turned.rotation = h->facing;
    sinew_matrix to_model = sinew_matrix_from_transform(turned);
    for (uint32_t i = 0; i < h->limb_count; i++) {
        sn_limb *limb = &h->limbs[h->order[i]];
        int32_t parent = h->mesh->bones.items[limb->bone].parent;
        sinew_matrix back = sinew_matrix_identity();
        if (parent != SINEW_NONE) sinew_matrix_invert(&model[parent], &back);
        limb->place = sn_rotate(sn_inverse(h->facing), limb->place);
        limb->before =
            parent == SINEW_NONE ? h->facing : sn_product(sn_inverse(rotations[parent]), h->facing);
        limb->after = sn_product(sn_inverse(h->facing), rotations[limb->bone]);
        limb->to_parent = sinew_matrix_multiply(&back, &to_model);
    }
}

static void aim(sinew_humanoid *h, sinew_human_bone bone, sinew_human_bone child, sinew_vec3 way) {
    sinew_quat *turn = &h->limbs[bone].straightening;
    if (has(h, child))
        *turn = sn_product(sn_arc(sn_unit(sn_rotate(*turn, between(h, bone, child))), way), *turn);
}

static void twist(sinew_humanoid *h, sinew_human_bone bone, sinew_vec3 axis, sinew_vec3 from) {
    sinew_quat *turn = &h->limbs[bone].straightening;
    from = sn_rotate(*turn, from);
    if (sn_norm(without(from, axis)) > 0.3 * sn_norm(from))
        *turn = sn_product(turn_about(axis, from, z_axis), *turn);
}

/* Arms point sideways with the palms down, and legs down with the feet ahead. The trunk keeps its
 * own curve. A modelled foot stands flat already, but a captured one leans with its leg. */
static void straighten(sinew_humanoid *h, sinew_human_bone bone) {
    sn_limb *limb = &h->limbs[bone];
    sinew_human_bone side = bone >= SINEW_HUMAN_EYE + SINEW_HUMAN_RIGHT ? SINEW_HUMAN_RIGHT : 0,
                     left = bone - side;
    sinew_vec3 out = sn_scale(x_axis, side ? -1 : 1);
    bool stands = left == SINEW_HUMAN_FOOT && (h->declared || h->mesh->geometry->surface_count);
    limb->straightening =
        bone && !stands ? h->limbs[limb->parent].straightening : sinew_quat_identity();
    if (left == SINEW_HUMAN_UPPER_LEG || left == SINEW_HUMAN_LOWER_LEG) {
        aim(h, bone, bone + 1, sn_scale(y_axis, -1));
    } else if (left == SINEW_HUMAN_FOOT && has(h, bone + 1)) {
        twist(h, bone, y_axis, between(h, bone, bone + 1));
    } else if (left == SINEW_HUMAN_UPPER_ARM || left == SINEW_HUMAN_LOWER_ARM) {
        aim(h, bone, bone + 1, out);
    } else if (left == SINEW_HUMAN_HAND) {
        aim(h, bone, SINEW_HUMAN_MIDDLE + side, out);
        if (has(h, SINEW_HUMAN_INDEX + side) && has(h, SINEW_HUMAN_LITTLE + side))
            twist(h, bone, out, between(h, SINEW_HUMAN_LITTLE + side, SINEW_HUMAN_INDEX + side));
    } else if (left >= SINEW_HUMAN_THUMB && (left - SINEW_HUMAN_THUMB) % 3 < 2) {
        aim(h, bone, bone + 1, left < SINEW_HUMAN_INDEX ? sn_unit(sn_add(out, z_axis)) : out);
    }
}

static void find_gaze(sinew_humanoid *h) {
    static const char *const names[] = {"lookUp", "lookDown", "lookLeft", "lookRight"};
    const sinew_avatar *avatar = sinew_mesh_avatar(h->mesh);
    sinew_gaze_range usual = {30, 30};
    h->gaze = avatar && avatar->gaze.kind
                  ? avatar->gaze
                  : (sinew_gaze){SINEW_GAZE_BONES, {0, 0, 0}, usual, usual, usual, .up = usual};
    for (int i = 0; i < SN_GAZE_CURVES; i++)
        h->gaze_curves[i] = h->gaze.kind == SINEW_GAZE_EXPRESSIONS
                                ? sinew_mesh_find_expression(h->mesh, names[i])
                                : SINEW_NONE;
}

static sinew_result choose_bones(sinew_humanoid *h, const sinew_humanoid_options *options,
                                 sinew_error *error) {
    const sinew_avatar *avatar = sinew_mesh_avatar(h->mesh);
    sinew_mesh_bone guessed[SINEW_HUMAN_BONES];
    const sinew_mesh_bone *bones = options->bones || !avatar ? options->bones : avatar->human_bones;
    if (!bones) {
        TRY(sinew_mesh_guess_human_bones(h->mesh, guessed, error));
        bones = guessed;
    }
    TRY(sn_check_human_bones(h->mesh, bones, error));
    TRY(sn_require_human_bones(bones, "", error));
    for (int i = 0; i < SINEW_HUMAN_BONES; i++) h->limbs[i].bone = bones[i].index;
    h->declared = avatar && avatar->t_pose && !options->standing;
    return SINEW_OK;
}

static sinew_result measure(sinew_humanoid *h, const sinew_humanoid_options *options,
                            sn_arena *scratch, sinew_error *error) {
    const sn_bones *bones = &h->mesh->bones;
    TRY(choose_bones(h, options, error));
    sinew_transform *standing = NULL;
    sinew_matrix *model;
    sinew_quat *rotations;
    if (options->standing) {
        TRY(sn_check_pose(h, options->standing, error));
        ALLOCATE(standing, &h->asset.arena, bones->count, error);
    }
    ALLOCATE(model, scratch, bones->count, error);
    ALLOCATE(rotations, scratch, bones->count, error);
    for (int32_t i = 0; i < (int32_t)bones->count; i++) {
        sinew_transform local = bones->items[i].reference;
        if (standing)
            local = standing[i] = sinew_pose_get_local(options->standing, (sinew_mesh_bone){i});
        model[i] = sinew_matrix_from_transform(local);
        rotations[i] = local.rotation;
        if (i == 0) continue;
        model[i] = sinew_matrix_multiply(&model[bones->items[i].parent], &model[i]);
        rotations[i] =
            sinew_quat_normalize(sn_product(rotations[bones->items[i].parent], local.rotation));
    }
    h->standing = standing;
    link_limbs(h);
    frame_limbs(h, model, rotations);
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        if (has(h, i)) straighten(h, i);
    }
    find_gaze(h);
    return sn_find_soles(h, model, scratch, error);
}

sinew_result sinew_humanoid_create(const sinew_mesh *mesh, const sinew_humanoid_options *options,
                                   sinew_humanoid **out, sinew_error *error) {
    static const sinew_humanoid_options defaults;
    REQUIRE_OUT(out, error);
    REQUIRE(mesh, error);
    if (!options) options = &defaults;
    REQUIRE_DESC(options, error);
    sinew_humanoid *h = sn_asset_create(sn_asset_allocator(mesh), sizeof *h);
    if (!h) return FAIL_MEMORY(error);
    h->mesh = sinew_mesh_retain(mesh);
    sn_work work = sn_work_begin(sn_asset_allocator(mesh));
    sinew_result result = sn_work_end(&work, measure(h, options, &work.scratch, error));
    if (result) sinew_humanoid_release(h);
    *out = result ? NULL : h;
    return result;
}

sinew_humanoid *sinew_humanoid_retain(const sinew_humanoid *humanoid) {
    return sn_asset_retain(humanoid);
}

void sinew_humanoid_release(const sinew_humanoid *humanoid) {
    if (!sn_asset_drop(humanoid)) return;
    sinew_mesh_release(humanoid->mesh);
    sn_asset_free(humanoid);
}

const sinew_mesh *sinew_humanoid_mesh(const sinew_humanoid *humanoid) {
    return humanoid->mesh;
}

sinew_mesh_bone sinew_humanoid_bone(const sinew_humanoid *humanoid, sinew_human_bone bone) {
    return (sinew_mesh_bone){bone < SINEW_HUMAN_BONES ? humanoid->limbs[bone].bone : SINEW_NONE};
}

float sinew_humanoid_height(const sinew_humanoid *humanoid) {
    return humanoid->height;
}

sinew_quat sinew_humanoid_facing(const sinew_humanoid *humanoid) {
    return humanoid->facing;
}
