/* The middle joint bends until the limb spans the distance, and then the root aims it. It takes
 * square roots alone, and no angle is ever worked out. Bringing the target down to the root's pivot
 * is cheaper than taking the limb to model space, and is exact under any scale above it. */
#include "ik/solvers.h"

/* The sine of a bend that is too slight to have a direction, and of one that is surely meant. */
#define STRAIGHT 0.005f
#define BENT 0.25f

/* 1 plus the cosine between directions that need care. */
#define OPPOSITE 1e-2f

SN_INLINE bool find_joints(sn_rig rig, sinew_limb *limb) {
    limb->middle.index = sn_parent_in(rig, limb->end.index);
    if (limb->middle.index <= 0) return false;
    limb->root.index = sn_parent_in(rig, limb->middle.index);
    return true;
}

sinew_result sn_prepare_limb(const sinew_mesh *mesh, sinew_limb *limb, sinew_error *error) {
    sn_rig rig = sn_resting_rig(mesh);
    TRY(sn_check_bone(mesh, limb->end, error));
    if (limb->middle.index != 0 || limb->root.index != 0) {
        TRY(sn_check_bone(mesh, limb->middle, error));
        TRY(sn_check_bone(mesh, limb->root, error));
        TRY(sn_check_above(rig, limb->middle.index, limb->end.index, error));
        TRY(sn_check_above(rig, limb->root.index, limb->middle.index, error));
    } else if (!find_joints(rig, limb)) {
        return FAIL(error, MISMATCH, "a limb needs two bones above its end, and \"%s\" has %d",
                    sn_name_in(rig, limb->end.index), limb->middle.index + 1);
    }
    if (sn_is_zero(limb->hinge)) return SINEW_OK;
    TRY(sn_check_finite(&limb->hinge, 3, "the hinge", error));
    limb->hinge = sn_pivot_axis(mesh, limb->root.index, limb->hinge);
    return SINEW_OK;
}

SN_RARE sinew_transform long_span(sn_rig rig, int32_t above, int32_t bone) {
    return sn_frame_within(rig, above, bone);
}

SN_INLINE sinew_transform span_of(sn_rig rig, sinew_skeleton_bone above, sinew_skeleton_bone bone) {
    return sn_parent_in(rig, bone.index) == above.index ? sn_local_in(rig, bone.index)
                                                        : long_span(rig, above.index, bone.index);
}

SN_RARE sinew_vec3 hinge_of_straight(const sinew_mesh *mesh, const sinew_limb *limb,
                                     const sn_reaching *reaching, sinew_vec3 upper) {
    sn_rig rig = sn_resting_rig(mesh);
    sinew_transform middle = span_of(rig, limb->root, limb->middle);
    sinew_vec3 lower = sn_offset_from(&middle, span_of(rig, limb->middle, limb->end).translation),
               hinge = sn_cross(upper,
                                sn_unit(sn_times(sn_local_in(rig, limb->root.index).scale, lower)));
    if (sn_norm(hinge) <= STRAIGHT && reaching->has_pole)
        hinge = sn_cross(sn_unit(reaching->pole), upper);
    return sn_norm(hinge) > STRAIGHT ? hinge : sn_perpendicular(upper);
}

/* At right angles to the upper bone, whose direction is `upper`. `hinge` is the cross product of
 * the two bones, and `lengths` the product of their lengths. */
SN_INLINE sinew_vec3 hinge_of(const sinew_posing *posing, const sinew_limb *limb,
                              const sn_reaching *reaching, sinew_vec3 upper, sinew_vec3 hinge,
                              float lengths) {
    if (!sn_is_zero(limb->hinge)) {
        /* By degrees, so that a joint that passes through straight neither flips nor pops. */
        sinew_vec3 given = sn_across(limb->hinge, upper);
        float lacking = BENT * lengths - sn_dot_float(hinge, given);
        hinge = sn_moved(hinge, given, lacking > 0 ? lacking : 0);
    }
    float square = sn_dot_float(hinge, hinge);
    if (square <= (STRAIGHT * lengths) * (STRAIGHT * lengths))
        return sn_unit(hinge_of_straight(posing->blender->mesh, limb, reaching, upper));
    return sn_by(hinge, 1 / sqrtf(square));
}

