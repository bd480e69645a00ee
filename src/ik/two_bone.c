/* The middle joint bends until the limb spans the distance, and then the root aims it. It takes
 * square roots alone, and no angle is ever worked out. */
#include "ik/solvers.h"

/* The sine of a bend that is too slight to have a direction, and of one that is surely meant. */
#define STRAIGHT 0.005f
#define BENT 0.25f

sinew_result sn_prepare_limb(const sinew_mesh *mesh, sinew_limb *limb, sinew_error *error) {
    sn_rig rig = sn_resting_rig(mesh);
    TRY(sn_check_bone(mesh, limb->end, error));
    if (limb->middle.index == 0 && limb->root.index == 0) {
        limb->middle.index = sn_parent_in(rig, limb->end.index);
        if (limb->middle.index <= 0)
            return FAIL(error, MISMATCH, "a limb needs two bones above its end, and \"%s\" has %d",
                        sn_name_in(rig, limb->end.index), limb->middle.index + 1);
        limb->root.index = sn_parent_in(rig, limb->middle.index);
    } else {
        TRY(sn_check_bone(mesh, limb->middle, error));
        TRY(sn_check_bone(mesh, limb->root, error));
        TRY(sn_check_above(rig, limb->middle.index, limb->end.index, error));
        TRY(sn_check_above(rig, limb->root.index, limb->middle.index, error));
    }
    if (sn_is_zero(limb->hinge)) return SINEW_OK;
    TRY(sn_check_finite(&limb->hinge, 3, "the hinge", error));
    sinew_transform root = sn_model_frame(rig, limb->root.index);
    limb->hinge = sn_axis_into(&root, limb->hinge);
    return SINEW_OK;
}

void sn_pose_limb(sn_rig rig, const sinew_limb *limb, const sinew_transform *root,
                  sn_posed_limb *out) {
    sinew_transform middle =
        sn_frame_under(root, sn_span(rig, limb->root.index, limb->middle.index));
    out->frames[SN_END] =
        sn_frame_under(&middle, sn_span(rig, limb->middle.index, limb->end.index));
    out->frames[SN_MIDDLE] = middle;
    out->frames[SN_ROOT] = *root;
}

static sinew_vec3 bone_from(const sn_posed_limb *posed, int joint) {
    return sn_subtract(posed->frames[joint + 1].translation, posed->frames[joint].translation);
}

SN_RARE sinew_vec3 hinge_of_straight(const sinew_mesh *mesh, const sinew_two_bone_desc *desc,
                                     const sinew_transform *root, sinew_vec3 upper) {
    sn_posed_limb resting;
    sn_pose_limb(sn_resting_rig(mesh), &desc->limb, root, &resting);
    sinew_vec3 hinge = sn_cross(upper, sn_unit(bone_from(&resting, SN_MIDDLE)));
    if (sn_norm(hinge) <= STRAIGHT && desc->has_pole)
        hinge = sn_cross(sn_unit(sn_subtract(desc->pole, root->translation)), upper);
    return sn_norm(hinge) > STRAIGHT ? hinge : sn_perpendicular(upper);
}

/* At right angles to the upper bone. The bones' directions are unit. */
SN_INLINE sinew_vec3 hinge_of(const sinew_posing *posing, const sinew_two_bone_desc *desc,
                              const sinew_transform *root, sinew_vec3 upper, sinew_vec3 lower) {
    sinew_vec3 hinge = sn_cross(upper, lower);
    if (!sn_is_zero(desc->limb.hinge)) {
        /* By degrees, so that a joint that passes through straight neither flips nor pops. */
        sinew_vec3 given = sn_across(sn_axis_from(root, desc->limb.hinge), upper);
        float bend = sn_dot_float(hinge, given);
        if (bend < BENT) hinge = sn_moved(hinge, given, BENT - bend);
    }
    if (sn_dot_float(hinge, hinge) <= STRAIGHT * STRAIGHT)
        hinge = hinge_of_straight(posing->blender->mesh, desc, root, upper);
    return sn_by(hinge, 1 / sqrtf(sn_dot_float(hinge, hinge)));
}

/* How far a limb reaches for a target at `distance`. */
SN_INLINE float softened(float distance, float length, float soften) {
    float soft = length * soften, hard = length - soft;
    if (distance <= hard) return distance;
    if (!(soft > 0)) return length;
    float beyond = distance - hard;
    return hard + soft * (beyond / sqrtf(soft * soft + beyond * beyond));
}

/* The turn about the line to the target that brings the middle joint round to the pole. */
SN_INLINE sinew_quat towards_pole(sinew_vec3 hinge, sinew_vec3 pole, sinew_vec3 line) {
    sinew_vec3 wanted = sn_cross(pole, line);
    float square = sn_dot_float(wanted, wanted);
    if (!(square > 1e-9f * sn_dot_float(pole, pole))) return SN_NO_TURN;
    float length = sqrtf(square), cosine = sn_dot_float(hinge, wanted),
          sine = sn_dot_float(sn_cross(hinge, wanted), line);
    /* Two forms of the half angle, each exact where the other cancels. */
    float along = cosine < 0 ? length - cosine : sine, w = cosine < 0 ? sine : length + cosine;
    float scale = 1 / sqrtf(along * along + w * w);
    return sn_quat_of(sn_by(line, along * scale), w * scale);
}

