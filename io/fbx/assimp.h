/* Has assimp turn one mesh's polygons into triangles, a part for each material. */
#ifndef SINEW_IO_FBX_ASSIMP_H
#define SINEW_IO_FBX_ASSIMP_H

#include "records.h"

#include <assimp/scene.h>

typedef struct fbx_polygons {
    const char *name;
    const fbx_record *geometry;
    fbx_array points;
    uint32_t material_count; /* At least 1. */
    sio_bytes uv_set;        /* The name of the one that is wanted, or else the first is taken. */
} fbx_polygons;

/* A part has a vertex for each corner of its polygons, and lasts for the call. */
typedef void (*fbx_part_fn)(const struct aiMesh *part, uint32_t material, void *user);

bool sio_fbx_triangulate(fbx_file *file, const fbx_polygons *mesh, fbx_part_fn take, void *user);

/* Counts the time that filling one polygon would take. Its points must exist. */
bool sio_fbx_charge_polygon(fbx_file *file, const fbx_polygons *mesh, fbx_array polygon);

/* Which of the mesh's points a part's vertex is a corner at. */
uint32_t sio_fbx_point_of(const struct aiMesh *part, uint32_t vertex);
/* Its texture coordinates, or NULL if the part has none. */
const struct aiVector3D *sio_fbx_uv_of(const struct aiMesh *part, uint32_t vertex);

#endif
