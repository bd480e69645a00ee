/* Puts arrays into the binary chunk and describes them. */
#include "writer.h"

#include <string.h>

/* The keys of a clip share one view, which keeps the JSON small. Gives the view's index. */
static uint32_t store(glb *w, const void *bytes, size_t size, glb_use use, size_t *offset) {
    size_t padding = (4 - w->binary.count % 4) % 4, start = w->binary.count + padding;
    uint8_t *room = sio_append(w->job, &w->binary, padding + size, 1);
    if (room) memcpy(room + padding, bytes, size);

    if (use != GLB_KEYS || !w->in_keys_view)
        sio_glb_add(w, w->root, "bufferViews",
                    json_pack("{sisI}", "buffer", 0, "byteOffset", (json_int_t)start));
    w->in_keys_view = use == GLB_KEYS;
    json_t *views = json_object_get(w->root, "bufferViews");
    size_t index = json_array_size(views) - 1;
    json_t *view = json_array_get(views, index);
    size_t before = start - (size_t)json_integer_value(json_object_get(view, "byteOffset"));
    sio_glb_set(w, view, "byteLength", json_integer((json_int_t)before + (json_int_t)size));
    if (use == GLB_VERTICES || use == GLB_INDICES)
        sio_glb_set(w, view, "target", json_integer(use));
    if (offset) *offset = before;
    return (uint32_t)index;
}

json_t *sio_glb_view(glb *w, const void *bytes, size_t size) {
    return json_integer(store(w, bytes, size, GLB_OTHER, NULL));
}

static void set_bounds(glb *w, json_t *accessor, const glb_data *data) {
    const float *values = data->values;
    float low[3] = {0}, high[3] = {0};
    for (size_t i = 0; values && i < data->count * data->width; i++) {
        size_t axis = i % data->width;
        if (i == axis || values[i] < low[axis]) low[axis] = values[i];
        if (i == axis || values[i] > high[axis]) high[axis] = values[i];
    }
    sio_glb_set(w, accessor, "min", sio_glb_numbers(low, data->width));
    sio_glb_set(w, accessor, "max", sio_glb_numbers(high, data->width));
}

/* False if the dense form is smaller. */
static bool store_sparse(glb *w, json_t *accessor, const glb_data *data) {
    const float *dense = data->values;
    size_t count = 0, size = data->width * sizeof(float);
    uint32_t *indices = sio_allocate(w->job, data->count, sizeof *indices);
    float *values = sio_allocate(w->job, data->count, size);
    for (uint32_t i = 0; indices && values && i < data->count; i++, dense += data->width) {
        bool zero = true;
        for (uint32_t axis = 0; axis < data->width; axis++) zero = zero && dense[axis] == 0;
        if (zero) continue;
        memcpy(values + count * data->width, dense, size);
        indices[count++] = i;
    }
    bool smaller = count * 2 < data->count;
    if (smaller && count) {
        json_t *index_view = sio_glb_view(w, indices, count * sizeof *indices);
        json_t *value_view = sio_glb_view(w, values, count * size);
        sio_glb_set(w, accessor, "sparse",
                    json_pack("{sIs{sosi}s{so}}", "count", (json_int_t)count, "indices",
                              "bufferView", index_view, "componentType", GLTF_UNSIGNED_INT,
                              "values", "bufferView", value_view));
    }
    sio_free(w->job, indices);
    sio_free(w->job, values);
    return smaller;
}

json_t *sio_glb_accessor(glb *w, glb_data data) {
    if (!sio_ok(w->job)) return NULL;
    if (!data.component) data.component = GLTF_FLOAT;
    json_t *accessor = json_pack("{sisIss}", "componentType", (int)data.component, "count",
                                 (json_int_t)data.count, "type", sio_gltf_type(data.width));
    if (data.bounds) set_bounds(w, accessor, &data);
    if (data.values && !(data.sparse && store_sparse(w, accessor, &data))) {
        size_t size = data.count * data.width * sio_gltf_component_size(data.component), offset;
        uint32_t view = store(w, data.values, size, data.use, &offset);
        sio_glb_set(w, accessor, "bufferView", json_integer(view));
        if (offset) sio_glb_set(w, accessor, "byteOffset", json_integer((json_int_t)offset));
    }
    return json_integer(sio_glb_add(w, w->root, "accessors", accessor));
}