SN_RARE void stretch(sinew_posing *posing, const sinew_limb *limb, float factor) {
    sn_rig rig = sn_posed_rig(posing);
    for (int32_t bone = limb->end.index; bone != limb->root.index; bone = sn_parent_in(rig, bone))
        sn_put_translation(posing, bone, sn_by(sn_local_in(rig, bone).translation, factor));
}

SN_INLINE void turn_joint(sinew_posing *posing, sinew_skeleton_bone bone,
                          const sinew_transform *frame, sinew_quat turn) {
    sinew_transform local = sn_local_in(sn_posed_rig(posing), bone.index);
    sn_put_rotation(posing, bone.index, sn_turned(&local, frame, turn));
}

void sn_reach(sinew_posing *posing, const sinew_two_bone_desc *desc, const sn_posed_limb *posed) {
    const sinew_transform *root = &posed->frames[SN_ROOT];
    sinew_vec3 upper = bone_from(posed, SN_ROOT), lower = bone_from(posed, SN_MIDDLE),
               line = sn_subtract(desc->target, root->translation);
    float a = sqrtf(sn_dot_float(upper, upper)), b = sqrtf(sn_dot_float(lower, lower)),
          distance = sqrtf(sn_dot_float(line, line));
    float span = softened(distance, a + b, desc->soften);

    sinew_quat bend = SN_NO_TURN;
    sinew_vec3 hinge = SN_ZERO, whole = sn_add(upper, lower);
    bool bends = a * b > 1e-20f;
    if (bends) {
        float inverse = 1 / (a * b);
        upper = sn_by(upper, b * inverse);
        lower = sn_by(lower, a * inverse);
        hinge = hinge_of(posing, desc, root, upper, lower);
        /* The squares of the half angle's sine and cosine, as factors that do not cancel. */
        float open = (a + b - span) * (a + b + span) * (inverse / 4),
              shut = (span - (a - b)) * (span + (a - b)) * (inverse / 4);
        if (shut < 0) shut = 0, open = 1;
        sinew_vec3 bent =
            sn_moved(sn_by(upper, shut - open), sn_cross(hinge, upper), 2 * sqrtf(open * shut));
        bend = sn_turn_between(lower, bent);
        whole = sn_moved(sn_by(upper, a), bent, b);
    }
    sinew_quat aim = SN_NO_TURN;
    if (distance > 1e-6f * (a + b)) {
        aim = sn_turn_between(whole, line);
        if (desc->has_pole && bends)
            aim = sn_product(towards_pole(sn_rotate(aim, hinge),
                                          sn_subtract(desc->pole, root->translation),
                                          sn_by(line, 1 / distance)),
                             aim);
    }
    turn_joint(posing, desc->limb.root, root, aim);
    turn_joint(posing, desc->limb.middle, &posed->frames[SN_MIDDLE], bend);
    if (desc->stretch > 0 && span > 0 && distance > span)
        stretch(posing, &desc->limb, (float)sn_min(distance / span, 1 + desc->stretch));
    if (desc->rotation.w == 0 && sn_is_zero(sn_axis_of(desc->rotation))) return;
    sinew_transform local = sn_local_in(sn_posed_rig(posing), desc->limb.end.index),
                    end = posed->frames[SN_END];
    end.rotation = sn_product(sn_product(aim, bend), end.rotation);
    sn_put_rotation(posing, desc->limb.end.index, sn_turned_to(&local, &end, desc->rotation));
}

void sn_two_bone(sinew_posing *posing, const sinew_two_bone_desc *desc) {
    sn_rig rig = sn_posed_rig(posing);
    sn_posed_limb posed;
    sinew_transform root = sn_span(rig, SINEW_NONE, desc->limb.root.index);
    sn_pose_limb(rig, &desc->limb, &root, &posed);
    sn_reach(posing, desc, &posed);
}

SN_RARE sinew_result check_numbers(const sinew_two_bone_desc *desc, sinew_error *error) {
    TRY(sn_check_finite(&desc->target, 10, "the target, the pole or the rotation", error));
    TRY(sn_check_range(desc->soften, 0, 1, "soften", error));
    return sn_check_range(desc->stretch, 0, 100, "stretch", error);
}

static sinew_result solve(sinew_posing *posing, const void *given, sinew_error *error) {
    sinew_two_bone_desc desc = *(const sinew_two_bone_desc *)given;
    sinew_quat q = desc.rotation;
    float square = sn_dot_float(sn_axis_of(q), sn_axis_of(q)) + q.w * q.w;
    bool usual = isfinite(sn_dot_float(desc.target, desc.pole) + square) && desc.soften >= 0 &&
                 desc.soften <= 1 && desc.stretch >= 0 && desc.stretch <= 100;
    if (!usual) TRY(check_numbers(&desc, error));
    TRY(sn_prepare_limb(posing->blender->mesh, &desc.limb, error));
    if (square != 0 && fabsf(square - 1) > 1e-5f) desc.rotation = sinew_quat_normalize(q);
    if (posing->weight > 0) sn_two_bone(posing, &desc);
    return SINEW_OK;
}

sinew_result sinew_pose_two_bone_ik(sinew_pose *pose, const sinew_two_bone_desc *desc, float weight,
                                    sinew_error *error) {
    REQUIRE_DESC(desc, error);
    return sn_solve_pose(pose, solve, desc, weight, error);
}
