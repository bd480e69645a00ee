/* Skeletons as solids: a tapered stick from each bone to its parent, and a ball on each joint. */
#include "shapes.h"

#include <string.h>

enum { BALL_RINGS = 6, BALL_SLICES = 10 };

/* Shares of the skeleton's size. */
#define THINNEST 0.003f
#define THICKEST 0.014f

static const vec3 stick_color = {0.95f, 0.42f, 0.10f};
static const vec3 helper_color = {0.25f, 0.28f, 0.34f};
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

static bool add_stick(render_shapes *shapes, const sinew_matrix *parent, vec3 tip, float radius,
                      vec3 color) {
    static const uint32_t indices[24] = {4, 1, 0, 4, 2, 1, 4, 3, 2, 4, 0, 3,
                                         5, 0, 1, 5, 1, 2, 5, 2, 3, 5, 3, 0};
    render_vertex *vertices = render_shapes_add(shapes, 6, indices, 24);
    if (!vertices) return false;
    vec3 base = sinew_matrix_translation(parent), flat = {0, 0, 0};
    vec3 along = vec_unit(vec_sub(tip, base)), waist = vec_mix(base, tip, 0.2f);
    vec3 side = side_of(parent, along);
    for (int i = 0; i < 4; i++) {
        vertices[i] = vertex_at(vec_add_scaled(waist, side, radius), flat, color);
        side = vec_cross(along, side);
    }
    vertices[4] = vertex_at(base, flat, color);
    vertices[5] = vertex_at(tip, flat, color);
    return true;
}

static int32_t parent_of(const sinew_mesh *mesh, uint32_t bone) {
    return sinew_mesh_get_bone(mesh, (sinew_mesh_bone){(int32_t)bone}).parent;
}

typedef uint8_t role;
enum {
    HIDDEN, /* Only places the character in its file. */
    HELPER, /* A joint that moves no vertex itself, such as a root on the floor or an IK target. */
    BODY
};

static void mark_weighted(const sinew_mesh *mesh, const sinew_surface *surface, role *roles) {
    sinew_skin skin = sinew_mesh_get_skin(mesh, surface->skin);
    for (size_t i = 0; i < (size_t)surface->vertex_count * surface->influence_count; i++) {
        if (surface->weights[i] > 0) roles[skin.bones[surface->joints[i]].index] = BODY;
    }
    if (surface->influence_count > 0) return;

    /* A rigid part is often a leaf that hangs on the real joint. */
    int32_t bone = skin.bones[0].index, parent = parent_of(mesh, (uint32_t)bone);
    roles[bone] = roles[parent > 0 ? parent : bone] = BODY;
}

static void assign_roles(const sinew_mesh *mesh, role *roles) {
    uint32_t bone_count = sinew_mesh_bone_count(mesh);
    memset(roles, sinew_mesh_surface_count(mesh) ? HIDDEN : BODY, bone_count);
    for (uint32_t s = 0; s < sinew_mesh_skin_count(mesh); s++) {
        sinew_skin skin = sinew_mesh_get_skin(mesh, s);
        for (uint32_t j = 0; j < skin.joint_count; j++) {
            if (roles[skin.bones[j].index] == HIDDEN) roles[skin.bones[j].index] = HELPER;
        }
    }
    for (uint32_t s = 0; s < sinew_mesh_surface_count(mesh); s++) {
        sinew_surface surface = sinew_mesh_get_surface(mesh, s);
        mark_weighted(mesh, &surface, roles);
    }
    for (uint32_t b = 1; b < bone_count; b++) {
        if (roles[b] < roles[parent_of(mesh, b)]) roles[b] = roles[parent_of(mesh, b)];
    }
}

/* A ball at `joint`, and a stick to it from the bone `from`, which may be absent. */
static bool add_link(render_shapes *shapes, const render_figure *figure, int32_t from, vec3 joint,
                     role own) {
    role parent = from == SINEW_NONE ? HIDDEN : ((const role *)shapes->bone_roles.items)[from];
    float size = sinew_mesh_size(figure->mesh), thin = size * THINNEST;
    float radius = own == BODY ? size * THICKEST : 2 * thin;
    if (parent != HIDDEN) {
        const sinew_matrix *base = &figure->model[from];
        float length = vec_length(vec_sub(joint, sinew_matrix_translation(base)));
        radius = clamp(length * 0.14f, thin, radius);
        bool added = parent == BODY ? add_stick(shapes, base, joint, radius, stick_color)
                                    : add_stick(shapes, base, joint, thin, helper_color);
        if (!added) return false;
    }
    return add_ball(shapes, joint, radius * 0.7f);
}

bool render_shapes_add_bones(render_shapes *shapes, const render_figure *figure) {
    const sinew_mesh *mesh = figure->mesh;
    role *roles =
        render_array_reset(&shapes->bone_roles, sinew_mesh_bone_count(mesh), sizeof *roles);
    if (!roles) return false;
    assign_roles(mesh, roles);

    bool ok = true;
    for (uint32_t b = 0; ok && b < sinew_mesh_bone_count(mesh); b++) {
        vec3 joint = sinew_matrix_translation(&figure->model[b]);
        if (roles[b] != HIDDEN) ok = add_link(shapes, figure, parent_of(mesh, b), joint, roles[b]);
    }
    /* Importers keep the tips of chains, such as the top of the head, as sockets. */
    for (int32_t s = 0; ok && s < (int32_t)sinew_mesh_socket_count(mesh); s++) {
        int32_t bone = sinew_mesh_get_socket(mesh, s).bone.index;
        sinew_matrix tip = sinew_socket_matrix(mesh, s, figure->model);
        if (roles[bone] != BODY) continue;
        ok = add_link(shapes, figure, bone, sinew_matrix_translation(&tip), BODY);
    }
    return ok;
}
