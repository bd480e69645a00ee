#include "plain.h"

#include <math.h>

#define RADIANS (SINEW_PI / 180)

vec vec_of(sinew_vec3 v) {
    return (vec){v.x, v.y, v.z};
}

quat quat_of(sinew_quat q) {
    return (quat){q.x, q.y, q.z, q.w};
}

sinew_vec3 to_vec3(vec v) {
    return (sinew_vec3){(float)v.x, (float)v.y, (float)v.z};
}

sinew_quat to_quat(quat q) {
    return (sinew_quat){(float)q.x, (float)q.y, (float)q.z, (float)q.w};
}

vec sum(vec a, vec b, double times_b) {
    return (vec){a.x + b.x * times_b, a.y + b.y * times_b, a.z + b.z * times_b};
}

static double dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

double gap(vec a, vec b) {
    return sqrt(dot(sum(a, b, -1), sum(a, b, -1)));
}

static vec unit(vec v) {
    return sum((vec){0}, v, 1 / sqrt(dot(v, v)));
}

quat product(quat a, quat b) {
    return (quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                  a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                  a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                  a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

quat inverse(quat q) {
    double square = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    return (quat){-q.x / square, -q.y / square, -q.z / square, q.w / square};
}

vec turned(quat q, vec v) {
    quat out = product(product(q, (quat){v.x, v.y, v.z, 0}), inverse(q));
    return (vec){out.x, out.y, out.z};
}

quat about(vec axis, double degrees) {
    if (dot(axis, axis) == 0) return NO_TURN;
    vec v = sum((vec){0}, unit(axis), sin(degrees * RADIANS / 2));
    return (quat){v.x, v.y, v.z, cos(degrees * RADIANS / 2)};
}

quat slerp(quat a, quat b, double share) {
    quat change = product(inverse(a), b);
    vec axis = {change.x, change.y, change.z};
    return product(a, about(axis, share * 2 * atan(sqrt(dot(axis, axis)) / change.w) / RADIANS));
}

static quat arc(vec a, vec b) {
    vec axis = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return about(axis, atan2(sqrt(dot(axis, axis)), dot(a, b)) / RADIANS);
}

vec point_in(place frame, vec point) {
    return sum(frame.at, turned(frame.turn, point), 1);
}

static vec point_from(place frame, vec point) {
    return turned(inverse(frame.turn), sum(point, frame.at, -1));
}

static place place_from(sinew_transform transform) {
    return (place){vec_of(transform.translation), quat_of(transform.rotation)};
}

plain_pose plain_rest(const puppet *p) {
    plain_pose pose = {.above = ORIGIN};
    for (int i = 0; i < PUPPET_BONES; i++) pose.locals[i] = place_from(p->bones[i].reference);
    return pose;
}

plain_pose plain_of(const sinew_pose *pose) {
    plain_pose own = {.above = ORIGIN};
    for (int32_t i = 0; i < PUPPET_BONES; i++)
        own.locals[i] = place_from(sinew_pose_get_local(pose, (sinew_mesh_bone){i}));
    return own;
}

place plain_place(const puppet *p, const plain_pose *pose, int32_t bone) {
    place own = ORIGIN;
    for (;; bone = p->bones[bone].parent) {
        place up = bone == SINEW_NONE ? pose->above : pose->locals[bone];
        own = (place){point_in(up, own.at), product(up.turn, own.turn)};
        if (bone == SINEW_NONE) return own;
    }
}

static place rest_place(const puppet *p, int32_t bone) {
    plain_pose rest = plain_rest(p);
    return plain_place(p, &rest, bone);
}

/* -1 for a body that faces -Z, which negates x and z. */
static double flip(const puppet *p) {
    return rest_place(p, P_LEFT_HAND).at.x < 0 ? -1 : 1;
}

static vec flipped(const puppet *p, vec v) {
    return (vec){flip(p) * v.x, v.y, flip(p) * v.z};
}

static quat flipped_turn(const puppet *p, quat q) {
    return (quat){flip(p) * q.x, q.y, flip(p) * q.z, q.w};
}

void plain_turn(const puppet *p, plain_pose *pose, int32_t bone, quat normalised) {
    quat local = quat_of(p->bones[bone].reference.rotation), whole = rest_place(p, bone).turn;
    pose->locals[bone].turn =
        product(product(local, inverse(whole)), product(flipped_turn(p, normalised), whole));
}

void plain_capture(const puppet *p, plain_pose *pose, const sinew_capture *capture) {
    for (int32_t i = 0; i < SINEW_HUMAN_BONES; i++) {
        quat turn = NO_TURN;
        bool sent = false;
        for (int32_t up = i; up == i || (up >= 0 && p->human_bones[up].index == SINEW_NONE);
             up = sinew_human_bone_parent((sinew_human_bone)up)) {
            if (!(capture->bones >> up & 1)) continue;
            turn = product(quat_of(capture->rotations[up]), turn);
            sent = true;
        }
        if (sent && p->human_bones[i].index != SINEW_NONE)
            plain_turn(p, pose, p->human_bones[i].index, turn);
    }
    vec hips = vec_of(capture->positions[SINEW_HUMAN_HIPS]);
    if ((capture->bones & 1) && dot(hips, hips) > 0) pose->locals[P_HIPS].at = flipped(p, hips);
    pose->above.at = flipped(p, vec_of(capture->root_position));
    if (capture->root_rotation.w != 0)
        pose->above.turn = flipped_turn(p, quat_of(capture->root_rotation));
}

static int group_of(const puppet *p, int expression) {
    if (!p->expressions[expression].preset || expression < P_AA) return -1;
    return expression < P_BLINK ? 0 : expression < P_LOOK_UP ? 1 : 2;
}

void plain_expressions(const puppet *p, const float *inputs, double *weights, double *morphs) {
    double against[3] = {0};
    for (int i = 0; i < PUPPET_EXPRESSIONS; i++) {
        const sinew_expression *own = &p->expressions[i];
        const sinew_overriding modes[] = {own->mouth, own->blink, own->look};
        weights[i] = own->binary ? inputs[i] > 0.5 : fmin(fmax(inputs[i], 0), 1);
        morphs[i] = 0;
        for (int group = 0; group < 3; group++) {
            if (group == group_of(p, i)) continue;
            if (modes[group] == SINEW_OVERRIDES_BLOCK) against[group] += weights[i] > 0;
            if (modes[group] == SINEW_OVERRIDES_BLEND) against[group] += weights[i];
        }
    }
    for (int i = 0; i < PUPPET_EXPRESSIONS; i++) {
        const sinew_expression *own = &p->expressions[i];
        double s = group_of(p, i) < 0 ? 0 : against[group_of(p, i)];
        weights[i] *= own->binary ? s == 0 : fmax(0, 1 - s);
        for (uint32_t k = 0; k < own->morph_count; k++)
            morphs[own->morphs[k].morph] += weights[i] * own->morphs[k].weight;
    }
}

vec plain_direction(const puppet *p, const plain_pose *pose, vec point) {
    place head = plain_place(p, pose, P_HEAD);
    head.at = point_in(head, vec_of(p->avatar.gaze.offset));
    head.turn = product(head.turn, inverse(rest_place(p, P_HEAD).turn));
    return flipped(p, point_from(head, point));
}

static double mapped(sinew_gaze_range range, double degrees) {
    return fmin(fabs(degrees), range.input) / range.input * range.output;
}

void plain_look(const puppet *p, plain_pose *pose, vec d, double weights[4]) {
    const sinew_gaze *gaze = &p->avatar.gaze;
    double yaw = atan2(d.x, d.z) / RADIANS, pitch = atan2(-d.y, hypot(d.x, d.z)) / RADIANS;
    if (gaze->kind == SINEW_GAZE_EXPRESSIONS) {
        weights[0] = pitch < 0 ? mapped(gaze->up, pitch) : 0;
        weights[1] = pitch > 0 ? mapped(gaze->down, pitch) : 0;
        weights[2] = yaw > 0 ? mapped(gaze->outer, yaw) : 0;
        weights[3] = yaw < 0 ? mapped(gaze->outer, yaw) : 0;
        return;
    }
    double x = copysign(mapped(pitch > 0 ? gaze->down : gaze->up, pitch), pitch);
    for (int left = 0; left < 2; left++) {
        double y = copysign(mapped((yaw > 0) == left ? gaze->outer : gaze->inner, yaw), yaw);
        plain_turn(p, pose, left ? P_LEFT_EYE : P_RIGHT_EYE,
                   product(about((vec){0, 1, 0}, y), about((vec){1, 0, 0}, x)));
    }
}

void plain_constrain(const puppet *p, plain_pose *pose, const sinew_constraint *constraint) {
    int32_t bone = constraint->bone.index, source = constraint->source.index;
    quat rest = quat_of(p->bones[bone].reference.rotation), now = pose->locals[source].turn,
         back = inverse(quat_of(p->bones[source].reference.rotation)), goal;
    vec axis = vec_of(constraint->axis);
    if (constraint->kind == SINEW_CONSTRAINT_ROTATION) {
        goal = product(rest, product(back, now));
    } else if (constraint->kind == SINEW_CONSTRAINT_ROLL) {
        quat q = product(product(inverse(rest), now), product(back, rest));
        goal = product(product(rest, inverse(arc(axis, turned(q, axis)))), q);
    } else {
        quat parent = plain_place(p, pose, p->bones[bone].parent).turn;
        vec to = sum(plain_place(p, pose, source).at, plain_place(p, pose, bone).at, -1);
        quat whole = product(parent, rest);
        goal = product(product(inverse(parent), arc(turned(whole, axis), to)), whole);
    }
    pose->locals[bone].turn = slerp(rest, goal, constraint->weight);
}

static const sinew_spring *spring_of(const puppet *p, int joint) {
    return &p->springs[p->joints + joint >= p->springs[1].joints];
}

static place center_of(const puppet *p, const plain_pose *pose, int joint) {
    const sinew_spring *spring = spring_of(p, joint);
    return spring->has_center ? plain_place(p, pose, spring->center.index) : ORIGIN;
}

plain_springs plain_springs_at(const puppet *p, const plain_pose *pose) {
    plain_springs springs = {0};
    for (int i = 0; i < PUPPET_JOINTS; i++) {
        vec tail =
            point_in(plain_place(p, pose, p->joints[i].bone.index), vec_of(p->joints[i].tail));
        springs.tails[i] = springs.earlier[i] = point_from(center_of(p, pose, i), tail);
    }
    return springs;
}

/* How far the point is clear of the collider, and in `out`, the way to be clearer. */
static double clearance(const sinew_collider *collider, place frame, vec point, vec *out) {
    vec nearest = point_in(frame, vec_of(collider->offset));
    if (collider->shape == SINEW_COLLIDER_PLANE) {
        *out = unit(turned(frame.turn, vec_of(collider->tail)));
        return dot(sum(point, nearest, -1), *out);
    }
    if (collider->shape == SINEW_COLLIDER_CAPSULE) {
        vec line = sum(point_in(frame, vec_of(collider->tail)), nearest, -1);
        double share = dot(sum(point, nearest, -1), line) / dot(line, line);
        nearest = sum(nearest, line, fmin(fmax(share, 0), 1));
    }
    *out = unit(collider->inside ? sum(nearest, point, -1) : sum(point, nearest, -1));
    return (gap(point, nearest) - collider->radius) * (collider->inside ? -1 : 1);
}

void plain_swing(const puppet *p, plain_springs *springs, plain_pose *pose) {
    for (int i = 0; i < PUPPET_JOINTS; i++) {
        const sinew_spring_joint *joint = &p->joints[i];
        const sinew_spring *spring = spring_of(p, i);
        place head = plain_place(p, pose, joint->bone.index), center = center_of(p, pose, i);
        vec tail = springs->tails[i], axis = unit(vec_of(joint->tail));
        double length = gap(vec_of(joint->tail), (vec){0});
        vec next = point_in(center, sum(tail, sum(tail, springs->earlier[i], -1), 1 - joint->drag));
        next = sum(next, turned(head.turn, axis), joint->stiffness / 60.0);
        next = sum(next, sum(vec_of(joint->gravity), springs->wind, 1), 1 / 60.0);
        next = sum(head.at, unit(sum(next, head.at, -1)), length);
        for (uint32_t k = 0; k < spring->collider_count; k++) {
            const sinew_collider *collider = &p->colliders[spring->colliders[k]];
            vec out;
            double clear =
                clearance(collider, plain_place(p, pose, collider->bone.index), next, &out) -
                joint->radius;
            if (clear >= 0) continue;
            springs->hits[spring->colliders[k]]++;
            next = sum(head.at, unit(sum(sum(next, out, -clear), head.at, -1)), length);
        }
        springs->earlier[i] = tail;
        springs->tails[i] = point_from(center, next);
        quat *local = &pose->locals[joint->bone.index].turn;
        *local = product(*local, arc(axis, point_from(head, next)));
    }
}
