#include "format.h"

const char *const sio_gltf_paths[5] = {"translation", "rotation", "scale", "weights", NULL};
const char *const sio_gltf_interpolations[4] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
const char *const sio_gltf_alpha_modes[4] = {"OPAQUE", "MASK", "BLEND", NULL};
const uint32_t sio_gltf_wraps[3] = {10497, 33071, 33648};

size_t sio_gltf_component_size(uint64_t component) {
    if (component == GLTF_BYTE || component == GLTF_UNSIGNED_BYTE) return 1;
    if (component == GLTF_SHORT || component == GLTF_UNSIGNED_SHORT) return 2;
    return component == GLTF_UNSIGNED_INT || component == GLTF_FLOAT ? 4 : 0;
}

const char *sio_gltf_type(uint32_t width) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    return width >= 1 && width <= 4 ? types[width - 1] : "MAT4";
}

gltf_image_kind sio_gltf_image_kind(sio_bytes image) {
    static const struct {
        size_t offset;
        const char *signature;
        gltf_image_kind kind;
    } kinds[] = {
        {0, "\x89PNG", {"image/png", NULL}},
        {0, "\xFF\xD8\xFF", {"image/jpeg", NULL}},
        {8, "WEBP", {"image/webp", "EXT_texture_webp"}},
        {0, "\xABKTX 20", {"image/ktx2", "KHR_texture_basisu"}},
        {4, "ftypavif", {"image/avif", "EXT_texture_avif"}},
    };
    for (size_t i = 0; i < SIO_COUNT(kinds); i++) {
        if (image.size > kinds[i].offset &&
            sio_starts_with(sio_skip(image, kinds[i].offset), kinds[i].signature))
            return kinds[i].kind;
    }
    return (gltf_image_kind){0};
}
