/* A bone set names the bones of a mesh that are worth animating, such as those of a level of
 * detail. The others keep their reference transform and follow their parents. */
#ifndef SINEW_BONE_SET_H
#define SINEW_BONE_SET_H

#include "mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_bone_set sinew_bone_set;

/* The set holds `bones`, the root, the bones with sockets, and all their ancestors. Its compact
 * indices follow the mesh's order. */
SINEW_API sinew_result sinew_bone_set_create(const sinew_mesh *mesh, const sinew_mesh_bone *bones,
                                             uint32_t bone_count, sinew_bone_set **out,
                                             sinew_error *error);

SINEW_API sinew_bone_set *sinew_bone_set_retain(const sinew_bone_set *set);
SINEW_API void sinew_bone_set_release(const sinew_bone_set *set);

SINEW_API uint32_t sinew_bone_set_count(const sinew_bone_set *set);
SINEW_API sinew_mesh_bone sinew_compact_to_mesh(const sinew_bone_set *set, sinew_compact_bone bone);
SINEW_API sinew_compact_bone sinew_compact_from_mesh(const sinew_bone_set *set,
                                                     sinew_mesh_bone bone);
SINEW_API sinew_skeleton_bone sinew_compact_to_skeleton(const sinew_bone_set *set,
                                                        sinew_compact_bone bone);
SINEW_API sinew_compact_bone sinew_compact_from_skeleton(const sinew_bone_set *set,
                                                         sinew_skeleton_bone bone);

#ifdef __cplusplus
}
#endif
#endif
