/* A skeleton lists every bone of the meshes merged into it. Clips and masks are made for it, and
 * so play on all of those meshes. */
#ifndef SINEW_SKELETON_H
#define SINEW_SKELETON_H

#include "maths.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SINEW_MAX_BONES 32767

typedef struct sinew_skeleton sinew_skeleton;

/* The three ways to number bones are distinct types, so that mixing them does not compile. Parents
 * come before their children in all three, and `index` is SINEW_NONE for an absent bone. */
typedef struct sinew_skeleton_bone {
    int32_t index; /* Among a skeleton's bones. */
} sinew_skeleton_bone;
typedef struct sinew_mesh_bone {
    int32_t index; /* Among one mesh's bones; all output is in this order. */
} sinew_mesh_bone;
typedef struct sinew_compact_bone {
    int32_t index; /* Among the bones of a bone set. */
} sinew_compact_bone;

/* Where a mesh's bone takes its translation from. This lets one clip serve other proportions. */
typedef uint32_t sinew_translation_mode;
enum {
    SINEW_TRANSLATION_CLIP = 0,
    SINEW_TRANSLATION_REFERENCE = 1, /* The mesh's reference pose. */
    SINEW_TRANSLATION_SCALED = 2     /* The clip, times the mesh's bone length over the clip's. */
};

typedef struct sinew_bone {
    const char *name; /* Required and unique. */
    int32_t parent;   /* An earlier bone of the list; SINEW_NONE for bone 0 alone. */
    /* Relative to the parent. The rotation gets normalised. If rotation and scale are both left all
     * zero, they are the identity's. */
    sinew_transform reference;
    sinew_translation_mode translation_mode; /* Kept by meshes only. */
    uint32_t tag;                            /* Kept by meshes only, for you; see sinew_load. */
    uint64_t reserved[2];
} sinew_bone;

typedef struct sinew_skeleton_desc {
    const sinew_bone *bones;
    uint32_t bone_count;
    const sinew_allocator *allocator; /* NULL: the C library's. */
    uint64_t reserved[4];
} sinew_skeleton_desc;

SINEW_API sinew_result sinew_skeleton_create(const sinew_skeleton_desc *desc, sinew_skeleton **out,
                                             sinew_error *error);

/* Matches `bones` to the skeleton by name and gives a skeleton with the new ones appended; with
 * none, it is the same skeleton, retained. Indices never change, so clips and masks stay valid.
 * Refused if the roots differ in name or a shared bone has another parent. */
SINEW_API sinew_result sinew_skeleton_merge(const sinew_skeleton *skeleton, const sinew_bone *bones,
                                            uint32_t bone_count, sinew_skeleton **out,
                                            sinew_error *error);

SINEW_API sinew_skeleton *sinew_skeleton_retain(const sinew_skeleton *skeleton);
SINEW_API void sinew_skeleton_release(const sinew_skeleton *skeleton);

/* Whether the two are equal, or merging made one from the other. Clips and masks fit a mesh whose
 * skeleton is compatible with theirs. */
SINEW_API bool sinew_skeleton_compatible(const sinew_skeleton *a, const sinew_skeleton *b);

/* A hash of the content, the same on every platform. */
SINEW_API uint64_t sinew_skeleton_hash(const sinew_skeleton *skeleton);

SINEW_API uint32_t sinew_skeleton_bone_count(const sinew_skeleton *skeleton);
SINEW_API sinew_skeleton_bone sinew_skeleton_find_bone(const sinew_skeleton *skeleton,
                                                       const char *name);

/* For a bone that is absent, the name is NULL. Strings live as long as the skeleton. */
SINEW_API sinew_bone sinew_skeleton_get_bone(const sinew_skeleton *skeleton,
                                             sinew_skeleton_bone bone);

#ifdef __cplusplus
}
#endif
#endif
