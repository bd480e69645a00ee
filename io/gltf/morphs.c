/* One morph for each target of each node, and the names that tie them to curves. */
#include "../names.h"
#include "gltf.h"

#include <string.h>

static uint32_t count_targets(sio_json mesh) {
    sio_json primitives = sio_json_need(mesh, "primitives");
    uint32_t targets = 0;
    for (uint32_t i = 0, count = sio_json_count(primitives); i < count; i++) {
        sio_json list = sio_json_get(sio_json_item(primitives, i), "targets");
        uint32_t own = sio_json_count(list);
        if (own && targets && own != targets)
            sio_json_fail(list, "%u morph targets, but an earlier primitive has %u", own, targets);
        if (own) targets = own;
    }
    return targets;
}

/* One long name may go into thousands, each of which is printed, hashed and stored. */
static bool charge_copy(sio_job *job, const char *name) {
    return sio_ok(job) && sio_charge(job, strlen(name), 3);
}

/* Extras may hold anything, so nothing in them is an error. NULL if the target has no name. */
static const char *target_name(sio_json mesh, uint32_t target) {
    json_t *names = json_object_get(json_object_get(mesh.value, "extras"), "targetNames");
    const char *name = json_string_value(json_array_get(names, target));
    return name && *name && charge_copy(mesh.job, name) ? sio_format(mesh.job, "%s", name) : NULL;
}

static void read_node_morphs(gltf *g, uint32_t index) {
    gltf_node *node = &g->nodes[index];
    sio_json json = sio_json_item(sio_json_get(g->root, "nodes"), index);
    sio_json mesh = sio_json_follow(sio_json_get(json, "mesh"), "meshes");
    node->first_morph = (uint32_t)g->scene->morphs.count;
    node->morph_count = count_targets(mesh);
    if (!node->morph_count) return;

    sio_json weights = sio_json_get(json, "weights");
    if (!weights.value) weights = sio_json_get(mesh, "weights");
    uint32_t weight_count = sio_json_count(weights);
    if (weight_count && weight_count != node->morph_count)
        sio_json_fail(weights, "%u weights for %u morph targets", weight_count, node->morph_count);
    sinew_morph *morphs = sio_append(g->job, &g->scene->morphs, node->morph_count, sizeof *morphs);
    for (uint32_t i = 0; morphs && i < node->morph_count; i++) {
        morphs[i] = (sinew_morph){.name = target_name(mesh, i), .tag = index + 1};
        if (weight_count) morphs[i].default_weight = sio_json_float(sio_json_item(weights, i), 0);
    }
}

bool sio_gltf_read_morphs(gltf *g) {
    for (uint32_t i = 0; i < g->mesh_node_count && sio_ok(g->job); i++)
        read_node_morphs(g, g->mesh_nodes[i]);
    return sio_ok(g->job);
}

static const char *qualified_name(gltf *g, const sinew_morph *morph, uint32_t index) {
    const gltf_node *node = &g->nodes[morph->tag - 1];
    const char *owner = *node->name ? node->name : sio_format(g->job, "node_%u", morph->tag - 1);
    if (!owner || !charge_copy(g->job, owner)) return NULL;
    return morph->name ? sio_format(g->job, "%s.%s", owner, morph->name)
                       : sio_format(g->job, "%s.morph_%u", owner, index - node->first_morph);
}

#define CONTESTED UINT32_MAX

bool sio_gltf_name_morphs(gltf *g, const uint64_t *motions) {
    sinew_morph *morphs = g->scene->morphs.items;
    uint32_t count = (uint32_t)g->scene->morphs.count;

    /* Each name's value is its latest morph plus 1, until two morphs cannot share it. */
    sio_names names = {0};
    for (uint32_t i = 0; i < count; i++) {
        sio_name *name = sio_names_add(g->job, &names, morphs[i].name);
        if (!name || name->value == CONTESTED) continue;
        uint32_t other = name->value - 1;
        bool clash =
            name->value && (motions[other] != motions[i] || morphs[other].tag == morphs[i].tag);
        name->value = clash ? CONTESTED : i + 1;
    }
    for (uint32_t i = 0; i < count && sio_ok(g->job); i++) {
        sio_name *name = sio_names_add(g->job, &names, morphs[i].name);
        if (!name || name->value == CONTESTED)
            morphs[i].name = sio_names_unique(g->job, &names, qualified_name(g, &morphs[i], i));
    }
    return sio_ok(g->job);
}
