/* How a mesh's bones sit in its skeleton's slots: the tables that kernels read for that mesh. */
#ifndef SN_RIG_BINDING_H
#define SN_RIG_BINDING_H

#include "kernels/kernels.h"
#include "rig/skeleton.h"

typedef struct sn_binding {
    sn_hierarchy hierarchy;
    const uint8_t *wanted;        /* Per group: every channel if the mesh has a bone there. */
    const sn_entry *pose_entries; /* All SN_FORMAT_BASE, for a pose as a term. */
    bool plain; /* The mesh has the skeleton's proportions, so clips need no fitting. */
    sn_proportions proportions;

    const int32_t *to_skeleton;   /* Per mesh bone. */
    const int32_t *from_skeleton; /* Per skeleton bone. */
} sn_binding;

/* Fails unless the bones are merged into the skeleton. */
sinew_result sn_binding_init(sn_binding *binding, const sinew_skeleton *skeleton,
                             const sn_bones *bones, sn_arena *arena, sinew_error *error);

#endif
