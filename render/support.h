/* Vector arithmetic, colour conversion and growing arrays, for the renderer's own use. */
#ifndef SINEW_RENDER_SUPPORT_H
#define SINEW_RENDER_SUPPORT_H

#include "render.h"

#include <math.h>

typedef sinew_vec3 vec3;

static inline vec3 vec_add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec_sub(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec_mul(vec3 a, vec3 b) {
    return (vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline vec3 vec_scale(vec3 a, float factor) {
    return (vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline vec3 vec_add_scaled(vec3 a, vec3 b, float factor) {
    return vec_add(a, vec_scale(b, factor));
}

static inline vec3 vec_mix(vec3 from, vec3 to, float share) {
    return vec_add_scaled(from, vec_sub(to, from), share);
}

static inline float vec_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* In double precision, so that huge and tiny models do not overflow. */
static inline float vec_length(vec3 a) {
    return (float)sqrt((double)a.x * a.x + (double)a.y * a.y + (double)a.z * a.z);
}

/* Zero stays zero. */
static inline vec3 vec_unit(vec3 a) {
    float length = vec_length(a);
    return length > 1e-37f ? vec_scale(a, 1 / length) : (vec3){0, 0, 0};
}

/* NaN gives `low`. */
static inline float clamp(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

static inline float smooth_step(float from, float to, float value) {
    float t = clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

/* Ignores a point that is not finite. */
void render_box_add(sinew_box *box, vec3 point);
vec3 render_box_corner(const sinew_box *box, int corner);

float render_from_srgb(uint8_t value);
uint8_t render_to_srgb(float linear);

typedef struct render_array {
    void *items;
    size_t count, capacity;
} render_array;

/* Appends `count` items, uninitialised, and gives the first. NULL if memory runs out. */
void *render_array_grow(render_array *array, size_t count, size_t item_size);
/* The same after emptying the array: for scratch memory. */
void *render_array_reset(render_array *array, size_t count, size_t item_size);
void render_array_free(render_array *array);

sinew_result render_out_of_memory(sinew_error *error);

#endif
