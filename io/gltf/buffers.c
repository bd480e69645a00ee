/* Buffers and the views into them. */
#include "gltf.h"

static sio_bytes read_buffer(gltf *g, sio_json buffer, int32_t index) {
    uint32_t length = sio_json_size(sio_json_need(buffer, "byteLength"), 0);
    sio_json uri = sio_json_get(buffer, "uri");
    sio_bytes bytes = {0};
    if (uri.value)
        bytes = sio_gltf_uri(g, uri, length);
    else if (index == 0)
        bytes = g->binary_chunk;

    if (!bytes.data)
        sio_json_fail(buffer, "it has no \"uri\", and no GLB chunk holds its data");
    else if (bytes.size < length)
        sio_json_fail(buffer, "byteLength is %u, but its data has only %zu bytes; it is truncated",
                      length, bytes.size);
    return sio_ok(g->job) ? (sio_bytes){bytes.data, length} : (sio_bytes){0};
}

/* A view and its meshopt extension both name their bytes with the same three keys. */
static sio_bytes read_range(gltf *g, sio_json range) {
    uint64_t offset = sio_json_size(sio_json_get(range, "byteOffset"), 0);
    uint32_t length = sio_json_size(sio_json_need(range, "byteLength"), 0);
    sio_json reference = sio_json_need(range, "buffer");
    int32_t index = sio_json_index(reference, "buffers");
    if (index == SINEW_NONE) return (sio_bytes){0};

    sio_bytes *buffer = &g->buffers[index];
    if (!buffer->data) *buffer = read_buffer(g, sio_json_follow(reference, "buffers"), index);
    if (buffer->data && offset + length <= buffer->size)
        return (sio_bytes){buffer->data + offset, length};
    sio_json_fail(range, "it ends at byte %llu of buffers[%d], which has only %zu",
                  (unsigned long long)offset + length, index, buffer->size);
    return (sio_bytes){0};
}

static sio_bytes read_view(gltf *g, sio_json view) {
    sio_json packing = sio_json_extension(view, "EXT_meshopt_compression");
    if (!packing.value) packing = sio_json_extension(view, "KHR_meshopt_compression");
    if (!packing.value) return read_range(g, view);

    sio_bytes encoded = read_range(g, packing);
    if (!encoded.data) return encoded;
    sio_json fallback = sio_json_follow(sio_json_get(view, "buffer"), "buffers");
    if (!sio_meshopt_can_decode(encoded) && sio_json_get(fallback, "uri").value)
        return read_range(g, view);
    return sio_meshopt_decode(packing, encoded);
}

sio_bytes sio_gltf_view(gltf *g, sio_json view_index) {
    int32_t index = sio_json_index(view_index, "bufferViews");
    if (index == SINEW_NONE) return (sio_bytes){0};
    if (!g->views[index].data)
        g->views[index] = read_view(g, sio_json_follow(view_index, "bufferViews"));
    return g->views[index];
}