/* How far a limb reaches for a target at `distance`. */
SN_INLINE float softened(float distance, float length, float soften) {
    float soft = length * soften, hard = length - soft, beyond = distance - hard;
    if (!(soft > 0)) return distance < length ? distance : length;
    return beyond <= 0 ? distance : hard + soft * (beyond / sqrtf(soft * soft + beyond * beyond));
}

/* Between unit vectors. Turns here are of any length, and are normalised as they are stored. */
SN_INLINE sinew_quat turn_onto(sinew_vec3 from, sinew_vec3 to) {
    float w = 1 + sn_dot_float(from, to);
    return w > OPPOSITE ? sn_quat_of(sn_cross(from, to), w) : sn_turn_between_any(from, to);
}

SN_RARE sinew_vec3 rotated(sinew_quat turn, sinew_vec3 v) {
    return sn_rotate(turn, v);
}

/* Turns the limb onto the line, and then about it to bring the middle joint round to the pole. */
SN_INLINE sinew_quat aim_at_pole(sinew_vec3 whole, sinew_vec3 line, sinew_vec3 hinge,
                                 sinew_vec3 pole) {
    sinew_quat aim = turn_onto(whole, line);
    sinew_vec3 wanted = sn_cross(pole, line);
    float square = sn_dot_float(wanted, wanted), w = 1 + sn_dot_float(whole, line);
    if (!(square > 1e-9f * sn_dot_float(pole, pole))) return aim;
    /* A short form, as the hinge is at right angles to the limb. */
    hinge = w > OPPOSITE ? sn_moved(hinge, sn_add(whole, line), -sn_dot_float(hinge, line) / w)
                         : rotated(aim, hinge);
    float cosine = sn_dot_float(hinge, wanted), sine = -sn_dot_float(hinge, pole),
          wide = sqrtf(square) + fabsf(cosine);
    /* Two forms of the half angle, each exact where the other cancels. */
    const float halves[] = {sine, wide};
    return sn_product(sn_quat_of(sn_by(line, halves[cosine < 0]), halves[!(cosine < 0)]), aim);
}

SN_RARE void stretch(sinew_posing *posing, const sinew_limb *limb, float factor) {
    sn_rig rig = sn_posed_rig(posing);
    for (int32_t bone = limb->end.index; bone != limb->root.index; bone = sn_parent_in(rig, bone))
        sn_put_translation(posing, bone, sn_by(sn_local_in(rig, bone).translation, factor));
}

/* For a middle joint with other bones between it and the root. */
SN_RARE sinew_quat turned_middle(sn_rig rig, const sinew_limb *limb, const sinew_transform *span,
                                 sinew_quat bend) {
    sinew_transform local = sn_local_in(rig, limb->middle.index);
    return sn_turned(&local, span, sn_normalized(bend));
}

/* `frame` is the middle joint's, once it has turned. */
static void turn_end(sinew_posing *posing, const sinew_limb *limb, const sinew_transform *frame,
                     sinew_quat rotation) {
    sn_rig rig = sn_posed_rig(posing);
    int32_t parent = sn_parent_in(rig, limb->end.index);
    sinew_transform above = *frame;
    if (parent != limb->middle.index)
        above = sn_frame_under(frame, long_span(rig, limb->middle.index, parent));
    sn_put_rotation(
        posing, limb->end.index,
        sn_normalized(sn_turn_past(sn_product(sn_inverse(above.rotation), rotation), above.scale)));
}

