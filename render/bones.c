/* Skeletons as solids: a tapered stick from each bone to its parent, and a ball on each joint. */
#include "shapes.h"

#include <string.h>

enum { BALL_RINGS = 6, BALL_SLICES = 10 };

/* Shares of the skeleton's size. */
#define THINNEST 0.003f
#define THICKEST 0.014f

static const vec3 stick_color = {0.95f, 0.42f, 0.10f};
static const vec3 ball_color = {0.95f, 0.90f, 0.80f};

static render_vertex vertex_at(vec3 position, vec3 normal, vec3 color) {
    return (render_vertex){position, normal, {0, 0}, {color.x, color.y, color.z, 1}};
}

static bool add_ball(render_shapes *shapes, vec3 centre, float radius) {
    uint32_t indices[BALL_RINGS * BALL_SLICES * 6], *next = indices;
    for (uint32_t i = 0; i < BALL_RINGS * BALL_SLICES; i++, next += 6) {
        uint32_t beside = i - i % BALL_SLICES + (i + 1) % BALL_SLICES;
        uint32_t quad[6] = {
            i, beside, i + BALL_SLICES, beside, beside + BALL_SLICES, i + BALL_SLICES};
        memcpy(next, quad, sizeof quad);
    }
    render_vertex *vertex = render_shapes_add(shapes, (BALL_RINGS + 1) * BALL_SLICES, indices,
                                              (uint32_t)(next - indices));
    if (!vertex) return false;
    for (int ring = 0; ring <= BALL_RINGS; ring++) {
        float down = (float)(SINEW_PI * ring / BALL_RINGS);
        for (int slice = 0; slice < BALL_SLICES; slice++) {
            float around = (float)(2 * SINEW_PI * slice / BALL_SLICES);
            vec3 normal = {sinf(down) * cosf(around), cosf(down), sinf(down) * sinf(around)};
            *vertex++ = vertex_at(vec_add_scaled(centre, normal, radius), normal, ball_color);
        }
    }
    return true;
}

/* The parent's axis that is most across the stick, so that twisting shows. */
static vec3 side_of(const sinew_matrix *parent, vec3 along) {
    static const vec3 axes[3] = {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}};
    for (int i = 0; i < 3; i++) {
        vec3 side = vec_cross(along, vec_unit(sinew_matrix_direction(parent, axes[i])));
        if (vec_length(side) > 0.5f) return vec_unit(side);
    }
    return vec_unit(vec_cross(along, axes[fabsf(along.x) > 0.7f]));
}

static bool add_stick(render_shapes *shapes, const sinew_matrix *parent, vec3 tip, float radius) {
    static const uint32_t indices[24] = {4, 1, 0, 4, 2, 1, 4, 3, 2, 4, 0, 3,
                                         5, 0, 1, 5, 1, 2, 5, 2, 3, 5, 3, 0};
    render_vertex *vertices = render_shapes_add(shapes, 6, indices, 24);
    if (!vertices) return false;
    vec3 base = sinew_matrix_translation(parent), flat = {0, 0, 0};
    vec3 along = vec_unit(vec_sub(tip, base)), waist = vec_mix(base, tip, 0.2f);
    vec3 side = side_of(parent, along);
    for (int i = 0; i < 4; i++) {
        vertices[i] = vertex_at(vec_add_scaled(waist, side, radius), flat, stick_color);
        side = vec_cross(along, side);
    }
    vertices[4] = vertex_at(base, flat, stick_color);
    vertices[5] = vertex_at(tip, flat, stick_color);
    return true;
}

static int32_t parent_of(const sinew_mesh *mesh, uint32_t bone) {
    return sinew_mesh_get_bone(mesh, (sinew_mesh_bone){(int32_t)bone}).parent;
}

/* The skins' joints and all below them. The nodes above only place the character in its file. */
static void choose_bones(const sinew_mesh *mesh, bool *shown) {
    uint32_t bone_count = sinew_mesh_bone_count(mesh), skin_count = sinew_mesh_skin_count(mesh);
    memset(shown, skin_count == 0, bone_count * sizeof *shown);
    for (uint32_t s = 0; s < skin_count; s++) {
        sinew_skin skin = sinew_mesh_get_skin(mesh, s);
        for (uint32_t j = 0; j < skin.joint_count; j++) {
            shown[skin.bones[j].index] = true;
            /* A rigid part is often a leaf that hangs on the real joint. */
            int32_t parent = parent_of(mesh, (uint32_t)skin.bones[j].index);
            if (skin.joint_count == 1 && parent > 0) shown[parent] = true;
        }
    }
    for (uint32_t b = 1; b < bone_count; b++) shown[b] = shown[b] || shown[parent_of(mesh, b)];
}

bool render_shapes_add_bones(render_shapes *shapes, const render_figure *figure) {
    uint32_t bone_count = sinew_mesh_bone_count(figure->mesh);
    bool *shown = render_array_reset(&shapes->shown_bones, bone_count, sizeof *shown);
    if (!shown) return false;
    choose_bones(figure->mesh, shown);

    float size = sinew_mesh_size(figure->mesh);
    for (uint32_t b = 0; b < bone_count; b++) {
        if (!shown[b]) continue;
        int32_t parent = parent_of(figure->mesh, b);
        vec3 joint = sinew_matrix_translation(&figure->model[b]);
        float radius = size * THICKEST;
        if (parent != SINEW_NONE && shown[parent]) {
            const sinew_matrix *from = &figure->model[parent];
            float length = vec_length(vec_sub(joint, sinew_matrix_translation(from)));
            radius = clamp(length * 0.14f, size * THINNEST, radius);
            if (!add_stick(shapes, from, joint, radius)) return false;
        }
        if (!add_ball(shapes, joint, radius * 0.7f)) return false;
    }
    return true;
}
