/* Accessors: strided, quantized and sparse numbers, read into plain arrays. */
#include "gltf.h"

#include <math.h>
#include <string.h>

/* One accessor on its way into `floats` or `integers`. */
typedef struct reading {
    gltf *g;
    sio_json json;
    uint32_t component, width, count;
    size_t component_size;
    float divisor;
    float *floats;
    uint32_t *integers;
} reading;

/* Where a run of elements lies. */
typedef struct run {
    const uint8_t *data;
    size_t stride;
} run;

float sio_gltf_divisor(sio_json accessor) {
    static const float largest[] = {127, 255, 32767, 65535};
    uint32_t component = sio_json_size(sio_json_get(accessor, "componentType"), 0);
    bool small = component >= GLTF_BYTE && component <= GLTF_UNSIGNED_SHORT;
    return sio_json_bool(sio_json_get(accessor, "normalized")) && small
               ? largest[component - GLTF_BYTE]
               : 1;
}

static bool is_unsigned(uint32_t component) {
    return component == GLTF_UNSIGNED_BYTE || component == GLTF_UNSIGNED_SHORT ||
           component == GLTF_UNSIGNED_INT;
}

static float to_float(const reading *r, const uint8_t *at) {
    float value;
    if (r->component == GLTF_FLOAT) {
        uint32_t bits = sio_read_unsigned(at, 4);
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (is_unsigned(r->component))
        return (float)sio_read_unsigned(at, r->component_size) / r->divisor;
    value = (float)sio_read_signed(at, r->component_size) / r->divisor;
    return r->divisor > 1 && value < -1 ? -1 : value;
}

static void store(const reading *r, size_t element, const uint8_t *from) {
    if (r->integers) r->integers[element] = sio_read_unsigned(from, r->component_size);
    for (size_t i = 0; r->floats && i < r->width; i++)
        r->floats[element * r->width + i] = to_float(r, from + i * r->component_size);
}

/* `owner` has a bufferView and a byteOffset. */
static run locate(gltf *g, sio_json owner, uint32_t count, size_t element_size) {
    sio_json index = sio_json_need(owner, "bufferView");
    sio_json stride_json = sio_json_get(sio_json_follow(index, "bufferViews"), "byteStride");
    uint32_t offset = sio_json_size(sio_json_get(owner, "byteOffset"), 0);
    size_t stride = sio_json_size(stride_json, 0);
    if (!stride) stride = element_size;
    if (stride < element_size || stride > 256)
        sio_json_fail(stride_json, "%zu does not suit elements of %zu bytes", stride, element_size);
    sio_bytes view = sio_gltf_view(g, index);
    if (!view.data || !sio_ok(g->job)) return (run){0};

    uint64_t end = offset + (count ? (uint64_t)(count - 1) * stride + element_size : 0);
    if (end <= view.size) return (run){view.data + offset, stride};
    sio_json_fail(owner, "its %u elements end at byte %llu of bufferViews[%u], which has only %zu",
                  count, (unsigned long long)end, sio_json_size(index, 0), view.size);
    return (run){0};
}

static bool apply_sparse(const reading *r, sio_json sparse) {
    uint32_t count = sio_json_size(sio_json_need(sparse, "count"), 0);
    sio_json indices = sio_json_need(sparse, "indices");
    uint32_t component = sio_json_size(sio_json_need(indices, "componentType"), 0);
    if (!is_unsigned(component))
        return sio_json_fail(indices, "componentType %u is not an unsigned integer", component);
    if (count > r->count)
        return sio_json_fail(sparse, "it replaces %u elements of only %u", count, r->count);
    size_t index_size = sio_gltf_component_size(component);
    run places = locate(r->g, indices, count, index_size);
    run values = locate(r->g, sio_json_need(sparse, "values"), count, r->component_size * r->width);
    if (!places.data || !values.data) return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t element = sio_read_unsigned(places.data + i * places.stride, index_size);
        if (element >= r->count)
            return sio_json_fail(indices, "index %zu is %u, but there are only %u elements", i,
                                 element, r->count);
        store(r, element, values.data + i * values.stride);
    }
    return true;
}

static bool open_accessor(gltf *g, sio_json index, uint32_t width, reading *r) {
    *r = (reading){.g = g, .json = sio_json_follow(index, "accessors"), .width = width};
    r->component = sio_json_size(sio_json_need(r->json, "componentType"), 0);
    r->component_size = sio_gltf_component_size(r->component);
    r->count = sio_json_size(sio_json_need(r->json, "count"), 0);
    r->divisor = sio_gltf_divisor(r->json);
    const char *type = sio_json_string(sio_json_need(r->json, "type"));
    if (!r->component_size) sio_json_fail(r->json, "componentType %u is unknown", r->component);
    if (!r->count) sio_json_fail(r->json, "its count is 0");
    if (strcmp(type, sio_gltf_type(width)) != 0)
        sio_json_fail(index, "accessors[%u] holds %s, but %s is needed here",
                      sio_json_size(index, 0), type, sio_gltf_type(width));
    return sio_ok(g->job);
}

/* The bytes are found before anything is allocated, so a false count costs nothing. */
static bool read_elements(reading *r, bool as_integers) {
    run base = {0};
    if (sio_json_get(r->json, "bufferView").value)
        base = locate(r->g, r->json, r->count, r->component_size * r->width);
    if (!sio_ok(r->g->job)) return false;
    void *out = sio_allocate(r->g->job, r->count, r->width * sizeof(float));
    if (!out) return sio_json_blame(r->json);
    r->integers = as_integers ? out : NULL;
    r->floats = as_integers ? NULL : out;
    for (size_t i = 0; base.data && i < r->count; i++) store(r, i, base.data + i * base.stride);
    sio_json sparse = sio_json_get(r->json, "sparse");
    return !sparse.value || apply_sparse(r, sparse);
}

float *sio_gltf_floats(gltf *g, sio_json index, uint32_t width, uint32_t *count) {
    reading r;
    *count = 0;
    if (!open_accessor(g, index, width, &r) || !read_elements(&r, false) || !r.floats) return NULL;
    for (size_t i = 0; i < (size_t)r.count * width; i++) {
        if (isfinite(r.floats[i])) continue;
        sio_json_fail(r.json, "element %zu is not a finite number", i / width);
        return NULL;
    }
    *count = r.count;
    return r.floats;
}

uint32_t *sio_gltf_indices(gltf *g, sio_json index, uint32_t *count) {
    reading r;
    *count = 0;
    if (open_accessor(g, index, 1, &r) && !is_unsigned(r.component))
        sio_json_fail(r.json, "indices must be unsigned integers, not type %u", r.component);
    if (!sio_ok(g->job) || !read_elements(&r, true)) return NULL;
    *count = r.count;
    return r.integers;
}
