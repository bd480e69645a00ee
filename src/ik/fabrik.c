/* FABRIK gives a chain its shape, but is slow to close the last gap and never bends a straight one.
 * So the last pass keeps each joint where the rest of the chain can still reach the target, which
 * ends exactly on it. If limits spoil that, cyclic coordinate descent gets as near as it can. */
#include "ik/solvers.h"

enum { USUAL_ITERATIONS = 12, MOST_ITERATIONS = 256 };

/* Of the chain's length. */
#define NEAR_ENOUGH 1e-4

typedef struct joint {
    int32_t bone;
    sinew_transform local, frame;
    sinew_quat rest;
    sinew_vec3 goal;
    const sinew_joint_limit *limit;
    double length;            /* To the next. */
    double nearest, furthest; /* The least and the most that it can be from the end. */
} joint;

typedef struct chain {
    sinew_transform base;
    sinew_vec3 target;
    joint *first, *end;
} chain;

static sinew_result prepare_limit(const sinew_mesh *mesh, const sinew_fabrik_desc *desc,
                                  sinew_joint_limit *limit, sinew_error *error) {
    sn_rig rig = sn_resting_rig(mesh);
    TRY(sn_check_bone(mesh, limit->bone, error));
    int32_t bone = limit->bone.index;
    if (bone < desc->root.index || !sn_is_above(rig, bone, desc->end.index))
        return FAIL(error, MISMATCH, "\"%s\" has a limit, but is not among the bones that turn",
                    sn_name_in(rig, bone));
    TRY(sn_check_finite(&limit->hinge, 3, "a hinge", error));
    TRY(sn_check_range(limit->cone, 0, SINEW_PI, "a cone", error));
    TRY(sn_check_range(limit->min, -SINEW_PI, SINEW_PI, "a hinge's min", error));
    TRY(sn_check_range(limit->max, limit->min, SINEW_PI, "a hinge's max", error));
    limit->hinge = sn_pivot_axis(mesh, bone, limit->hinge);
    return SINEW_OK;
}

sinew_result sn_prepare_fabrik(const sinew_mesh *mesh, sinew_fabrik_desc *desc,
                               sinew_joint_limit *limits, sinew_error *error) {
    sn_rig rig = sn_resting_rig(mesh);
    TRY(sn_check_bone(mesh, desc->root, error));
    TRY(sn_check_bone(mesh, desc->end, error));
    TRY(sn_check_above(rig, desc->root.index, desc->end.index, error));
    uint32_t count = 1;
    for (int32_t bone = desc->end.index; bone != desc->root.index; bone = sn_parent_in(rig, bone))
        count++;
    TRY(sn_check_bone_count(sn_max_u32(count, desc->limit_count), error));
    TRY(sn_check_finite(&desc->target, 7, "the target or the rotation", error));
    if (desc->iterations > MOST_ITERATIONS)
        return FAIL(error, LIMIT, "%u iterations are over the limit of %d", desc->iterations,
                    MOST_ITERATIONS);
    REQUIRE_ARRAY(desc->limits, desc->limit_count, error);
    for (uint32_t i = 0; i < desc->limit_count; i++) {
        limits[i] = desc->limits[i];
        TRY(prepare_limit(mesh, desc, &limits[i], error));
    }
    desc->limits = limits;
    if (!desc->iterations) desc->iterations = USUAL_ITERATIONS;
    if (!sn_quat_is_zero(desc->rotation)) desc->rotation = sinew_quat_normalize(desc->rotation);
    return SINEW_OK;
}

static void place(const chain *c, joint *j) {
    j->frame = sn_frame_under(j == c->first ? &c->base : &j[-1].frame, j->local);
}

static void place_all(const chain *c) {
    for (joint *j = c->first; j <= c->end; j++) place(c, j);
}

static sinew_quat within_cone(const joint *j, sinew_quat turn) {
    sinew_vec3 along = sn_unit(sn_times(j->local.scale, j[1].local.translation)),
               now = sn_rotate(turn, along), axis = sn_cross(along, now);
    double beyond = sn_atan2(sn_norm(axis), sn_dot(along, now)) - j->limit->cone;
    if (beyond <= 0) return turn;
    axis = sn_direction(axis, sn_unit(sn_perpendicular(along)));
    return sn_product(sinew_quat_from_axis_angle(axis, -beyond), turn);
}

