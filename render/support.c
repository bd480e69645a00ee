#include "support.h"

#include <float.h>
#include <stdlib.h>

sinew_box render_empty_box(void) {
    return (sinew_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

static void widen(float *low, float *high, float value) {
    if (value < *low) *low = value;
    if (value > *high) *high = value;
}

void render_box_add(sinew_box *box, vec3 point) {
    if (!isfinite(point.x + point.y + point.z)) return;
    widen(&box->min.x, &box->max.x, point.x);
    widen(&box->min.y, &box->max.y, point.y);
    widen(&box->min.z, &box->max.z, point.z);
}

vec3 render_box_corner(const sinew_box *box, int corner) {
    return (vec3){corner & 1 ? box->max.x : box->min.x, corner & 2 ? box->max.y : box->min.y,
                  corner & 4 ? box->max.z : box->min.z};
}

float render_from_srgb(uint8_t value) {
    float v = (float)value / 255;
    return v <= 0.04045f ? v / 12.92f : powf((v + 0.055f) / 1.055f, 2.4f);
}

uint8_t render_to_srgb(float linear) {
    float v = clamp(linear, 0, 1);
    v = v <= 0.0031308f ? v * 12.92f : 1.055f * powf(v, 1 / 2.4f) - 0.055f;
    return (uint8_t)lroundf(v * 255);
}

void *render_array_grow(render_array *array, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 4 / item_size - array->count) return NULL;
    size_t needed = array->count + count;
    if (needed > array->capacity || !array->items) {
        size_t capacity = needed + array->count / 2 + 16;
        void *items = realloc(array->items, capacity * item_size);
        if (!items) return NULL;
        array->items = items;
        array->capacity = capacity;
    }
    array->count = needed;
    return (char *)array->items + (needed - count) * item_size;
}

void *render_array_reset(render_array *array, size_t count, size_t item_size) {
    array->count = 0;
    return render_array_grow(array, count, item_size);
}

void render_array_free(render_array *array) {
    free(array->items);
    *array = (render_array){0};
}

sinew_result render_out_of_memory(sinew_error *error) {
    sinew_error_set(error, SINEW_ERROR_OUT_OF_MEMORY, "rendering: out of memory");
    return SINEW_ERROR_OUT_OF_MEMORY;
}
