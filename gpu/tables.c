#include "tables.h"

#include "shaders/layout.h"

#include <math.h>

#define NO_BONE UINT32_MAX

typedef struct sgpu_vertex {
    sinew_vec3 position;
    uint32_t first_influence;
    sinew_vec3 normal;
    uint32_t first_offset;
} sgpu_vertex;

typedef struct influence {
    uint32_t joint;
    float weight;
} influence;

typedef struct morph_offset {
    sinew_vec3 position;
    uint32_t morph;
    sinew_vec3 normal;
    uint32_t unused;
} morph_offset;

/* With no arrays it only counts. */
typedef struct vertex_lists {
    sgpu_vertex *vertices;
    influence *influences;
    morph_offset *offsets;
    uint64_t vertex_count, influence_count, offset_count;
} vertex_lists;

static bool is_zero(sinew_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static void list_influences(vertex_lists *lists, const sinew_surface *surface, uint32_t first_joint,
                            size_t vertex) {
    for (uint32_t i = 0; i < sgpu_max(surface->influence_count, 1); i++) {
        size_t at = vertex * surface->influence_count + i;
        influence item = {first_joint, 1};
        if (surface->influence_count)
            item = (influence){first_joint + surface->joints[at], surface->weights[at]};
        if (item.weight == 0) continue;
        if (lists->influences) lists->influences[lists->influence_count] = item;
        lists->influence_count++;
    }
}

static void list_offsets(vertex_lists *lists, const sinew_surface *surface, uint32_t vertex) {
    for (uint32_t i = 0; i < surface->morph_target_count; i++) {
        const sinew_morph_target *target = &surface->morph_targets[i];
        uint32_t at = vertex - target->first_vertex;
        if (vertex < target->first_vertex || at >= target->vertex_count) continue;
        morph_offset item = {.position = target->positions[at], .morph = target->morph};
        if (surface->normals && target->normals) item.normal = target->normals[at];
        if (is_zero(item.position) && is_zero(item.normal)) continue;
        if (lists->offsets) lists->offsets[lists->offset_count] = item;
        lists->offset_count++;
    }
}

static void start_vertex(const vertex_lists *lists, sinew_vec3 position, sinew_vec3 normal) {
    if (lists->vertices)
        lists->vertices[lists->vertex_count] = (sgpu_vertex){
            position, (uint32_t)lists->influence_count, normal, (uint32_t)lists->offset_count};
}

/* One more vertex ends the last one's lists. */
static void list_vertices(vertex_lists *lists, const sinew_mesh *mesh) {
    const sinew_vec3 zero = {0, 0, 0};
    for (uint32_t s = 0; s < sinew_mesh_surface_count(mesh); s++) {
        sinew_surface surface = sinew_mesh_get_surface(mesh, s);
        uint32_t first_joint = sinew_mesh_get_skin(mesh, surface.skin).first_joint;
        for (uint32_t i = 0; i < surface.vertex_count; i++, lists->vertex_count++) {
            start_vertex(lists, surface.positions[i], surface.normals ? surface.normals[i] : zero);
            list_influences(lists, &surface, first_joint, i);
            list_offsets(lists, &surface, i);
        }
    }
    start_vertex(lists, zero, zero);
}

static sinew_bone bone_of(const sinew_mesh *mesh, uint32_t index) {
    return sinew_mesh_get_bone(mesh, (sinew_mesh_bone){(int32_t)index});
}

static sinew_skeleton_bone in_skeleton(const sinew_mesh *mesh, uint32_t index) {
    return sinew_mesh_to_skeleton(mesh, (sinew_mesh_bone){(int32_t)index});
}

static sinew_transform skeletons_reference(const sinew_mesh *mesh, uint32_t index) {
    return sinew_skeleton_get_bone(sinew_mesh_skeleton(mesh), in_skeleton(mesh, index)).reference;
}

static bool is_plain(const sinew_mesh *mesh, uint32_t index) {
    sinew_bone bone = bone_of(mesh, index);
    sinew_transform reference = skeletons_reference(mesh, index);
    float own[10], skeletons[10];
    memcpy(own, &bone.reference, sizeof own);
    memcpy(skeletons, &reference, sizeof skeletons);
    for (uint32_t i = 0; i < LENGTH_OF(own); i++) {
        if (own[i] != skeletons[i]) return false;
    }
    return bone.translation_mode == SINEW_TRANSLATION_CLIP;
}

static uint32_t count_rounds(const sinew_mesh *mesh) {
    uint32_t rounds = 0;
    for (uint32_t i = 0; i < sinew_mesh_bone_count(mesh); i++) {
        uint32_t levels = 0;
        for (uint32_t bone = i; bone != NO_BONE; levels++)
            bone = (uint32_t)bone_of(mesh, bone).parent;
        while (1u << rounds < levels) rounds++;
    }
    return rounds;
}

/* Gives the quad at which it starts. */
static uint32_t take(sgpu_tables *tables, uint64_t count, size_t item_size) {
    uint64_t start = sgpu_quads(tables->bytes);
    tables->bytes = (start + sgpu_quads(count * item_size)) * sizeof(sgpu_quad);
    return (uint32_t)start;
}

sgpu_tables sgpu_tables_lay_out(const sinew_mesh *mesh, bool with_vertices) {
    uint64_t bones = sinew_mesh_bone_count(mesh), joints = sinew_mesh_joint_count(mesh);
    sgpu_tables tables = {.rounds = count_rounds(mesh),
                          .plain_bones = sinew_skeleton_bone_count(sinew_mesh_skeleton(mesh))};
    for (uint32_t i = 0; i < bones; i++) {
        if (!is_plain(mesh, i)) tables.plain_bones = UINT32_MAX;
    }
    sgpu_push *push = &tables.push;
    take(&tables, BONE_ROWS * bones, sizeof(sgpu_quad));
    push->ancestors = 4 * take(&tables, tables.rounds * bones, sizeof(uint32_t));
    push->joint_bones = 4 * take(&tables, joints, sizeof(uint32_t));
    push->inverse_binds = take(&tables, joints, sizeof(sinew_matrix));
    if (!with_vertices) return tables;

    vertex_lists lists = {0};
    list_vertices(&lists, mesh);
    push->vertex_count = (uint32_t)lists.vertex_count;
    push->morph_count = lists.offset_count ? sinew_mesh_morph_count(mesh) : 0;
    push->vertices = take(&tables, lists.vertex_count + 1, sizeof(sgpu_vertex));
    push->influences = 2 * take(&tables, lists.influence_count, sizeof(influence));
    push->offsets = take(&tables, lists.offset_count, sizeof(morph_offset));
    return tables;
}

static sgpu_quad quad_of(sinew_vec3 v, uint32_t w) {
    return (sgpu_quad){sgpu_bits(v.x), sgpu_bits(v.y), sgpu_bits(v.z), w};
}

static void write_transform(sgpu_quad *out, size_t row_size, sinew_transform transform,
                            uint32_t last) {
    sinew_vec3 t = transform.translation;
    double length = sqrt((double)t.x * t.x + (double)t.y * t.y + (double)t.z * t.z);
    out[0] = quad_of(t, sgpu_bits((float)length));
    memcpy(&out[row_size], &transform.rotation, sizeof *out);
    out[2 * row_size] = quad_of(transform.scale, last);
}

static void write_bones(const sgpu_tables *tables, const sinew_mesh *mesh, sgpu_quad *out) {
    size_t bones = sinew_mesh_bone_count(mesh);
    uint32_t *ancestors = (uint32_t *)out + tables->push.ancestors;
    for (uint32_t i = 0; i < bones; i++) {
        sinew_bone bone = bone_of(mesh, i);
        int32_t slot = sinew_skeleton_slot(sinew_mesh_skeleton(mesh), in_skeleton(mesh, i));
        write_transform(out + ROW_REST * bones + i, bones, bone.reference,
                        (uint32_t)slot | bone.translation_mode << MODE_SHIFT);
        write_transform(out + ROW_SKELETON * bones + i, bones, skeletons_reference(mesh, i), 0);
        uint32_t ancestor = (uint32_t)bone.parent;
        for (size_t round = 0; round < tables->rounds; round++) {
            ancestors[round * bones + i] = ancestor;
            if (ancestor != NO_BONE) ancestor = ancestors[round * bones + ancestor];
        }
    }
}

void sgpu_tables_write(const sgpu_tables *tables, const sinew_mesh *mesh, sgpu_quad *out) {
    const sgpu_push *push = &tables->push;
    write_bones(tables, mesh, out);
    for (uint32_t i = 0; i < sinew_mesh_skin_count(mesh); i++) {
        sinew_skin skin = sinew_mesh_get_skin(mesh, i);
        if (skin.joint_count == 0) continue;
        memcpy((uint32_t *)out + push->joint_bones + skin.first_joint, skin.bones,
               skin.joint_count * sizeof *skin.bones);
        memcpy((sinew_matrix *)(out + push->inverse_binds) + skin.first_joint, skin.inverse_binds,
               skin.joint_count * sizeof *skin.inverse_binds);
    }
    if (!push->vertex_count) return;
    vertex_lists lists = {.vertices = (sgpu_vertex *)(out + push->vertices),
                          .influences = (influence *)out + push->influences,
                          .offsets = (morph_offset *)(out + push->offsets)};
    list_vertices(&lists, mesh);
}
