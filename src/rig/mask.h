#ifndef SN_RIG_MASK_H
#define SN_RIG_MASK_H

#include "rig/skeleton.h"

#include <sinew/mask.h>

struct sinew_mask {
    sn_asset asset;
    const sinew_skeleton *skeleton;
    float *weights; /* Per slot, up to a whole group. */
};

#endif
