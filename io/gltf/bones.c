/* Chooses which nodes become bones and which sockets, and gives them their order and names. */
#include "../names.h"
#include "gltf.h"

/* A bone's index is not known until the nodes are in order. */
#define CHOSEN INT32_MAX

/* With its ancestors. Returns whether that adds a root. */
static bool choose(gltf *g, int32_t at, bool extra) {
    if (g->nodes[at].bone == CHOSEN) return false;
    for (; at != SINEW_NONE && g->nodes[at].bone != CHOSEN; at = g->nodes[at].parent) {
        g->nodes[at].bone = CHOSEN;
        g->nodes[at].extra = extra;
    }
    return at == SINEW_NONE;
}

/* Returns the number of roots among the bones. */
static uint32_t choose_bones(gltf *g) {
    bool every_node = !sio_json_count(sio_json_get(g->root, "skins"));
    uint32_t roots = 0;
    for (int32_t i = 0; i < (int32_t)g->node_count; i++) {
        if (every_node || g->nodes[i].joint || g->nodes[i].animated || g->nodes[i].rigid)
            roots += choose(g, i, false);
    }
    for (int32_t i = 0; i < (int32_t)g->node_count; i++) {
        if (g->nodes[i].in_avatar) roots += choose(g, i, true);
    }
    return roots;
}

/* Depth first, with children in the file's order. */
static uint32_t *order_nodes(gltf *g) {
    uint32_t *order = sio_allocate(g->job, g->node_count, sizeof *order);
    uint32_t *stack = sio_allocate(g->job, g->node_count, sizeof *stack);
    if (!order || !stack) return NULL;
    uint32_t waiting = 0, done = 0;
    for (uint32_t i = g->node_count; i-- > 0;) {
        if (g->nodes[i].parent == SINEW_NONE) stack[waiting++] = i;
    }
    sio_json nodes = sio_json_get(g->root, "nodes");
    while (waiting) {
        uint32_t node = order[done++] = stack[--waiting];
        sio_json children = sio_json_get(sio_json_item(nodes, node), "children");
        for (uint32_t i = sio_json_count(children); i-- > 0;)
            stack[waiting++] = sio_json_size(sio_json_item(children, i), 0);
    }
    return order;
}

static bool add_bone(gltf *g, int32_t parent, sinew_transform reference, uint32_t tag) {
    if (!sio_within(g->job, SIO_BONES, (double)g->scene->bones.count + 1, "nodes: more bones"))
        return false;
    sinew_bone *bone = sio_append(g->job, &g->scene->bones, 1, sizeof *bone);
    if (bone) *bone = (sinew_bone){.parent = parent, .reference = reference, .tag = tag};
    return bone != NULL;
}

static void claim_names(gltf *g, sio_names *names, bool joints) {
    sinew_bone *bones = g->scene->bones.items;
    for (const gltf_node *node = g->nodes; node < g->nodes + g->node_count; node++) {
        if (node->bone != SINEW_NONE && node->joint == joints && !node->extra &&
            sio_names_claim(g->job, names, node->name))
            bones[node->bone].name = node->name;
    }
}

static void name_others(gltf *g, sio_names *names, bool extras) {
    sinew_bone *bones = g->scene->bones.items;
    for (size_t i = 0; i < g->scene->bones.count; i++) {
        const gltf_node *node = bones[i].tag ? &g->nodes[bones[i].tag - 1] : NULL;
        if (bones[i].name || (node && node->extra != extras)) continue;
        const char *wish = node ? node->name : "root";
        if (!*wish) wish = sio_format(g->job, "node_%u", bones[i].tag - 1);
        bones[i].name = sio_names_unique(g->job, names, wish);
    }
}

/* The file's own names go first, so that a made-up one never takes theirs. An avatar's extra bones
 * go last, so that the others are named as in a plain glTF. */
static bool name_bones(gltf *g) {
    sio_names names = {0};
    claim_names(g, &names, true);
    claim_names(g, &names, false);
    name_others(g, &names, false);
    name_others(g, &names, true);
    return sio_ok(g->job);
}

static sinew_transform product(sinew_transform parent, sinew_transform child) {
    parent.rotation = sinew_quat_normalize(parent.rotation);
    child.rotation = sinew_quat_normalize(child.rotation);
    sinew_matrix a = sinew_matrix_from_transform(parent), b = sinew_matrix_from_transform(child);
    sinew_matrix both = sinew_matrix_multiply(&a, &b);
    return sinew_matrix_to_transform(&both);
}

static bool make_sockets(gltf *g, const uint32_t *order) {
    /* Where each node that is no bone sits on the nearest bone above it. An avatar's extra bones
     * are sockets too, as they would be in a plain glTF. */
    sinew_socket *places = sio_allocate(g->job, g->node_count, sizeof *places);
    sio_names names = {0};
    for (uint32_t i = 0; places && i < g->node_count; i++) {
        const gltf_node *node = &g->nodes[order[i]];
        sinew_socket *place = &places[order[i]];
        *place = (sinew_socket){.bone = {node->bone}, .offset = node->local};
        if ((node->bone != SINEW_NONE && !node->extra) || node->parent == SINEW_NONE) continue;
        if (node->extra) {
            place->offset = sinew_transform_identity();
        } else {
            place->bone = places[node->parent].bone;
            if (g->nodes[node->parent].bone == SINEW_NONE)
                place->offset = product(places[node->parent].offset, node->local);
        }
        if (place->bone.index == SINEW_NONE || node->mesh != SINEW_NONE || !*node->name) continue;

        place->name = sio_names_unique(g->job, &names, node->name);
        sinew_socket *socket = sio_append(g->job, &g->scene->sockets, 1, sizeof *socket);
        if (socket) *socket = *place;
    }
    return sio_ok(g->job);
}

bool sio_gltf_make_bones(gltf *g) {
    bool add_root = choose_bones(g) > 1;
    const uint32_t *order = order_nodes(g);
    if (!order || (add_root && !add_bone(g, SINEW_NONE, sinew_transform_identity(), 0)))
        return false;
    for (uint32_t i = 0; i < g->node_count; i++) {
        gltf_node *node = &g->nodes[order[i]];
        if (node->bone == SINEW_NONE) continue;
        int32_t above_roots = add_root ? 0 : SINEW_NONE;
        int32_t parent = node->parent == SINEW_NONE ? above_roots : g->nodes[node->parent].bone;
        node->bone = (int32_t)g->scene->bones.count;
        if (!add_bone(g, parent, node->local, order[i] + 1)) return false;
    }
    return name_bones(g) && make_sockets(g, order);
}