/* An angle outside the range goes to the nearer end of it. */
static sinew_quat within_range(const sinew_joint_limit *limit, sinew_quat turn) {
    double middle = ((double)limit->min + limit->max) / 2,
           angle = 2 * sn_atan2(sn_dot(sn_axis_of(turn), limit->hinge), turn.w);
    angle = sn_clamp(middle + sn_wrap_angle(angle - middle), limit->min, limit->max);
    return sinew_quat_from_axis_angle(limit->hinge, angle);
}

static void obey_limit(joint *j) {
    if (!j->limit) return;
    sinew_quat turn = sn_product(sn_inverse(j->rest), j->local.rotation);
    turn = sn_is_zero(j->limit->hinge) ? within_cone(j, turn) : within_range(j->limit, turn);
    j->local.rotation = sn_renormalized(sn_product(j->rest, turn));
}

/* Turns a joint that is in place so that one offset from it points along another, if it may. */
static void swing(const chain *c, joint *j, sinew_vec3 from, sinew_vec3 to) {
    sinew_quat turn;
    if (j->limit && !sn_is_zero(j->limit->hinge)) {
        sinew_vec3 axis = sn_axis_from(&j->frame, sn_axis_past(j->limit->hinge, j->local.scale));
        from = sn_across(from, axis);
        to = sn_across(to, axis);
        turn = sinew_quat_from_axis_angle(
            axis, sn_atan2(sn_dot(sn_cross(from, to), axis), sn_dot(from, to)));
    } else {
        turn = sn_turn_between(from, to);
    }
    j->local.rotation = sn_turned(&j->local, &j->frame, turn);
    obey_limit(j);
    place(c, j);
}

/* The direction nearest to `way` that leaves the next joint in reach of the target. */
static sinew_vec3 keeping_in_reach(const chain *c, const joint *j, sinew_vec3 way) {
    sinew_vec3 line = sn_subtract(c->target, j->frame.translation);
    double distance = sn_norm(line), twice = 2 * distance * j->length,
           squares = distance * distance + j->length * j->length;
    if (!(twice > 0)) return way;
    line = sn_unit(line);
    way = sn_unit(way);
    double cosine = sn_dot(way, line),
           least = sn_clamp((squares - j[1].furthest * j[1].furthest) / twice, -1, 1),
           most = sn_clamp((squares - j[1].nearest * j[1].nearest) / twice, -1, 1);
    if (cosine > least && cosine < most) return way;
    cosine = cosine <= least ? least : most;
    sinew_vec3 side = sn_across(way, line);
    side = sn_unit(sn_across(sn_norm(side) > 1e-5 ? sn_unit(side) : sn_perpendicular(line), line));
    return sn_add(sn_scale(line, cosine), sn_scale(side, sqrt(1 - cosine * cosine)));
}

static void reach_both_ways(const chain *c, bool closes) {
    c->end->goal = c->target;
    for (joint *j = c->end; --j > c->first;) {
        sinew_vec3 back = sn_unit(sn_subtract(j->frame.translation, j[1].goal));
        j->goal = sn_add(j[1].goal, sn_scale(back, j->length));
    }
    for (joint *j = c->first; j < c->end; j++) {
        place(c, j);
        sinew_vec3 way = sn_subtract(j[1].goal, j->frame.translation);
        swing(c, j, sn_offset_from(&j->frame, j[1].local.translation),
              closes ? keeping_in_reach(c, j, way) : way);
    }
    place(c, c->end);
}

static void descend(const chain *c) {
    sinew_vec3 end = c->end->frame.translation;
    for (joint *j = c->end; j-- > c->first;) {
        sinew_vec3 from = sn_subtract(end, j->frame.translation),
                   held = sn_rotate(sn_inverse(j->frame.rotation), from);
        swing(c, j, from, sn_subtract(c->target, j->frame.translation));
        end = sn_add(j->frame.translation, sn_rotate(j->frame.rotation, held));
    }
    place_all(c);
}

