/* What the parts of the glTF importer share. */
#ifndef SINEW_IO_GLTF_H
#define SINEW_IO_GLTF_H

#include "../names.h"
#include "../scene.h"
#include "format.h"
#include "json.h"

typedef struct gltf_node {
    const char *name; /* "" if it has none. */
    sinew_transform local;
    int32_t parent;
    int32_t mesh, skin; /* The mesh is SINEW_NONE also for a node outside the scene. */
    int32_t bone;       /* SINEW_NONE if it is not one. */
    uint32_t first_morph, morph_count;
    bool joint, animated;
    bool rigid;     /* It carries geometry that no skin moves. */
    bool in_avatar; /* A VRM extension refers to it. */
    bool extra;     /* It is a bone only for the avatar's sake. */
} gltf_node;

/* An animation channel that is kept. */
typedef struct gltf_channel {
    uint32_t animation, sampler, node;
    sinew_channel channel;
} gltf_channel;

typedef struct vrm vrm;

typedef struct gltf {
    sio_job *job;
    const sio_source *source;
    sio_scene *scene;
    sio_json root;
    sio_bytes binary_chunk;
    sio_bytes *buffers, *views; /* Each is read when first needed. */
    sio_names files;
    gltf_node *nodes;
    uint32_t node_count;
    /* The nodes with a mesh, by mesh, so that an export can keep the order of its surfaces. */
    uint32_t *mesh_nodes;
    uint32_t mesh_node_count;
    sio_list channels; /* Of gltf_channel, by animation. */
    vrm *vrm;          /* NULL for a plain glTF. */
} gltf;

/* The steps of an import, in order. */
bool sio_gltf_read_nodes(gltf *g);
bool sio_gltf_find_channels(gltf *g);
bool sio_gltf_read_morphs(gltf *g);
bool sio_vrm_read(gltf *g);
bool sio_gltf_make_bones(gltf *g);
bool sio_gltf_read_skins(gltf *g);
bool sio_gltf_read_materials(gltf *g);
bool sio_gltf_read_surfaces(gltf *g);
bool sio_gltf_read_clips(gltf *g);
bool sio_vrm_finish(gltf *g);

/* Gives the morphs their final names. Equal `motions` mean that all clips move two morphs alike. */
bool sio_gltf_name_morphs(gltf *g, const uint64_t *motions);

/* These give NULL data on failure. A file is read up to `limit` bytes. */
sio_bytes sio_gltf_uri(gltf *g, sio_json uri, uint64_t limit);
sio_bytes sio_gltf_view(gltf *g, sio_json view_index);

/* Decodes what a meshopt extension describes. `can_decode` is false for too new a stream. */
bool sio_meshopt_can_decode(sio_bytes encoded);
sio_bytes sio_meshopt_decode(sio_json extension, sio_bytes encoded);

/* Each reads the accessor that `index` names into a new array of *count times `width` numbers. */
float *sio_gltf_floats(gltf *g, sio_json index, uint32_t width, uint32_t *count);
uint32_t *sio_gltf_indices(gltf *g, sio_json index, uint32_t *count);
/* What an integer of this accessor is divided by: 1 unless it is normalized. */
float sio_gltf_divisor(sio_json accessor);

/* A primitive's vertex data, whether plain or packed by Draco. */
typedef struct gltf_vertices {
    gltf *g;
    sio_json primitive, attributes, draco_ids;
    struct sio_draco *draco;
    uint32_t count; /* 0 until the first attribute is read. */
} gltf_vertices;

/* False with no failure if this build cannot decode them. Close them either way. */
bool sio_gltf_open_vertices(gltf *g, sio_json primitive, gltf_vertices *vertices);
void sio_gltf_close_vertices(gltf_vertices *vertices);
/* NULL with no failure if `owner`, which is the attributes or a morph target, has no such key. */
float *sio_gltf_attribute(gltf_vertices *vertices, sio_json owner, const char *name,
                          uint32_t width);
/* As a list of triangles. */
uint32_t *sio_gltf_triangles(gltf_vertices *vertices, uint32_t *index_count);

/* The texture coordinates of the primitive's base colour, with their transform baked in. */
float *sio_gltf_uvs(gltf_vertices *vertices);
/* The index of the primitive's material, adding a default one if need be. */
uint32_t sio_gltf_material(gltf *g, sio_json primitive);

#endif
