#ifndef SN_RIG_BONE_SET_H
#define SN_RIG_BONE_SET_H

#include "rig/mesh.h"

#include <sinew/bone_set.h>

struct sinew_bone_set {
    sn_asset asset;
    const sinew_mesh *mesh;
    uint8_t *wanted; /* Per group: every channel if the set has a bone there. */
    uint8_t *lanes;  /* Per group: a bit for each such bone. */
    int32_t *to_mesh, *from_mesh;
    uint32_t count;
    bool *dropped_curves; /* Per curve of the mesh, or NULL. A level of detail may set it. */
};

/* Sets a flag for each bone: whether it reaches at least `detail` times the mesh's size, with its
 * skin and the bones below it. */
sinew_result sn_mark_reaching_bones(const sinew_mesh *mesh, float detail, bool *reaching,
                                    sn_arena *scratch, sinew_error *error);

#endif
