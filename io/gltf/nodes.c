/* The node graph as the file has it, and the skins over it. */
#include "../names.h"
#include "gltf.h"

static sinew_transform read_transform(sio_json node) {
    sio_json matrix = sio_json_get(node, "matrix");
    if (matrix.value) {
        float columns[16] = {0};
        sio_json_floats(matrix, columns, 16);
        sinew_matrix rows = sinew_matrix_from_columns(columns);
        return sinew_matrix_to_transform(&rows);
    }
    float t[3] = {0, 0, 0}, q[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    sio_json_floats(sio_json_get(node, "translation"), t, 3);
    sio_json_floats(sio_json_get(node, "rotation"), q, 4);
    sio_json_floats(sio_json_get(node, "scale"), s, 3);
    return (sinew_transform){{t[0], t[1], t[2]}, {q[0], q[1], q[2], q[3]}, {s[0], s[1], s[2]}};
}

static void adopt_children(gltf *g, sio_json node, int32_t parent) {
    sio_json children = sio_json_get(node, "children");
    for (uint32_t i = 0, count = sio_json_count(children); i < count; i++) {
        int32_t child = sio_json_index(sio_json_item(children, i), "nodes");
        if (child == SINEW_NONE) return;
        if (g->nodes[child].parent != SINEW_NONE)
            sio_json_fail(sio_json_item(children, i), "nodes[%d] is already a child of nodes[%d]",
                          child, g->nodes[child].parent);
        g->nodes[child].parent = parent;
    }
}

enum { UNSEEN, ON_THE_WAY, IN_SCENE, OUTSIDE_SCENE };

/* Each node takes the state of its root. Climbing twice keeps this linear with no stack. */
static bool spread_states(gltf *g, uint8_t *states, uint8_t for_other_roots) {
    for (int32_t start = 0; start < (int32_t)g->node_count; start++) {
        int32_t at = start;
        for (; at != SINEW_NONE && states[at] == UNSEEN; at = g->nodes[at].parent)
            states[at] = ON_THE_WAY;
        uint8_t state = at == SINEW_NONE ? for_other_roots : states[at];
        if (state == ON_THE_WAY)
            return sio_json_fail(sio_json_item(sio_json_get(g->root, "nodes"), (uint32_t)at),
                                 "this node is its own ancestor");
        for (at = start; at != SINEW_NONE && states[at] == ON_THE_WAY; at = g->nodes[at].parent)
            states[at] = state;
    }
    return true;
}

/* Other scenes hold variants and levels of detail, which must not be drawn over the character. */
static bool drop_meshes_outside_scene(gltf *g) {
    uint8_t *states = sio_allocate(g->job, g->node_count, 1);
    sio_json scenes = sio_json_get(g->root, "scenes");
    sio_json scene = sio_json_follow(sio_json_get(g->root, "scene"), "scenes");
    if (!scene.value && sio_json_count(scenes)) scene = sio_json_item(scenes, 0);
    sio_json roots = sio_json_get(scene, "nodes");
    uint32_t root_count = sio_json_count(roots);
    bool any_root = false;
    for (uint32_t i = 0; states && i < root_count; i++) {
        int32_t root = sio_json_index(sio_json_item(roots, i), "nodes");
        if (root == SINEW_NONE || g->nodes[root].parent != SINEW_NONE) continue;
        states[root] = IN_SCENE;
        any_root = true;
    }
    if (!states || !spread_states(g, states, any_root ? OUTSIDE_SCENE : IN_SCENE)) return false;

    sio_mentions dropped = {0};
    for (uint32_t i = 0; i < g->node_count; i++) {
        if (states[i] == IN_SCENE || g->nodes[i].mesh == SINEW_NONE) continue;
        sio_mention(&dropped, g->nodes[i].name);
        g->nodes[i].mesh = SINEW_NONE;
    }
    if (dropped.count && !g->source->clips_only)
        sio_json_warn(scene, "meshes outside this scene were left out: %s",
                      sio_mentions_text(g->job, &dropped));
    return sio_ok(g->job);
}

static bool is_rigid(gltf *g, const gltf_node *node) {
    if (node->mesh == SINEW_NONE) return false;

    sio_json mesh = sio_json_item(sio_json_get(g->root, "meshes"), (uint32_t)node->mesh);
    sio_json primitives = sio_json_get(mesh, "primitives");
    uint32_t count = sio_json_count(primitives);
    /* Many nodes can share a mesh of many primitives, so a small file can mean much work. */
    if (!sio_charge(g->job, count, sizeof(sinew_surface)) || node->skin == SINEW_NONE) return true;
    for (uint32_t i = 0; i < count; i++) {
        sio_json attributes = sio_json_get(sio_json_item(primitives, i), "attributes");
        if (!sio_json_get(attributes, "JOINTS_0").value) return true;
    }
    return false;
}

static void list_mesh_nodes(gltf *g) {
    uint32_t mesh_count = sio_json_count(sio_json_get(g->root, "meshes"));
    uint32_t *places = sio_allocate(g->job, (uint64_t)mesh_count + 1, sizeof *places);
    g->mesh_nodes = sio_allocate(g->job, g->node_count, sizeof *g->mesh_nodes);
    if (!places || !g->mesh_nodes) return;
    for (uint32_t i = 0; i < g->node_count; i++) {
        if (g->nodes[i].mesh != SINEW_NONE) places[g->nodes[i].mesh + 1]++;
    }
    for (uint32_t mesh = 0; mesh < mesh_count; mesh++) places[mesh + 1] += places[mesh];
    g->mesh_node_count = places[mesh_count];
    for (uint32_t i = 0; i < g->node_count; i++) {
        if (g->nodes[i].mesh != SINEW_NONE) g->mesh_nodes[places[g->nodes[i].mesh]++] = i;
    }
}

static void mark_joints(gltf *g, sio_json skin) {
    sio_json joints = sio_json_need(skin, "joints");
    uint32_t count = sio_json_count(joints);
    if (!count) sio_json_fail(joints, "a skin needs at least one joint");
    for (uint32_t i = 0; i < count; i++) {
        int32_t joint = sio_json_index(sio_json_item(joints, i), "nodes");
        if (joint != SINEW_NONE) g->nodes[joint].joint = true;
    }
}

bool sio_gltf_read_nodes(gltf *g) {
    sio_json nodes = sio_json_get(g->root, "nodes"), skins = sio_json_get(g->root, "skins");
    g->node_count = sio_json_count(nodes);
    if (!g->node_count) return sio_json_fail(nodes, "the file has no nodes, so nothing to animate");
    g->nodes = sio_allocate(g->job, g->node_count, sizeof *g->nodes);
    if (!g->nodes) return false;
    for (uint32_t i = 0; i < g->node_count; i++) {
        sio_json json = sio_json_item(nodes, i);
        gltf_node *node = &g->nodes[i];
        node->name = sio_json_name(json);
        node->local = read_transform(json);
        node->mesh = sio_json_index(sio_json_get(json, "mesh"), "meshes");
        node->skin = sio_json_index(sio_json_get(json, "skin"), "skins");
        node->parent = node->bone = SINEW_NONE;
    }
    for (uint32_t i = 0; i < g->node_count; i++)
        adopt_children(g, sio_json_item(nodes, i), (int32_t)i);
    if (!drop_meshes_outside_scene(g)) return false;
    list_mesh_nodes(g);
    for (uint32_t i = 0; i < g->node_count; i++) g->nodes[i].rigid = is_rigid(g, &g->nodes[i]);
    for (uint32_t i = 0, count = sio_json_count(skins); i < count; i++)
        mark_joints(g, sio_json_item(skins, i));
    return sio_ok(g->job);
}

static const sinew_matrix *read_inverse_binds(gltf *g, sio_json index, uint32_t joint_count) {
    if (!index.value) return NULL;
    uint32_t count = 0;
    float *columns = sio_gltf_floats(g, index, 16, &count);
    if (count < joint_count)
        sio_json_fail(index, "%u matrices are too few for %u joints", count, joint_count);
    sinew_matrix *matrices = sio_allocate(g->job, joint_count, sizeof *matrices);
    for (size_t i = 0; matrices && i < joint_count; i++)
        matrices[i] = sinew_matrix_from_columns(columns + i * 16);
    sio_free(g->job, columns);
    return matrices;
}

bool sio_gltf_read_skins(gltf *g) {
    sio_json skins = sio_json_get(g->root, "skins");
    for (uint32_t i = 0, count = sio_json_count(skins); i < count; i++) {
        sio_json json = sio_json_item(skins, i), joints = sio_json_get(json, "joints");
        uint32_t joint_count = sio_json_count(joints);
        sinew_mesh_bone *bones = sio_allocate(g->job, joint_count, sizeof *bones);
        sinew_skin *skin = sio_append(g->job, &g->scene->skins, 1, sizeof *skin);
        if (!bones || !skin) return false;
        for (uint32_t j = 0; j < joint_count; j++)
            bones[j].index = g->nodes[sio_json_size(sio_json_item(joints, j), 0)].bone;
        *skin =
            (sinew_skin){.name = sio_json_name(json), .bones = bones, .joint_count = joint_count};
        skin->inverse_binds =
            read_inverse_binds(g, sio_json_get(json, "inverseBindMatrices"), joint_count);
    }
    return sio_ok(g->job);
}
