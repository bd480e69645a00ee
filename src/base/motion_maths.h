/* The arithmetic of things that move over time. Like the rest, it uses none of libm's
 * transcendentals. */
#ifndef SN_BASE_MOTION_MATHS_H
#define SN_BASE_MOTION_MATHS_H

#include "base/maths.h"

static inline sinew_vec3 sn_add(sinew_vec3 a, sinew_vec3 b) {
    return (sinew_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline sinew_vec3 sn_subtract(sinew_vec3 a, sinew_vec3 b) {
    return (sinew_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline sinew_vec3 sn_scale(sinew_vec3 v, double factor) {
    return (sinew_vec3){(float)(v.x * factor), (float)(v.y * factor), (float)(v.z * factor)};
}

static inline sinew_vec3 sn_times(sinew_vec3 a, sinew_vec3 b) {
    return (sinew_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline double sn_dot(sinew_vec3 a, sinew_vec3 b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static inline float sn_dot_float(sinew_vec3 a, sinew_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline sinew_vec3 sn_moved(sinew_vec3 from, sinew_vec3 way, float amount) {
    return (sinew_vec3){from.x + way.x * amount, from.y + way.y * amount, from.z + way.z * amount};
}

static inline sinew_vec3 sn_lerp(sinew_vec3 from, sinew_vec3 to, double share) {
    return sn_add(sn_scale(from, 1 - share), sn_scale(to, share));
}

static inline sinew_vec3 sn_cross(sinew_vec3 a, sinew_vec3 b) {
    return (sinew_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double sn_norm(sinew_vec3 v) {
    return sqrt(sn_dot(v, v));
}

/* Zero stays zero. */
static inline sinew_vec3 sn_unit(sinew_vec3 v) {
    double length = sn_norm(v);
    return length > 0 ? sn_scale(v, 1 / length) : v;
}

/* The public functions of the same meaning, for inner loops. */
static inline sinew_quat sn_product(sinew_quat a, sinew_quat b) {
    return (sinew_quat){(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
                        (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
                        (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
                        (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

static inline sinew_quat sn_inverse(sinew_quat q) {
    return (sinew_quat){-q.x, -q.y, -q.z, q.w};
}

static inline sinew_vec3 sn_rotate(sinew_quat q, sinew_vec3 v) {
    sinew_vec3 axis = {q.x, q.y, q.z};
    sinew_vec3 once = sn_cross(axis, v), twice = sn_cross(axis, once);
    return (sinew_vec3){v.x + 2 * (q.w * once.x + twice.x), v.y + 2 * (q.w * once.y + twice.y),
                        v.z + 2 * (q.w * once.z + twice.z)};
}

static inline sinew_vec3 sn_point_in(const sinew_transform *frame, sinew_vec3 point) {
    return sn_add(frame->translation, sn_rotate(frame->rotation, sn_times(frame->scale, point)));
}

static inline sinew_transform sn_compose(const sinew_transform *parent,
                                         const sinew_transform *child) {
    return (sinew_transform){sn_point_in(parent, child->translation),
                             sn_product(parent->rotation, child->rotation),
                             sn_times(parent->scale, child->scale)};
}

/* The shortest rotation from one unit vector to another; none if either is zero. */
sinew_quat sn_arc(sinew_vec3 from, sinew_vec3 to);

/* Any vector at right angles to this one. */
static inline sinew_vec3 sn_perpendicular(sinew_vec3 v) {
    return fabsf(v.x) > fabsf(v.z) ? (sinew_vec3){-v.y, v.x, 0} : (sinew_vec3){0, -v.z, v.y};
}

sinew_quat sn_turn_between_any(sinew_vec3 from, sinew_vec3 to);

/* As sn_arc, for vectors of any length, and exact even if they are nearly opposite. */
static inline sinew_quat sn_turn_between(sinew_vec3 from, sinew_vec3 to) {
    sinew_vec3 axis = sn_cross(from, to);
    float lengths = sqrtf(sn_dot_float(from, from) * sn_dot_float(to, to)),
          w = lengths + sn_dot_float(from, to);
    if (!(w > 1e-4f * lengths) || lengths < 1e-15f || lengths > 1e18f)
        return sn_turn_between_any(from, to);
    float scale = 1 / sqrtf(sn_dot_float(axis, axis) + w * w);
    return (sinew_quat){axis.x * scale, axis.y * scale, axis.z * scale, w * scale};
}

/* For one that is off by rounding alone. */
static inline sinew_quat sn_renormalized(sinew_quat q) {
    float scale = 1.5f - 0.5f * ((q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w));
    return (sinew_quat){q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

/* Divides by a scale, except where that is too small. */
sinew_vec3 sn_unscaled(sinew_vec3 v, sinew_vec3 scale);

/* What is left after `time` of something that halves every `half_life`; 0 below 1e-20. */
double sn_decay(double time, double half_life);

/* From -pi to pi; 0 at the origin. */
double sn_atan2(double y, double x);

/* The same angle from -pi to pi. */
double sn_wrap_angle(double radians);

/* Along the shorter way. A share of 0 or 1 keeps the bits. */
sinew_quat sn_nlerp(sinew_quat from, sinew_quat to, float share);

/* a * inverse(b) */
sinew_quat sn_quat_between(sinew_quat a, sinew_quat b);

/* A rotation as its axis times its angle, the shorter way round. */
sinew_vec3 sn_quat_to_vector(sinew_quat q);
sinew_quat sn_quat_from_vector(sinew_vec3 v);

/* The child for which sinew_transform_compose(parent, child) is `whole`. */
sinew_transform sn_transform_relative(sinew_transform parent, sinew_transform whole);

#endif
