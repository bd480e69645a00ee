/* The outside of a glTF: the GLB container, the JSON, the version and the required extensions. */
#include "../json_text.h"
#include "gltf.h"

#include <string.h>

static bool check_glb_header(sio_job *job, sio_bytes *file) {
    if (file->size < GLB_HEADER_BYTES)
        return sio_fail(job, SINEW_ERROR_BAD_DATA,
                        "byte %zu: the file ends inside the GLB header; it is truncated",
                        file->size);
    uint32_t version = sio_read_unsigned(file->data + 4, 4);
    uint32_t length = sio_read_unsigned(file->data + 8, 4);
    if (version != 2)
        return sio_fail(job, SINEW_ERROR_UNSUPPORTED,
                        "byte 4: GLB version %u; sinew reads version 2, so export it as glTF 2.0",
                        version);
    if (length > file->size)
        return sio_fail(job, SINEW_ERROR_BAD_DATA,
                        "byte %zu: the file ends, but its header says it has %u bytes; it is "
                        "truncated",
                        file->size, length);
    file->size = length;
    return true;
}

static bool split_glb(gltf *g, sio_bytes file, sio_bytes *json) {
    if (!check_glb_header(g->job, &file)) return false;
    *json = (sio_bytes){0};
    for (size_t at = GLB_HEADER_BYTES; at + GLB_CHUNK_HEADER_BYTES <= file.size;) {
        sio_bytes chunk = sio_skip(file, at + GLB_CHUNK_HEADER_BYTES);
        uint32_t length = sio_read_unsigned(file.data + at, 4);
        uint32_t type = sio_read_unsigned(file.data + at + 4, 4);
        if (length > chunk.size)
            return sio_fail(g->job, SINEW_ERROR_BAD_DATA,
                            "byte %zu: a chunk of %u bytes, but only %zu are left in the file", at,
                            length, chunk.size);
        chunk.size = length;
        if (type == GLB_CHUNK_JSON && at == GLB_HEADER_BYTES) *json = chunk;
        if (type == GLB_CHUNK_BINARY && !g->binary_chunk.data) g->binary_chunk = chunk;
        at += GLB_CHUNK_HEADER_BYTES + (size_t)length;
    }
    if (!json->data)
        return sio_fail(g->job, SINEW_ERROR_BAD_DATA, "byte 12: the first chunk is not JSON");
    *json = sio_decode_text(g->job, *json);
    return true;
}

/* Extensions that only change the look are safe to ignore, whoever wrote them. */
static bool can_ignore_or_read(const char *extension) {
    static const char *const parts[] = {"KHR_mesh_quantization",
                                        "_meshopt_compression",
                                        "KHR_draco_mesh_compression",
                                        "KHR_animation_pointer",
                                        "VRM",
                                        "_texture",
                                        "_material",
                                        "_light",
                                        "_technique",
                                        "_xmp"};
    for (size_t i = 0; i < SIO_COUNT(parts); i++) {
        if (strstr(extension, parts[i])) return true;
    }
    return false;
}

static bool check_support(gltf *g) {
    if (!sio_json_get(g->root, "asset").value)
        return sio_json_fail(g->root, "this JSON is not glTF: \"asset\" is missing");
    const char *version = sio_json_string(sio_json_need(sio_json_get(g->root, "asset"), "version"));
    if (version[0] != '2' || (version[1] && version[1] != '.'))
        return sio_fail(g->job, SINEW_ERROR_UNSUPPORTED,
                        "asset.version: this is glTF \"%s\"; export it as glTF 2.0", version);

    sio_json required = sio_json_get(g->root, "extensionsRequired");
    for (uint32_t i = 0, count = sio_json_count(required); i < count; i++) {
        const char *name = sio_json_string(sio_json_item(required, i));
        if (!can_ignore_or_read(name))
            return sio_fail(g->job, SINEW_ERROR_UNSUPPORTED,
                            "extensionsRequired[%u]: sinew does not support \"%s\"; export the "
                            "file without it",
                            i, name);
    }
    return sio_ok(g->job);
}

static sio_bytes *make_cache(gltf *g, const char *list) {
    return sio_allocate(g->job, sio_json_count(sio_json_get(g->root, list)), sizeof(sio_bytes));
}

static bool read_document(gltf *g) {
    if (!check_support(g)) return false;
    g->buffers = make_cache(g, "buffers");
    g->views = make_cache(g, "bufferViews");
    return sio_gltf_read_nodes(g) && sio_gltf_find_channels(g) && sio_gltf_read_morphs(g) &&
           sio_vrm_read(g) && sio_gltf_make_bones(g) && sio_gltf_read_skins(g) &&
           (g->source->clips_only || (sio_gltf_read_materials(g) && sio_gltf_read_surfaces(g))) &&
           sio_gltf_read_clips(g) && sio_vrm_finish(g);
}

bool sio_read_gltf(sio_job *job, const sio_source *source, sio_scene *scene) {
    gltf g = {.job = job, .source = source, .scene = scene};
    sio_bytes text = source->bytes;
    if (sio_starts_with(text, "glTF") && !split_glb(&g, source->bytes, &text)) return false;
    json_t *root = sio_parse_json(job, text, SIO_JSON_FOREIGN);
    if (!root) return false;
    g.root = (sio_json){.job = job, .root = root, .value = root};
    bool read = read_document(&g);
    json_decref(root);
    return read && sio_ok(job);
}
