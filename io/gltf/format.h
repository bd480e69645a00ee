/* Numbers and words that the glTF 2.0 specification fixes, for both import and export. */
#ifndef SINEW_IO_GLTF_FORMAT_H
#define SINEW_IO_GLTF_FORMAT_H

#include "../bytes.h"

enum {
    GLB_HEADER_BYTES = 12,
    GLB_CHUNK_HEADER_BYTES = 8,
    GLB_MAGIC = 0x46546C67,
    GLB_CHUNK_JSON = 0x4E4F534A,
    GLB_CHUNK_BINARY = 0x004E4942
};

enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126
};

enum { GLTF_POINTS = 0, GLTF_TRIANGLES = 4, GLTF_TRIANGLE_STRIP = 5, GLTF_TRIANGLE_FAN = 6 };

/* Each list is in the order of sinew's enum; those of words end in NULL. */
extern const char *const sio_gltf_paths[5];
extern const char *const sio_gltf_interpolations[4];
extern const char *const sio_gltf_alpha_modes[4];
extern const uint32_t sio_gltf_wraps[3];

/* 0 for an unknown component type. */
size_t sio_gltf_component_size(uint64_t component);
/* "SCALAR", "VEC2", "VEC3", "VEC4" or "MAT4". */
const char *sio_gltf_type(uint32_t width);

typedef struct gltf_image_kind {
    const char *mime_type;
    const char *extension; /* That a texture needs to use it, or NULL. */
} gltf_image_kind;

/* From the content; both NULL if it is not recognised. */
gltf_image_kind sio_gltf_image_kind(sio_bytes image);

#endif
