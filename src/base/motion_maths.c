#include "base/motion_maths.h"

#define LN_2 0.693147180559945309

double sn_decay(double time, double half_life) {
    if (!(fabs(time) < 66 * half_life)) return 0;
    double halvings = time / half_life, whole = floor(halvings + 0.5);
    double x = (whole - halvings) * LN_2, sum = 1;
    for (int n = 9; n > 0; n--) sum = 1 + sum * (x * (1.0 / n));
    return whole == 0 ? sum : ldexp(sum, -(int)whole);
}

/* For x from 0 to 1. Halving the angle twice brings the series down to a few terms. */
static double arc_tangent(double x) {
    for (int i = 0; i < 2; i++) x /= 1 + sqrt(1 + x * x);
    double sum = 0;
    for (int n = 15; n > 0; n -= 2) sum = 1.0 / n - x * x * sum;
    return 4 * x * sum;
}

double sn_atan2(double y, double x) {
    double across = fabs(x), up = fabs(y);
    if (across == 0 && up == 0) return 0;
    double angle =
        up <= across ? arc_tangent(up / across) : SINEW_PI / 2 - arc_tangent(across / up);
    if (x < 0) angle = SINEW_PI - angle;
    return y < 0 ? -angle : angle;
}

double sn_wrap_angle(double radians) {
    return radians - 2 * SINEW_PI * floor(radians / (2 * SINEW_PI) + 0.5);
}

sinew_quat sn_nlerp(sinew_quat from, sinew_quat to, float share) {
    share = sn_snap_weight(share);
    if (share == 0) return from;
    if (share == 1) return to;
    float a = 1 - share, b = sn_quat_dot(from, to) < 0 ? -share : share;
    return sinew_quat_normalize((sinew_quat){a * from.x + b * to.x, a * from.y + b * to.y,
                                             a * from.z + b * to.z, a * from.w + b * to.w});
}

sinew_quat sn_quat_between(sinew_quat a, sinew_quat b) {
    return sinew_quat_multiply(a, sinew_quat_conjugate(b));
}

sinew_vec3 sn_quat_to_vector(sinew_quat q) {
    sinew_vec3 axis = {q.x, q.y, q.z};
    double sine = sqrt(sn_dot(axis, axis));
    if (sine == 0) return axis;
    double angle = 2 * sn_atan2(sine, fabsf(q.w));
    return sn_scale(axis, (q.w < 0 ? -angle : angle) / sine);
}

sinew_quat sn_quat_from_vector(sinew_vec3 v) {
    double angle = sqrt(sn_dot(v, v));
    if (angle < 1e-20) return sinew_quat_identity();
    return sinew_quat_from_axis_angle(sn_scale(v, 1 / angle), angle);
}

static float over(float value, float scale) {
    return fabsf(scale) < SN_SMALLEST_SCALE ? value : value / scale;
}

sinew_vec3 sn_unscaled(sinew_vec3 v, sinew_vec3 scale) {
    return (sinew_vec3){over(v.x, scale.x), over(v.y, scale.y), over(v.z, scale.z)};
}

sinew_transform sn_transform_relative(sinew_transform parent, sinew_transform whole) {
    sinew_quat back = sinew_quat_conjugate(parent.rotation);
    sinew_vec3 offset = sinew_quat_rotate(back, sn_subtract(whole.translation, parent.translation));
    return (sinew_transform){sn_unscaled(offset, parent.scale),
                             sinew_quat_multiply(back, whole.rotation),
                             sn_unscaled(whole.scale, parent.scale)};
}

sinew_quat sn_arc(sinew_vec3 from, sinew_vec3 to) {
    double w = 1 + sn_dot(from, to);
    sinew_vec3 axis = w > 1e-7 ? sn_cross(from, to) : sn_perpendicular(from);
    return sinew_quat_normalize((sinew_quat){axis.x, axis.y, axis.z, (float)sn_max(w, 0)});
}

/* Half a turn first leaves a short way to go. */
sinew_quat sn_turn_between_any(sinew_vec3 from, sinew_vec3 to) {
    from = sn_unit(from);
    to = sn_unit(to);
    if (sn_dot(from, to) >= 0) return sn_arc(from, to);
    sinew_vec3 axis = sn_cross(from, to);
    axis = sn_unit(sn_norm(axis) > 1e-5 ? sn_cross(from, sn_cross(axis, from))
                                        : sn_perpendicular(from));
    return sn_product(sn_arc(sn_scale(from, -1), to), (sinew_quat){axis.x, axis.y, axis.z, 0});
}
