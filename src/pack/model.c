#include "pack/model.h"

static sinew_result add_clips(sinew_model *model, const sinew_model_desc *desc,
                              sinew_error *error) {
    sn_name_node *nodes;
    ALLOCATE(nodes, &model->asset.arena, desc->clip_count, error);
    ALLOCATE(model->clips, &model->asset.arena, desc->clip_count, error);
    ALLOCATE(model->clip_names, &model->asset.arena, desc->clip_count, error);
    for (uint32_t i = 0; i < desc->clip_count; i++) {
        const sinew_clip *clip = desc->clips[i];
        if (!clip) return FAIL(error, INVALID_ARGUMENT, "clips[%u] is NULL", i);
        if (!sn_skeletons_fit(clip->skeleton, desc->mesh->skeleton))
            return sn_clip_mismatch(clip, desc->mesh->skeleton, error);
        model->clip_names[i] = clip->name;
        nodes[i] = (sn_name_node){clip->name, .index = i};
        sn_name_tree_add(&model->clips_by_name, &nodes[i]);
        model->clips[model->clip_count++] = sinew_clip_retain(clip);
    }
    return SINEW_OK;
}

sinew_result sinew_model_create(const sinew_model_desc *desc, sinew_model **out,
                                sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE_DESC(desc, error);
    REQUIRE(desc->mesh, error);
    REQUIRE_ARRAY(desc->clips, desc->clip_count, error);
    sinew_model *model = sn_asset_create(sn_asset_allocator(desc->mesh), sizeof *model);
    if (!model) return FAIL_MEMORY(error);
    model->mesh = sinew_mesh_retain(desc->mesh);
    sinew_result result = add_clips(model, desc, error);
    if (result) sinew_model_release(model);
    *out = result ? NULL : model;
    return result;
}

void sn_model_set_graph(sinew_model *model, const sn_blob *blob) {
    model->asset.blob = *blob;
    sn_storage_retain(blob->storage);
}

sinew_model *sinew_model_retain(const sinew_model *model) {
    return sn_asset_retain(model);
}

void sinew_model_release(const sinew_model *model) {
    if (!sn_asset_drop(model)) return;
    for (uint32_t i = 0; i < model->clip_count; i++) sinew_clip_release(model->clips[i]);
    sinew_mesh_release(model->mesh);
    sn_asset_free(model);
}

const sinew_mesh *sinew_model_mesh(const sinew_model *model) {
    return model->mesh;
}

uint32_t sinew_model_clip_count(const sinew_model *model) {
    return model->clip_count;
}

const sinew_clip *sinew_model_clip(const sinew_model *model, uint32_t clip) {
    return clip < model->clip_count ? model->clips[clip] : NULL;
}

const sinew_clip *sinew_model_find_clip(const sinew_model *model, const char *name,
                                        sinew_error *error) {
    int32_t index = sn_name_tree_find(model->clips_by_name, name);
    if (index != SINEW_NONE) return model->clips[index];
    sn_names_missing(&SN_NAMES(model->clip_names, model->clip_count), "clip", name, error);
    return NULL;
}
