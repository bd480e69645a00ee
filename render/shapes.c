#include "shapes.h"

#include <string.h>

render_vertex *render_shapes_add(render_shapes *shapes, uint32_t vertex_count,
                                 const uint32_t *indices, uint32_t index_count) {
    size_t first = shapes->vertices.count;
    if (vertex_count > UINT32_MAX - first) return NULL;
    render_triangle *triangles =
        render_array_grow(&shapes->triangles, index_count / 3, sizeof *triangles);
    if (!triangles) return NULL;
    for (uint32_t i = 0; i < index_count / 3; i++) {
        for (int c = 0; c < 3; c++) triangles[i].corners[c] = (uint32_t)first + *indices++;
        triangles[i].paint = (uint32_t)shapes->paints.count - 1;
    }
    return render_array_grow(&shapes->vertices, vertex_count, sizeof(render_vertex));
}

bool render_shapes_add_paint(render_shapes *shapes, render_paint paint) {
    render_paint *added = render_array_grow(&shapes->paints, 1, sizeof *added);
    if (added) *added = paint;
    return added != NULL;
}

static sinew_material material_of(const sinew_mesh *mesh, const sinew_surface *surface) {
    if (surface->material < sinew_mesh_material_count(mesh)) {
        return sinew_mesh_get_material(mesh, surface->material);
    }
    float grey = surface->colors ? 1 : 0.6f;
    return (sinew_material){.base_color = {grey, grey, grey, 1}};
}

/* Leaves the positions in shapes->skinned, followed by the normals. */
static sinew_result skin_surface(render_shapes *shapes, const render_figure *figure, uint32_t index,
                                 sinew_error *error) {
    sinew_surface surface = sinew_mesh_get_surface(figure->mesh, index);
    uint32_t joint_count = sinew_mesh_get_skin(figure->mesh, surface.skin).joint_count;
    sinew_matrix *matrices =
        render_array_reset(&shapes->skin_matrices, joint_count, sizeof *matrices);
    vec3 *skinned = render_array_reset(&shapes->skinned, surface.vertex_count, 2 * sizeof *skinned);
    if (!matrices || !skinned) return render_out_of_memory(error);
    memset(skinned + surface.vertex_count, 0, surface.vertex_count * sizeof *skinned);

    sinew_skinning skinning = {.mesh = figure->mesh,
                               .surface = index,
                               .skin_matrices = matrices,
                               .morph_weights = figure->morph_weights,
                               .positions = skinned,
                               .normals = skinned + surface.vertex_count};
    sinew_result result =
        sinew_skin_matrices(figure->mesh, surface.skin, figure->model, matrices, error);
    return result ? result : sinew_skin_vertices(&skinning, error);
}

static sinew_result add_surface(render_shapes *shapes, const render_figure *figure, uint32_t index,
                                bool textured, sinew_error *error) {
    sinew_surface surface = sinew_mesh_get_surface(figure->mesh, index);
    if (surface.index_count == 0) return SINEW_OK;
    sinew_result result = skin_surface(shapes, figure, index, error);
    if (result) return result;

    sinew_material material = material_of(figure->mesh, &surface);
    render_paint paint = {.wrap = {material.wrap_u, material.wrap_v},
                          .alpha_mode = material.alpha_mode,
                          .alpha_cutoff = material.alpha_cutoff};
    if (textured && material.textured && surface.uvs) {
        paint.texture = render_textures_get(&shapes->textures, figure->mesh, material.image);
    }
    if (!render_shapes_add_paint(shapes, paint)) return render_out_of_memory(error);
    render_vertex *vertices =
        render_shapes_add(shapes, surface.vertex_count, surface.indices, surface.index_count);
    if (!vertices) return render_out_of_memory(error);

    vec3 tint = figure->tint ? *figure->tint : (vec3){1, 1, 1};
    if (figure->style == RENDER_BOTH) tint = vec_scale(tint, 0.25f); /* So that bones stand out. */
    const float factors[4] = {tint.x, tint.y, tint.z, 1};
    const vec3 *skinned = shapes->skinned.items;
    for (size_t v = 0; v < surface.vertex_count; v++) {
        vertices[v] = (render_vertex){.position = skinned[v],
                                      .normal = vec_unit(skinned[surface.vertex_count + v])};
        if (surface.uvs) memcpy(vertices[v].uv, surface.uvs + 2 * v, sizeof vertices[v].uv);
        for (size_t c = 0; c < 4; c++) {
            float own = surface.colors ? surface.colors[4 * v + c] : 1;
            vertices[v].color[c] = material.base_color[c] * factors[c] * own;
        }
    }
    return SINEW_OK;
}

static sinew_result add_figure(render_shapes *shapes, const render_figure *figure, bool textured,
                               sinew_error *error) {
    size_t first = shapes->vertices.count;
    uint32_t surface_count =
        figure->style == RENDER_SKELETON ? 0 : sinew_mesh_surface_count(figure->mesh);
    for (uint32_t i = 0; i < surface_count; i++) {
        sinew_result result = add_surface(shapes, figure, i, textured, error);
        if (result) return result;
    }
    bool has_surfaces = shapes->vertices.count > first;
    if (!has_surfaces || figure->style == RENDER_BOTH) {
        if (!render_shapes_add_paint(shapes, (render_paint){.overlay = has_surfaces}) ||
            !render_shapes_add_bones(shapes, figure)) {
            return render_out_of_memory(error);
        }
    }
    render_vertex *vertices = shapes->vertices.items;
    for (size_t v = first; figure->placement && v < shapes->vertices.count; v++) {
        vertices[v].position = sinew_matrix_point(figure->placement, vertices[v].position);
        vertices[v].normal = sinew_matrix_direction(figure->placement, vertices[v].normal);
    }
    return SINEW_OK;
}

sinew_result render_shapes_build(render_shapes *shapes, const render_figure *figures,
                                 uint32_t figure_count, bool textured, sinew_error *error) {
    shapes->vertices.count = shapes->triangles.count = shapes->paints.count = 0;
    for (uint32_t i = 0; i < figure_count; i++) {
        if (!figures[i].mesh || !figures[i].model) {
            return sinew_error_set(error, SINEW_ERROR_INVALID_ARGUMENT,
                                   "figures[%u]: needs a mesh and model matrices", i);
        }
        sinew_result result = add_figure(shapes, &figures[i], textured, error);
        if (result) return result;
    }
    return SINEW_OK;
}

void render_shapes_free(render_shapes *shapes) {
    render_array_free(&shapes->vertices);
    render_array_free(&shapes->triangles);
    render_array_free(&shapes->paints);
    render_array_free(&shapes->skin_matrices);
    render_array_free(&shapes->skinned);
    render_array_free(&shapes->bone_roles);
    render_textures_free(&shapes->textures);
}

void render_shapes_color(const render_shapes *shapes, const render_triangle *triangle,
                         const float weights[3], float color[4]) {
    const render_vertex *vertices = shapes->vertices.items;
    const render_paint *paint = (const render_paint *)shapes->paints.items + triangle->paint;
    float uv[2] = {0};
    memset(color, 0, 4 * sizeof *color);
    for (int i = 0; i < 3; i++) {
        const render_vertex *corner = &vertices[triangle->corners[i]];
        for (int c = 0; c < 4; c++) color[c] += weights[i] * corner->color[c];
        for (int c = 0; c < 2; c++) uv[c] += weights[i] * corner->uv[c];
    }
    if (paint->texture.texels) {
        render_texture_apply(&shapes->textures, &paint->texture, paint->wrap, uv, color);
    }
}
