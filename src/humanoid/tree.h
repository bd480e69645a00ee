/* The hierarchy in which to look for a body. */
#ifndef SN_HUMANOID_TREE_H
#define SN_HUMANOID_TREE_H

#include "rig/mesh.h"

/* Parents come first, and the first is the mesh's root. */
typedef struct sn_branch {
    int32_t bone, parent; /* A mesh bone, and a branch. */
} sn_branch;

sinew_result sn_find_tree(const sinew_mesh *mesh, sn_arena *scratch, sn_branch **tree,
                          int32_t *count, sinew_error *error);

#endif
