/* A mask gives each bone of a skeleton a weight from 0 to 1, to limit a layer or an additive. */
#ifndef SINEW_MASK_H
#define SINEW_MASK_H

#include "skeleton.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_mask sinew_mask;

/* Sets a bone and everything below it. */
typedef struct sinew_mask_branch {
    const char *bone;
    float weight;
    /* Ramps the weight in: a bone k levels below gets weight * min(1, (k + 1) / depth).
     * 0: no ramp. Negative: the whole branch gets 0. */
    int32_t depth;
} sinew_mask_branch;

typedef struct sinew_mask_desc {
    const sinew_skeleton *skeleton;
    const float *weights;              /* One per skeleton bone to start from. NULL: zeros. */
    const sinew_mask_branch *branches; /* Applied in order; later ones overwrite. */
    uint32_t branch_count;
    uint64_t reserved[4];
} sinew_mask_desc;

SINEW_API sinew_result sinew_mask_create(const sinew_mask_desc *desc, sinew_mask **out,
                                         sinew_error *error);
SINEW_API sinew_mask *sinew_mask_retain(const sinew_mask *mask);
SINEW_API void sinew_mask_release(const sinew_mask *mask);

/* 0 for a bone that was merged in after the mask was made. */
SINEW_API float sinew_mask_weight(const sinew_mask *mask, sinew_skeleton_bone bone);

#ifdef __cplusplus
}
#endif
#endif
