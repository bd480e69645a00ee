#ifndef SN_PACK_MODEL_H
#define SN_PACK_MODEL_H

#include "clip/clip.h"
#include "rig/mesh.h"

#include <sinew/model.h>

struct sinew_model {
    sn_asset asset;
    const sinew_mesh *mesh;
    const sinew_clip **clips;
    const char **clip_names;
    uint32_t clip_count;
};

#endif
