/* Scalar helpers that the public maths does not need to offer. */
#ifndef SN_BASE_MATHS_H
#define SN_BASE_MATHS_H

#include "base/error.h"
#include "base/platform.h"

#include <sinew/maths.h>

#include <math.h>

/* A weight this near 0 or 1 counts as 0 or 1, and times this close count as equal. */
#define SN_WEIGHT_EPSILON 1e-5f
#define SN_TIME_EPSILON 1e-5

/* Nothing can be divided by a scale below this, so a difference from it is no change. */
#define SN_SMALLEST_SCALE 1e-8f

/* By compare and select: fmin and fmax treat zeros and NaN differently between platforms. */
static inline double sn_min(double a, double b) {
    return b < a ? b : a;
}

static inline double sn_max(double a, double b) {
    return b > a ? b : a;
}

static inline double sn_clamp(double value, double low, double high) {
    return value > low ? sn_min(value, high) : low;
}

static inline uint32_t sn_min_u32(uint32_t a, uint32_t b) {
    return b < a ? b : a;
}

static inline uint32_t sn_max_u32(uint32_t a, uint32_t b) {
    return b > a ? b : a;
}

static inline float sn_snap_weight(float weight) {
    return weight <= SN_WEIGHT_EPSILON ? 0 : weight >= 1 - SN_WEIGHT_EPSILON ? 1 : weight;
}

static inline double sn_length(double x, double y, double z) {
    return sqrt(x * x + y * y + z * z);
}

static inline double sn_distance(sinew_vec3 a, sinew_vec3 b) {
    return sn_length((double)a.x - b.x, (double)a.y - b.y, (double)a.z - b.z);
}

static inline double sn_quat_dot(sinew_quat a, sinew_quat b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w;
}

/* The index of the first of `count` floats that is not finite, or `count`. */
size_t sn_first_not_finite(const void *floats, size_t count);

static inline bool sn_all_finite(const void *floats, size_t count) {
    return sn_first_not_finite(floats, count) == count;
}

/* Normalises, but keeps the bits of a quaternion that is already unit, so that stored data does
 * not drift when it is built again. One that sn_transform_check would refuse is kept too. */
sinew_quat sn_quat_make_unit(sinew_quat q);
bool sn_quat_is_zero(sinew_quat q);

/* A caller's transform with its defaults filled in, and its rotation made unit. */
sinew_transform sn_transform_completed(sinew_transform transform);

sinew_result sn_transform_check(const sinew_transform *transform, sinew_error *error);

/* A box that holds nothing has min above max. */
sinew_box sn_box_empty(void);
bool sn_box_is_empty(const sinew_box *box);
void sn_box_add(sinew_box *box, sinew_vec3 point);
/* 0 for a box that is empty or not finite. */
float sn_box_diagonal(const sinew_box *box);

#endif