static bool is_near(const chain *c) {
    return sn_distance(c->end->frame.translation, c->target) <= NEAR_ENOUGH * c->first->furthest;
}

static void read_chain(const sinew_posing *posing, const sinew_fabrik_desc *desc, chain *c) {
    sn_rig rig = sn_posed_rig(posing), resting = sn_resting_rig(posing->blender->mesh);
    c->first = c->end + 1;
    for (int32_t bone = desc->end.index; bone >= desc->root.index; bone = sn_parent_in(rig, bone)) {
        joint *j = --c->first;
        *j = (joint){bone, sn_local_in(rig, bone), .rest = sn_local_in(resting, bone).rotation};
        for (uint32_t i = 0; i < desc->limit_count; i++) {
            if (desc->limits[i].bone.index == bone) j->limit = &desc->limits[i];
        }
        obey_limit(j);
    }
    c->base = sn_model_frame(rig, sn_parent_in(rig, desc->root.index));
    place_all(c);
    double longest = 0;
    for (joint *j = c->end; j-- > c->first;) {
        j->length = sn_distance(j->frame.translation, j[1].frame.translation);
        longest = sn_max(longest, j->length);
        j->furthest = j[1].furthest + j->length;
        j->nearest = sn_max(0, 2 * longest - j->furthest);
    }
}

/* Bows a chain that points straight at its target, so that all its joints share the bend. */
static void bow_if_straight(const chain *c) {
    sinew_vec3 start = c->first->frame.translation, line = sn_unit(sn_subtract(c->target, start));
    for (const joint *j = c->first; j <= c->end; j++) {
        if (sn_norm(sn_across(sn_subtract(j->frame.translation, start), line)) >
            1e-3 * c->first->furthest)
            return;
    }
    double slack = c->first->furthest - sn_distance(start, c->target);
    sinew_vec3 side = sn_unit(sn_perpendicular(line));
    for (joint *j = c->first + 1; slack > 0 && j < c->end; j++) {
        double at = j->furthest / c->first->furthest;
        sinew_vec3 place = sn_add(start, sn_scale(line, (1 - at) * (c->first->furthest - slack)));
        j->frame.translation =
            sn_add(place, sn_scale(side, 2 * at * (1 - at) * sqrt(slack * c->first->furthest)));
    }
}

void sn_fabrik(sinew_posing *posing, const sinew_fabrik_desc *desc) {
    joint joints[SINEW_MAX_IK_BONES + 1];
    chain c = {.target = desc->target, .end = &joints[SINEW_MAX_IK_BONES]};
    read_chain(posing, desc, &c);
    if (!is_near(&c)) bow_if_straight(&c);
    for (uint32_t i = 1; i < desc->iterations && !is_near(&c); i++) reach_both_ways(&c, false);
    reach_both_ways(&c, true);
    for (uint32_t i = 0; desc->limit_count && i < 2 * desc->iterations && !is_near(&c); i++)
        descend(&c);
    bool turns_end = !sn_quat_is_zero(desc->rotation);
    if (turns_end)
        c.end->local.rotation = sn_turned_to(&c.end->local, &c.end->frame, desc->rotation);
    for (const joint *j = c.first; j < c.end + turns_end; j++)
        sn_put_rotation(posing, j->bone, j->local.rotation);
}

static sinew_result solve(sinew_posing *posing, const void *given, sinew_error *error) {
    sinew_fabrik_desc desc = *(const sinew_fabrik_desc *)given;
    sinew_joint_limit limits[SINEW_MAX_IK_BONES];
    TRY(sn_prepare_fabrik(posing->blender->mesh, &desc, limits, error));
    if (posing->weight > 0) sn_fabrik(posing, &desc);
    return SINEW_OK;
}

sinew_result sinew_pose_fabrik(sinew_pose *pose, const sinew_fabrik_desc *desc, float weight,
                               sinew_error *error) {
    REQUIRE_DESC(desc, error);
    return sn_solve_pose(pose, solve, desc, weight, error);
}
