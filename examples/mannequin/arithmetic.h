/* Shorthand for shaping and posing. The C library's trigonometry differs between platforms, so
 * sines come from sinew; square roots are the same everywhere. */
#ifndef MANNEQUIN_ARITHMETIC_H
#define MANNEQUIN_ARITHMETIC_H

#include <math.h>
#include <sinew/sinew.h>

#define LENGTH_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

static inline float clamp(float x, float low, float high) {
    return x < low ? low : x > high ? high : x;
}

static inline float mix(float from, float to, float share) {
    return from + (to - from) * share;
}

/* Eases from 0 where x is `from` to 1 where x is `to`. */
static inline float ease(float from, float to, float x) {
    float t = clamp((x - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static inline sinew_vec3 vec(float x, float y, float z) {
    return (sinew_vec3){x, y, z};
}

static inline sinew_vec3 add(sinew_vec3 a, sinew_vec3 b) {
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline sinew_vec3 scale(sinew_vec3 v, float factor) {
    return vec(v.x * factor, v.y * factor, v.z * factor);
}

static inline sinew_vec3 subtract(sinew_vec3 a, sinew_vec3 b) {
    return add(a, scale(b, -1));
}

static inline float dot(sinew_vec3 a, sinew_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline sinew_vec3 cross(sinew_vec3 a, sinew_vec3 b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float length(sinew_vec3 v) {
    return sqrtf(dot(v, v));
}

static inline sinew_vec3 unit(sinew_vec3 v) {
    return scale(v, 1 / length(v));
}

/* From the left side of the body to the right. */
static inline sinew_vec3 mirror(sinew_vec3 v) {
    return vec(-v.x, v.y, v.z);
}

/* These two have a period of 1. */
static inline float sine(float turns) {
    return sinew_quat_from_axis_angle(vec(1, 0, 0), 4 * SINEW_PI * turns).x;
}

static inline float cosine(float turns) {
    return sinew_quat_from_axis_angle(vec(1, 0, 0), 4 * SINEW_PI * turns).w;
}

#endif
