/* The little of Draco's C++ API that the importer needs, for C. */
#ifndef SINEW_IO_GLTF_DRACO_SHIM_H
#define SINEW_IO_GLTF_DRACO_SHIM_H

#include <sinew/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sio_draco sio_draco;

/* Bytes of the decoder's own memory. It stops before `needed` would take it past `most`. */
typedef struct sio_draco_budget {
    uint64_t most, needed;
} sio_draco_budget;

/* NULL on failure. */
sio_draco *sio_draco_decode(const uint8_t *bytes, size_t size, sio_draco_budget *budget,
                            sinew_error *error);
void sio_draco_free(sio_draco *mesh);
uint32_t sio_draco_vertex_count(const sio_draco *mesh);
uint32_t sio_draco_triangle_count(const sio_draco *mesh);
void sio_draco_triangles(const sio_draco *mesh, uint32_t *indices);
/* Integers are not normalised. False if there is no such attribute of that width. */
bool sio_draco_attribute(sio_draco *mesh, uint32_t id, uint32_t width, float *values);

#ifdef __cplusplus
}
#endif
#endif
