/* A surface for each primitive of each node that has a mesh. */
#include "../names.h"
#include "gltf.h"

#include <stdio.h>
#include <string.h>

#define SET_NAME_BYTES 24
/* Even an empty morph target takes time, for each node that has its mesh. */
#define TARGET_BYTES 128

static const char *set_name(char name[SET_NAME_BYTES], const char *kind, uint32_t set) {
    snprintf(name, SET_NAME_BYTES, "%s_%u", kind, set);
    return name;
}

/* Exporters leave anything in the joints that have no weight. */
static bool read_influence_set(gltf_vertices *v, uint32_t set, uint32_t joint_count, size_t stride,
                               uint16_t *joints, float *weights) {
    char joints_name[SET_NAME_BYTES], weights_name[SET_NAME_BYTES];
    sio_json_need(v->attributes, set_name(weights_name, "WEIGHTS", set));
    float *numbers = sio_gltf_attribute(v, v->attributes, set_name(joints_name, "JOINTS", set), 4);
    float *shares = sio_gltf_attribute(v, v->attributes, weights_name, 4);
    if (!numbers || !shares) return false;
    for (size_t i = 0; i < (size_t)v->count * 4; i++) {
        bool valid = numbers[i] >= 0 && numbers[i] < (float)joint_count && numbers[i] <= UINT16_MAX;
        if (!valid && shares[i] > 0)
            return sio_json_fail(sio_json_get(v->attributes, joints_name),
                                 "vertex %zu follows joint %g, but its skin has only %u", i / 4,
                                 numbers[i], joint_count);
        size_t slot = i / 4 * stride + (size_t)set * 4 + i % 4;
        joints[slot] = valid ? (uint16_t)numbers[i] : 0;
        weights[slot] = shares[i] > 0 ? shares[i] : 0;
    }
    sio_free(v->g->job, numbers);
    sio_free(v->g->job, shares);
    return true;
}

static void read_influences(gltf_vertices *v, sinew_surface *surface) {
    char name[SET_NAME_BYTES];
    uint32_t sets = 0;
    while (sio_json_get(v->attributes, set_name(name, "JOINTS", sets)).value) sets++;
    uint32_t joint_count =
        ((const sinew_skin *)v->g->scene->skins.items)[surface->skin].joint_count;
    size_t stride = surface->influence_count = sets * 4;
    uint16_t *joints = sio_allocate(v->g->job, (uint64_t)v->count * stride, sizeof *joints);
    float *weights = sio_allocate(v->g->job, (uint64_t)v->count * stride, sizeof *weights);
    for (uint32_t set = 0; joints && weights && set < sets; set++) {
        if (!read_influence_set(v, set, joint_count, stride, joints, weights)) return;
    }
    surface->joints = joints;
    surface->weights = weights;
}

static const float *read_colors(gltf_vertices *v) {
    sio_json accessor = sio_json_follow(sio_json_get(v->attributes, "COLOR_0"), "accessors");
    if (strcmp(sio_json_string(sio_json_get(accessor, "type")), "VEC3") != 0)
        return sio_gltf_attribute(v, v->attributes, "COLOR_0", 4);
    float *rgb = sio_gltf_attribute(v, v->attributes, "COLOR_0", 3);
    float *rgba = sio_allocate(v->g->job, v->count, 4 * sizeof *rgba);
    for (size_t i = 0; rgb && rgba && i < (size_t)v->count * 4; i++)
        rgba[i] = i % 4 == 3 ? 1 : rgb[i / 4 * 3 + i % 4];
    return rgba;
}

static bool moves(const float *offsets, size_t vertex) {
    const float *v = offsets ? offsets + vertex * 3 : NULL;
    return v && (v[0] != 0 || v[1] != 0 || v[2] != 0);
}

