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
    sn_name_node *clips_by_name;
    uint32_t clip_count;
    /* The asset's blob, if it has one, describes a graph. */
};

/* Call before anyone else has seen the model. */
void sn_model_set_graph(sinew_model *model, const sn_blob *blob);

#endif
