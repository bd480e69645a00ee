#include "base/maths.h"

#include "base/motion_maths.h"

#include <string.h>

size_t sn_first_not_finite(const void *floats, size_t count) {
    const uint32_t exponent = 0x7f800000;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, (const char *)floats + i * sizeof bits, sizeof bits);
        if ((bits & exponent) == exponent) return i;
    }
    return count;
}

/* The Taylor series that starts with `term`, x to the `power` over its factorial. */
static double alternating_series(double x, double term, int power) {
    double sum = term;
    for (int n = power + 2; n < 20; n += 2) {
        term *= -x * x / (n * (n - 1));
        sum += term;
    }
    return sum;
}

/* The C library's sine differs between platforms. */
static void sine_and_cosine(double radians, double *sine, double *cosine) {
    double quarters = floor(radians / (SINEW_PI / 2) + 0.5);
    double x = sn_clamp(radians - quarters * (SINEW_PI / 2), -1, 1);
    double s = alternating_series(x, x, 1), c = alternating_series(x, 1, 0);
    double quadrant = quarters - 4 * floor(quarters / 4);
    *sine = quadrant == 0 ? s : quadrant == 1 ? c : quadrant == 2 ? -s : -c;
    *cosine = quadrant == 0 ? c : quadrant == 1 ? -s : quadrant == 2 ? -c : s;
}

sinew_quat sinew_quat_identity(void) {
    return (sinew_quat){0, 0, 0, 1};
}

sinew_quat sinew_quat_from_axis_angle(sinew_vec3 axis, double radians) {
    if (!isfinite(radians)) return (sinew_quat){NAN, NAN, NAN, NAN};
    double sine, cosine;
    sine_and_cosine(radians / 2, &sine, &cosine);
    return (sinew_quat){(float)(axis.x * sine), (float)(axis.y * sine), (float)(axis.z * sine),
                        (float)cosine};
}

sinew_quat sinew_quat_multiply(sinew_quat a, sinew_quat b) {
    return sn_product(a, b);
}

sinew_quat sinew_quat_conjugate(sinew_quat q) {
    return sn_inverse(q);
}

static sinew_quat unit_quat(double x, double y, double z, double w) {
    double length = sqrt(x * x + y * y + z * z + w * w);
    if (length == 0) return sinew_quat_identity();
    double scale = 1 / length;
    return (sinew_quat){(float)(x * scale), (float)(y * scale), (float)(z * scale),
                        (float)(w * scale)};
}

sinew_quat sinew_quat_normalize(sinew_quat q) {
    return unit_quat(q.x, q.y, q.z, q.w);
}

bool sn_quat_is_zero(sinew_quat q) {
    return sn_quat_dot(q, q) < 1e-12;
}

sinew_quat sn_quat_make_unit(sinew_quat q) {
    bool keep = fabs(sn_quat_dot(q, q) - 1) < 4e-7 || !sn_all_finite(&q, 4) || sn_quat_is_zero(q);
    return keep ? q : sinew_quat_normalize(q);
}

/* sin(t * angle) / sin(angle) as a series in cos(angle) - 1, after David Eberly. It needs no
 * trigonometry, has no special case at 0, and ends in two or three terms for close keys. */
static double arc_weight(double t, double cosine) {
    double term = t, sum = t;
    for (int i = 1; i < 40 && fabs(term) > 1e-9; i++) {
        term *= (t * t - i * i) * (cosine - 1) / (i * (2 * i + 1));
        sum += term;
    }
    return sum;
}

sinew_quat sinew_quat_slerp(sinew_quat from, sinew_quat to, double fraction) {
    double dot = sn_quat_dot(from, to), cosine = sn_min(fabs(dot), 1);
    double a = arc_weight(1 - fraction, cosine), b = arc_weight(fraction, cosine);
    if (dot < 0) b = -b;
    return unit_quat(a * from.x + b * to.x, a * from.y + b * to.y, a * from.z + b * to.z,
                     a * from.w + b * to.w);
}

sinew_vec3 sinew_quat_rotate(sinew_quat q, sinew_vec3 v) {
    return sn_rotate(q, v);
}

sinew_transform sinew_transform_identity(void) {
    return (sinew_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
}

sinew_transform sinew_transform_compose(sinew_transform parent, sinew_transform child) {
    return sn_compose(&parent, &child);
}

sinew_transform sn_transform_completed(sinew_transform transform) {
    sinew_vec3 scale = transform.scale;
    if (sn_quat_is_zero(transform.rotation) && scale.x == 0 && scale.y == 0 && scale.z == 0)
        return (sinew_transform){transform.translation, {0, 0, 0, 1}, {1, 1, 1}};
    transform.rotation = sn_quat_make_unit(transform.rotation);
    return transform;
}

sinew_result sn_transform_check(const sinew_transform *transform, sinew_error *error) {
    if (!sn_all_finite(transform, sizeof *transform / sizeof(float)))
        return FAIL(error, BAD_DATA, "the transform holds a number that is not finite");
    if (sn_quat_is_zero(transform->rotation))
        return FAIL(error, BAD_DATA, "the rotation is all zeros; no rotation is (0, 0, 0, 1)");
    return SINEW_OK;
}

sinew_box sn_box_empty(void) {
    return (sinew_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

bool sn_box_is_empty(const sinew_box *box) {
    return !(box->min.x <= box->max.x);
}

static void widen(float *low, float *high, float value) {
    if (value < *low) *low = value;
    if (value > *high) *high = value;
}

void sn_box_add(sinew_box *box, sinew_vec3 point) {
    widen(&box->min.x, &box->max.x, point.x);
    widen(&box->min.y, &box->max.y, point.y);
    widen(&box->min.z, &box->max.z, point.z);
}

float sn_box_diagonal(const sinew_box *box) {
    double diagonal = sn_box_is_empty(box) ? 0 : sn_distance(box->min, box->max);
    return diagonal < FLT_MAX ? (float)diagonal : 0;
}