void sn_reach(sinew_posing *posing, const sinew_limb *limb, const sn_reaching *reaching) {
    sn_rig rig = sn_posed_rig(posing);
    sinew_transform root = sn_local_in(rig, limb->root.index),
                    middle = span_of(rig, limb->root, limb->middle);
    sinew_vec3 upper = sn_times(root.scale, middle.translation), line = reaching->target,
               lower = sn_times(
                   root.scale,
                   sn_offset_from(&middle, span_of(rig, limb->middle, limb->end).translation));
    float a = sqrtf(sn_dot_float(upper, upper)), b = sqrtf(sn_dot_float(lower, lower)),
          distance = sqrtf(sn_dot_float(line, line)),
          span = softened(distance, a + b, reaching->soften);
    if (!(a + b > 1e-10f)) return;

    float unit = 1 / (a + b), length = span > fabsf(a - b) ? span : fabsf(a - b),
          shrink = 1 / length;
    sinew_quat bend = SN_NO_TURN, aim = SN_NO_TURN;
    sinew_vec3 hinge = sn_cross(upper, lower), whole = sn_by(sn_add(upper, lower), unit);
    bool bends = a * b > 1e-7f * (a + b) * (a + b);
    if (bends) {
        float inverse = 1 / (a * b);
        upper = sn_by(upper, b * inverse);
        lower = sn_by(lower, a * inverse);
        hinge = hinge_of(posing, limb, reaching, upper, hinge, a * b);
        /* The squares of the half angle's sine and cosine, as factors that do not cancel. */
        float open = (a + b - span) * (a + b + span) * (inverse / 4),
              shut = (span - (a - b)) * (span + (a - b)) * (inverse / 4);
        open = open < 0 ? 0 : open < 1 ? open : 1;
        shut = shut > 0 ? shut : 0;
        sinew_vec3 bent =
            sn_moved(sn_by(upper, shut - open), sn_cross(hinge, upper), 2 * sqrtf(open * shut));
        bend = turn_onto(lower, bent);
        whole = sn_moved(sn_by(upper, a * shrink), bent, b * shrink);
    }
    if (distance * unit > 1e-6f) {
        line = sn_by(line, 1 / distance);
        aim = reaching->has_pole && bends
                  ? aim_at_pole(whole, line, hinge, sn_by(reaching->pole, unit))
                  : turn_onto(whole, line);
    }
    sn_put_rotation(posing, limb->root.index, sn_normalized(sn_product(root.rotation, aim)));
    bend = sn_turn_past(bend, root.scale);
    sinew_quat turned = sn_normalized(sn_product(bend, middle.rotation));
    sn_put_rotation(posing, limb->middle.index,
                    sn_parent_in(rig, limb->middle.index) == limb->root.index
                        ? turned
                        : turned_middle(rig, limb, &middle, bend));
    if (reaching->stretch > 0 && span > 0 && distance > span)
        stretch(posing, limb, (float)sn_min(distance / span, 1 + reaching->stretch));
    if (!reaching->rotation) return;
    turn_end(posing, limb,
             &(sinew_transform){SN_ZERO, sn_product(aim, sn_turn_past(turned, root.scale)),
                                sn_times(root.scale, middle.scale)},
             *reaching->rotation);
}

SN_RARE void into_frame_of(sn_rig rig, int32_t bone, float points[2][3]) {
    sinew_transform frame = sn_model_frame(rig, bone);
    for (int i = 0; i < 2; i++) {
        sinew_vec3 v = {points[i][0], points[i][1], points[i][2]};
        v = sn_offset_into(&frame, sn_subtract(v, frame.translation));
        memcpy(points[i], &v, sizeof v);
    }
}

enum { STRETCH = 32 };

/* Any bones beyond the room in the list are taken as one frame. */
SN_INLINE void bring_down(const sinew_posing *posing, int32_t root, float points[2][3]) {
    sn_rig rig = sn_posed_rig(posing);
    uint32_t slots[STRETCH], count = 0;
    for (; root != SINEW_NONE && count < STRETCH; root = sn_parent_in(rig, root))
        slots[count++] = rig.skeleton->slots[root];
    if (root != SINEW_NONE) into_frame_of(rig, root, points);
    posing->blender->kernels->descend(rig.groups, slots, count, points);
}