/* Keeps only the run of vertices that move, as a face's morphs leave the body alone. */
static void read_morph_target(gltf_vertices *v, sio_json json, uint32_t morph, sio_list *targets) {
    sio_job *job = v->g->job;
    bool has_normals = sio_json_get(v->attributes, "NORMAL").value != NULL;
    float *positions = sio_gltf_attribute(v, json, "POSITION", 3);
    float *normals = has_normals ? sio_gltf_attribute(v, json, "NORMAL", 3) : NULL;
    size_t first = 0, end = positions || normals ? v->count : 0;
    while (first < end && !moves(positions, first) && !moves(normals, first)) first++;
    while (first < end && !moves(positions, end - 1) && !moves(normals, end - 1)) end--;

    sinew_morph_target *target = first < end ? sio_append(job, targets, 1, sizeof *target) : NULL;
    if (target) {
        size_t count = end - first;
        *target = (sinew_morph_target){
            .morph = morph, .first_vertex = (uint32_t)first, .vertex_count = (uint32_t)count};
        target->positions = positions
                                ? sio_copy(job, positions + first * 3, count, sizeof(sinew_vec3))
                                : sio_allocate(job, count, sizeof(sinew_vec3));
        if (normals)
            target->normals = sio_copy(job, normals + first * 3, count, sizeof(sinew_vec3));
    }
    sio_free(job, positions);
    sio_free(job, normals);
}

static void read_geometry(gltf_vertices *v, const gltf_node *node, sinew_surface *surface) {
    surface->positions = (const sinew_vec3 *)sio_gltf_attribute(v, v->attributes, "POSITION", 3);
    surface->normals = (const sinew_vec3 *)sio_gltf_attribute(v, v->attributes, "NORMAL", 3);
    surface->vertex_count = v->count;
    surface->uvs = sio_gltf_uvs(v);
    surface->colors = read_colors(v);
    surface->indices = sio_gltf_triangles(v, &surface->index_count);
    surface->material = sio_gltf_material(v->g, v->primitive);
    if (node->skin != SINEW_NONE && sio_json_get(v->attributes, "JOINTS_0").value) {
        surface->skin = (uint32_t)node->skin;
        read_influences(v, surface);
    }

    sio_json list = sio_json_get(v->primitive, "targets");
    sio_list targets = {0};
    sio_charge(v->g->job, sio_json_count(list), TARGET_BYTES);
    for (uint32_t i = 0, count = sio_json_count(list); i < count && sio_ok(v->g->job); i++)
        read_morph_target(v, sio_json_item(list, i), node->first_morph + i, &targets);
    surface->morph_targets = targets.items;
    surface->morph_target_count = (uint32_t)targets.count;
}

static uint32_t add_rigid_skin(gltf *g, const gltf_node *node) {
    sinew_mesh_bone *bone = sio_copy(g->job, &(sinew_mesh_bone){node->bone}, 1, sizeof *bone);
    sinew_skin *skin = sio_append(g->job, &g->scene->skins, 1, sizeof *skin);
    if (skin) *skin = (sinew_skin){.name = node->name, .bones = bone, .joint_count = 1};
    return (uint32_t)g->scene->skins.count - 1;
}

static void read_node_surfaces(gltf *g, uint32_t index, sio_mentions *undecoded) {
    const gltf_node *node = &g->nodes[index];
    sio_json mesh = sio_json_item(sio_json_get(g->root, "meshes"), (uint32_t)node->mesh);
    sio_json primitives = sio_json_get(mesh, "primitives");
    sinew_surface blank = {.name = *node->name ? node->name : sio_json_name(mesh),
                           .tag = index + 1};
    if (node->rigid) blank.skin = add_rigid_skin(g, node);

    for (uint32_t i = 0, count = sio_json_count(primitives); i < count && sio_ok(g->job); i++) {
        gltf_vertices vertices;
        if (!sio_gltf_open_vertices(g, sio_json_item(primitives, i), &vertices)) {
            sio_mention(undecoded, blank.name);
        } else if (!sio_json_get(vertices.attributes, "POSITION").value) {
            sio_json_warn(vertices.primitive, "left out, as it has no POSITION");
        } else {
            blank.subtag = i;
            sinew_surface *surface = sio_append(g->job, &g->scene->surfaces, 1, sizeof *surface);
            if (surface) *surface = blank;
            if (surface) read_geometry(&vertices, node, surface);
        }
        sio_gltf_close_vertices(&vertices);
    }
}

bool sio_gltf_read_surfaces(gltf *g) {
    sio_mentions undecoded = {0};
    for (uint32_t i = 0; i < g->mesh_node_count && sio_ok(g->job); i++)
        read_node_surfaces(g, g->mesh_nodes[i], &undecoded);
    if (undecoded.count)
        sio_warn(g->job,
                 "sinew was built without Draco, so surfaces that need it were dropped: %s; the "
                 "bones and clips are complete",
                 sio_mentions_text(g->job, &undecoded));
    return sio_ok(g->job);
}
