/* What a mesh keeps for drawing. The same structs describe it to sinew_mesh_create and come back
 * from the getters in mesh.h, where their pointers live as long as the mesh. */
#ifndef SINEW_GEOMETRY_H
#define SINEW_GEOMETRY_H

#include "skeleton.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The bones that some vertices follow, in the order that the vertices number them. */
typedef struct sinew_skin {
    const char *name;                  /* NULL: "". */
    const sinew_mesh_bone *bones;      /* One per joint. */
    const sinew_matrix *inverse_binds; /* One per joint. NULL: identities. */
    uint32_t joint_count;
    uint32_t first_joint; /* Output only: where its matrices start among those of all skins. */
    uint64_t reserved[2];
} sinew_skin;

/* How one of the mesh's morphs moves a run of a surface's vertices. */
typedef struct sinew_morph_target {
    uint32_t morph; /* Index among the mesh's morphs. */
    uint32_t first_vertex;
    uint32_t vertex_count;       /* The others do not move. */
    const sinew_vec3 *positions; /* Offsets at weight 1, vertex_count of them. */
    const sinew_vec3 *normals;   /* Likewise, or NULL. */
    uint64_t reserved[2];
} sinew_morph_target;

/* Triangles with one skin and one material: a draw call.
 *
 * Creating a mesh sorts each surface's vertices by their joints, which makes CPU skinning about
 * twice as fast, and rewrites indices and morph targets to match. */
typedef struct sinew_surface {
    const char *name; /* NULL: "". */
    uint32_t skin;
    uint32_t material; /* Ignored if the mesh has no materials. */
    uint32_t vertex_count;
    uint32_t index_count;
    const sinew_vec3 *positions; /* Required. */
    const sinew_vec3 *normals;   /* Or NULL. */
    const float *uvs;            /* Two per vertex, or NULL. */
    const float *colors;         /* Linear RGBA, four per vertex, or NULL. */
    const uint32_t *indices;     /* Three per triangle; with none the vertices are only points. */

    /* `influence_count` of each per vertex. Weights get normalised and sorted, heaviest first, and
     * a vertex with no weight follows its first joint. With a count of 0 the surface is rigid: all
     * of it follows the skin's first joint. */
    const uint16_t *joints;
    const float *weights;
    uint32_t influence_count;

    uint32_t morph_target_count;
    const sinew_morph_target *morph_targets;

    const uint32_t *source_vertices; /* Output only: each vertex's index before sorting. */
    uint32_t tag, subtag;            /* For you; see sinew_load. */
    uint64_t reserved[4];
} sinew_surface;

typedef uint32_t sinew_alpha_mode;
enum { SINEW_ALPHA_OPAQUE = 0, SINEW_ALPHA_MASK = 1, SINEW_ALPHA_BLEND = 2 };

typedef uint32_t sinew_wrap;
enum { SINEW_WRAP_REPEAT = 0, SINEW_WRAP_CLAMP = 1, SINEW_WRAP_MIRROR = 2 };

typedef struct sinew_material {
    const char *name;    /* NULL: "". */
    float base_color[4]; /* Linear RGBA; multiplies the texture. */
    uint32_t image;      /* The base colour's texture, if `textured`. */
    sinew_wrap wrap_u, wrap_v;
    sinew_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool textured;
    bool double_sided;
    uint64_t reserved[4];
} sinew_material;

/* An image file as it came, not decoded. */
typedef struct sinew_image {
    const char *name;      /* NULL: "". Importers put the URI here, if there is one. */
    const char *mime_type; /* Such as "image/png". NULL: "". */
    const void *bytes;
    size_t size; /* 0 if the file was missing. */
    uint64_t reserved[2];
} sinew_image;

#ifdef __cplusplus
}
#endif
#endif