SN_RARE sinew_quat rotation_in_pivot(sn_rig rig, int32_t root, sinew_quat rotation) {
    sinew_transform frame = sn_model_frame(rig, root);
    return sn_turn_past(sn_product(sn_inverse(frame.rotation), sinew_quat_normalize(rotation)),
                        sn_times(frame.scale, sn_local_in(rig, root).scale));
}

SN_INLINE void solve_limb(sinew_posing *posing, const sinew_limb *limb,
                          const sinew_two_bone_desc *desc) {
    sn_rig rig = sn_posed_rig(posing);
    sinew_vec3 target = desc->target, pole = desc->pole;
    float p[2][3] = {{target.x, target.y, target.z}, {pole.x, pole.y, pole.z}};
    bring_down(posing, limb->root.index, p);
    sn_reaching reaching = {{p[0][0], p[0][1], p[0][2]},
                            {p[1][0], p[1][1], p[1][2]},
                            NULL,
                            desc->soften,
                            desc->stretch,
                            desc->has_pole};
    sinew_quat rotation = desc->rotation;
    if (rotation.w != 0 || !sn_is_zero(sn_axis_of(rotation))) {
        rotation = rotation_in_pivot(rig, limb->root.index, rotation);
        reaching.rotation = &rotation;
    }
    sn_reach(posing, limb, &reaching);
}

void sn_two_bone(sinew_posing *posing, const sinew_two_bone_desc *desc) {
    solve_limb(posing, &desc->limb, desc);
}

SN_RARE sinew_result prepare(const sinew_mesh *mesh, const sinew_two_bone_desc *desc,
                             sinew_limb *limb, sinew_error *error) {
    TRY(sn_check_finite(&desc->target, 10, "the target, the pole or the rotation", error));
    TRY(sn_check_range(desc->soften, 0, 1, "soften", error));
    TRY(sn_check_range(desc->stretch, 0, 100, "stretch", error));
    *limb = desc->limb;
    return sn_prepare_limb(mesh, limb, error);
}

/* Most calls pass a few quick tests, and need no more preparing. */
SN_INLINE bool is_usual(const sinew_mesh *mesh, const sinew_two_bone_desc *desc, sinew_limb *limb) {
    sinew_quat q = desc->rotation;
    const sinew_limb *given = &desc->limb;
    return isfinite(sn_dot_float(desc->target, desc->pole) + ((q.x + q.y) + (q.z + q.w))) &&
           desc->soften >= 0 && desc->soften <= 1 && desc->stretch >= 0 && desc->stretch <= 100 &&
           sn_is_zero(limb->hinge) &&
           sn_map_index(mesh->binding.from_skeleton, mesh->skeleton->bones.count,
                        limb->end.index) != SINEW_NONE &&
           find_joints(sn_resting_rig(mesh), limb) &&
           (!(given->middle.index | given->root.index) ||
            (given->middle.index == limb->middle.index && given->root.index == limb->root.index));
}

static sinew_result solve(sinew_posing *posing, const void *desc, sinew_error *error) {
    sinew_limb limb = ((const sinew_two_bone_desc *)desc)->limb;
    if (!is_usual(posing->blender->mesh, desc, &limb))
        TRY(prepare(posing->blender->mesh, desc, &limb, error));
    if (posing->weight > 0) solve_limb(posing, &limb, desc);
    return SINEW_OK;
}

sinew_result sinew_pose_two_bone_ik(sinew_pose *pose, const sinew_two_bone_desc *desc, float weight,
                                    sinew_error *error) {
    REQUIRE_DESC(desc, error);
    return sn_solve_pose(pose, solve, desc, weight, error);
}
