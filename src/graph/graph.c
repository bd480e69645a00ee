#include "graph/graph.h"

#include "graph/build/builder.h"
#include "graph/montage/montage.h"

#include <string.h>

sinew_graph *sinew_graph_retain(const sinew_graph *graph) {
    return sn_asset_retain(graph);
}

void sinew_graph_release(const sinew_graph *graph) {
    if (!sn_asset_drop(graph)) return;
    for (uint32_t i = 0; i < graph->take_count; i++) sn_take_release(&graph->takes[i]);
    for (uint32_t i = 0; i < graph->mask_count; i++) sinew_mask_release(graph->masks[i].mask);
    sinew_humanoid_release(graph->humanoid);
    sinew_mirror_destroy(graph->mirror);
    sn_source_release(&graph->source);
    sn_asset_free(graph);
}

const sinew_model *sinew_graph_model(const sinew_graph *graph) {
    return graph->source.model;
}

const sinew_item *sinew_graph_top(const sinew_graph *graph) {
    return graph->source.tree.top;
}

uint64_t sinew_graph_hash(const sinew_graph *graph) {
    return graph->hash;
}

size_t sinew_graph_state_size(const sinew_graph *graph) {
    return graph->layout.size;
}

sinew_param_info sinew_graph_get_param(const sinew_graph *graph, uint32_t index) {
    if (index >= graph->param_count) return (sinew_param_info){0};
    const sn_param *param = &graph->params[index];
    return (sinew_param_info){param->name, param->type, param->size,
                              .defaults = graph->defaults + param->offset};
}

sinew_graph_clip_info sinew_graph_get_clip(const sinew_graph *graph, uint32_t index) {
    if (index >= graph->take_count) return (sinew_graph_clip_info){0};
    const sn_take *take = &graph->takes[index];
    return (sinew_graph_clip_info){take->name, take->clip, take->loop, .used = take->used};
}

sinew_node_info sinew_graph_get_node(const sinew_graph *graph, uint32_t index) {
    if (index >= graph->node_count) return (sinew_node_info){.parent = SINEW_NONE};
    const sinew_node *node = graph->nodes[index];
    return (sinew_node_info){node->type, node->name, node->item,
                             .parent = node->parent ? (int32_t)node->parent->index : SINEW_NONE};
}

sinew_montage_info sinew_graph_get_montage(const sinew_graph *graph, uint32_t index) {
    if (index >= graph->montage_count) return (sinew_montage_info){0};
    const sn_montage *montage = &graph->montages[index];
    return (sinew_montage_info){montage->name, montage->sections[0].name,
                                .duration = montage->length, .rate = (float)montage->rate};
}

sinew_lod_info sinew_graph_get_lod(const sinew_graph *graph, uint32_t index) {
    if (index >= graph->lods.count) return (sinew_lod_info){0};
    const sn_lod *lod = (const sn_lod *)graph->lods.items + index;
    return (sinew_lod_info){(uint32_t)lod->rate, lod->interpolate,
                            .screen_size = (float)lod->screen_size};
}

const sinew_item *sinew_graph_get_expression(const sinew_graph *graph, uint32_t index) {
    return index < graph->expression_count ? graph->expressions[index] : NULL;
}

const sinew_node *sn_graph_find_identity(const sinew_graph *graph, uint64_t identity) {
    uint32_t at = sn_first_id_from(graph->identities, graph->node_count, identity);
    if (at == graph->node_count || graph->identities[at] != identity) return NULL;
    return graph->nodes[graph->by_identity[at].index];
}

const sinew_node *sn_graph_find_node(const sinew_graph *graph, const char *name) {
    return name ? sn_graph_find_identity(graph, sn_name_id(name)) : NULL;
}

sinew_result sn_graph_missing_node(const sinew_graph *graph, const char *name, sinew_error *error) {
    const char *names[256];
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->node_count && count < sizeof names / sizeof *names; i++) {
        if (graph->nodes[i]->name) names[count++] = graph->nodes[i]->name;
    }
    return sn_names_missing(&SN_NAMES(names, count), "node", name, error);
}

sinew_result sn_missing_playable(const sinew_graph *graph, const char *name, bool of_model,
                                 sinew_error *error) {
    enum { MOST = 1024 };
    const sinew_model *model = graph->source.model;
    const char *names[MOST];
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->montage_count && count < MOST; i++)
        names[count++] = graph->montages[i].name;
    for (uint32_t i = 0; i < graph->take_count && count < MOST; i++)
        names[count++] = graph->takes[i].name;
    for (uint32_t i = 0; of_model && i < model->clip_count && count < MOST; i++) {
        if (sn_names_find(&SN_NAMES(names, count), model->clip_names[i]) == SINEW_NONE)
            names[count++] = model->clip_names[i];
    }
    sn_names_missing(&SN_NAMES(names, count), "montage or clip", name, error);
    return SINEW_ERROR_NOT_FOUND;
}

bool sn_graphs_equal(const sinew_graph *a, const sinew_graph *b) {
    const sn_source *one = &a->source, *other = &b->source;
    if (a->hash != b->hash || one->model != other->model ||
        one->node_type_count != other->node_type_count ||
        one->function_count != other->function_count)
        return false;
    for (uint32_t i = 0; i < one->node_type_count; i++) {
        if (one->node_types[i] != other->node_types[i]) return false;
    }
    for (uint32_t i = 0; i < one->function_count; i++) {
        if (one->functions[i].call != other->functions[i].call ||
            one->functions[i].user != other->functions[i].user ||
            strcmp(one->functions[i].name, other->functions[i].name) != 0)
            return false;
    }
    return true;
}

const char *sn_kind_name(sn_kind kind) {
    return kind == SN_FULL_POSE        ? "a full pose"
           : kind == SN_LOCAL_ADDITIVE ? "an additive pose"
                                       : "a model-space additive pose";
}

sn_take sn_plain_take(const sinew_clip *clip) {
    return (sn_take){.name = clip->name,
                     .clip = clip,
                     .authored = clip,
                     .length = clip->header.duration,
                     .period = clip->header.duration,
                     .rate = 1,
                     .kind = sn_clip_is_additive(clip) ? SN_LOCAL_ADDITIVE : SN_FULL_POSE};
}

/* A clip with a negative rate of its own keeps in step by playing backwards, without markers. */
void sn_take_complete(sn_take *take) {
    take->is_level = take->travel && take->travel->level && !take->marks.warp_count &&
                     take->length > SN_TIME_EPSILON;
    take->period = take->rate == 0 ? 0 : take->length / fabsf(take->rate);
    take->markers =
        take->rate < 0 || take->length <= SN_TIME_EPSILON ? 0 : take->marks.marker_names;
}

void sn_take_release(const sn_take *take) {
    sinew_clip_release(take->clip);
    sn_travel_release(take->travel);
}

int32_t sn_find_take(const sinew_graph *graph, const char *name) {
    int32_t index = sn_names_find(&SN_NAMES(graph->takes, graph->take_count), name);
    const sinew_clip *clip =
        index == SINEW_NONE && name ? sinew_model_find_clip(graph->source.model, name, NULL) : NULL;
    for (uint32_t i = 0; clip && i < graph->take_count; i++) {
        if (graph->takes[i].clip == clip) return (int32_t)i;
    }
    return index;
}
