/* A mesh is one character's body: its bones in its own order, its reference pose, sockets, morphs
 * and curves, and optionally the geometry to draw. */
#ifndef SINEW_MESH_H
#define SINEW_MESH_H

#include "geometry.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_mesh sinew_mesh;

typedef struct sinew_avatar sinew_avatar; /* See avatar.h. */

/* A place to attach things. */
typedef struct sinew_socket {
    const char *name; /* Required and unique. */
    sinew_mesh_bone bone;
    sinew_transform offset; /* In the bone's frame, scale included. Defaults as a bone's do. */
    uint64_t reserved[2];
} sinew_socket;

/* A morph takes its weight from the curve of its name. Several morphs may share a name. */
typedef struct sinew_morph {
    const char *name;     /* Required. */
    float default_weight; /* While the curve is absent. */
    uint32_t tag;         /* For you; see sinew_load. */
    uint64_t reserved[2];
} sinew_morph;

/* A named number that poses of this mesh carry. Each morph declares one by itself. */
typedef struct sinew_curve {
    const char *name; /* Required. */
    bool material;    /* Marks it for the host to pass on to materials. */
    uint64_t reserved[3];
} sinew_curve;

typedef struct sinew_mesh_desc {
    /* The skeleton to merge the bones into, as sinew_skeleton_merge does; sinew_mesh_skeleton gives
     * the result. NULL: one is made from the bones. */
    const sinew_skeleton *skeleton;
    const sinew_allocator *allocator; /* Used if `skeleton` is NULL. NULL: the C library's. */

    const sinew_bone *bones; /* Required; the other lists may be empty. */
    const sinew_socket *sockets;
    const sinew_morph *morphs;
    const sinew_curve *curves;
    const sinew_skin *skins;
    const sinew_surface *surfaces;
    const sinew_material *materials;
    const sinew_image *images;
    uint32_t bone_count, socket_count, morph_count, curve_count;
    uint32_t skin_count, surface_count, material_count, image_count;

    bool keep_vertex_order;     /* Skip the sorting that sinew_surface describes. */
    const sinew_avatar *avatar; /* Optional. It is copied. */
    uint64_t reserved[7];
} sinew_mesh_desc;

SINEW_API sinew_result sinew_mesh_create(const sinew_mesh_desc *desc, sinew_mesh **out,
                                         sinew_error *error);

typedef struct sinew_mesh_changes {
    const sinew_skeleton *skeleton;                  /* Merge into this one. NULL: keep its own. */
    const sinew_translation_mode *translation_modes; /* One per mesh bone. NULL: keep them. */
    /* Sets the usual modes instead: this bone's is scaled, those below it keep the reference, and
     * the others follow the clip. */
    const char *hips;
    const sinew_socket *sockets; /* To add. */
    const sinew_curve *curves;   /* To add. */
    uint32_t socket_count, curve_count;
    const sinew_avatar *avatar; /* NULL: keep its own. */
    uint64_t reserved[7];
} sinew_mesh_changes;

/* A changed copy that shares the geometry: the way to adjust an imported mesh. */
SINEW_API sinew_result sinew_mesh_derive(const sinew_mesh *mesh, const sinew_mesh_changes *changes,
                                         sinew_mesh **out, sinew_error *error);

SINEW_API sinew_mesh *sinew_mesh_retain(const sinew_mesh *mesh);
SINEW_API void sinew_mesh_release(const sinew_mesh *mesh);

SINEW_API const sinew_skeleton *sinew_mesh_skeleton(const sinew_mesh *mesh);
SINEW_API uint64_t sinew_mesh_hash(const sinew_mesh *mesh);

/* The diagonal of the box around the reference pose's vertices and the bones they follow. With no
 * geometry it is the box around the bones below the root, and 1 if that is a point. */
SINEW_API float sinew_mesh_size(const sinew_mesh *mesh);

/* `find` gives SINEW_NONE for an unknown name. `get` gives a NULL name for an index out of range,
 * and its pointers live as long as the mesh. */
SINEW_API uint32_t sinew_mesh_bone_count(const sinew_mesh *mesh);
SINEW_API sinew_mesh_bone sinew_mesh_find_bone(const sinew_mesh *mesh, const char *name);
SINEW_API sinew_bone sinew_mesh_get_bone(const sinew_mesh *mesh, sinew_mesh_bone bone);
SINEW_API sinew_skeleton_bone sinew_mesh_to_skeleton(const sinew_mesh *mesh, sinew_mesh_bone bone);
SINEW_API sinew_mesh_bone sinew_mesh_from_skeleton(const sinew_mesh *mesh,
                                                   sinew_skeleton_bone bone);

SINEW_API uint32_t sinew_mesh_socket_count(const sinew_mesh *mesh);
SINEW_API int32_t sinew_mesh_find_socket(const sinew_mesh *mesh, const char *name);
SINEW_API sinew_socket sinew_mesh_get_socket(const sinew_mesh *mesh, int32_t socket);

SINEW_API uint32_t sinew_mesh_morph_count(const sinew_mesh *mesh);
SINEW_API int32_t sinew_mesh_find_morph(const sinew_mesh *mesh, const char *name); /* The first. */
SINEW_API sinew_morph sinew_mesh_get_morph(const sinew_mesh *mesh, int32_t morph);

/* Each name once, morphs' included, in an order of the library's own. */
SINEW_API uint32_t sinew_mesh_curve_count(const sinew_mesh *mesh);
SINEW_API int32_t sinew_mesh_find_curve(const sinew_mesh *mesh, const char *name);
SINEW_API sinew_curve sinew_mesh_get_curve(const sinew_mesh *mesh, int32_t curve);

SINEW_API uint32_t sinew_mesh_skin_count(const sinew_mesh *mesh);
SINEW_API uint32_t sinew_mesh_joint_count(const sinew_mesh *mesh); /* Of all its skins. */
SINEW_API sinew_skin sinew_mesh_get_skin(const sinew_mesh *mesh, uint32_t skin);
SINEW_API uint32_t sinew_mesh_surface_count(const sinew_mesh *mesh);
SINEW_API sinew_surface sinew_mesh_get_surface(const sinew_mesh *mesh, uint32_t surface);
SINEW_API uint32_t sinew_mesh_material_count(const sinew_mesh *mesh);
SINEW_API sinew_material sinew_mesh_get_material(const sinew_mesh *mesh, uint32_t material);
SINEW_API uint32_t sinew_mesh_image_count(const sinew_mesh *mesh);
SINEW_API sinew_image sinew_mesh_get_image(const sinew_mesh *mesh, uint32_t image);

#ifdef __cplusplus
}
#endif
#endif
