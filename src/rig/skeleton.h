#ifndef SN_RIG_SKELETON_H
#define SN_RIG_SKELETON_H

#include "base/asset.h"
#include "kernels/layout.h"
#include "rig/bones.h"

struct sinew_skeleton {
    sn_asset asset;
    sn_bones bones;
    uint32_t group_count;
    const uint32_t *slots; /* Per bone. Merging appends slots, as it appends bones. */
    uint32_t *slot_bones;  /* The inverse. */
    sn_group *reference;   /* Lanes past the last slot are identities. */
    sn_group *identity;    /* The rest pose of additive poses. */
    float *lengths;        /* Per slot, up to a whole group: of the reference translation. */
    uint64_t *lineage;     /* Per bone: a hash of it and of all bones before it. */
};

sinew_result sn_skeleton_open(const sn_blob *blob, sinew_skeleton **out, sinew_error *error);

/* Fails with a message about `what`, which is made for `own` and is to be used with `other`. */
sinew_result sn_skeleton_mismatch(const sinew_skeleton *own, const sinew_skeleton *other,
                                  const char *what, sinew_error *error);

static inline bool sn_skeletons_fit(const sinew_skeleton *a, const sinew_skeleton *b) {
    return a == b || sinew_skeleton_compatible(a, b);
}

#endif
