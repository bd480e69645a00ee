/* Figures as a plain list of triangles. */
#ifndef SINEW_RENDER_SHAPES_H
#define SINEW_RENDER_SHAPES_H

#include "texture.h"

typedef struct render_vertex {
    vec3 position;
    vec3 normal; /* Zero: the triangle's own. */
    float uv[2];
    float color[4];
} render_vertex;

typedef struct render_paint {
    render_texture texture;
    sinew_wrap wrap[2];
    sinew_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool overlay; /* In front of everything else, and apart from its shadows. */
} render_paint;

typedef struct render_triangle {
    uint32_t corners[3];
    uint32_t paint;
} render_triangle;

typedef struct render_shapes {
    render_array vertices, triangles, paints;
    render_array skin_matrices, skinned, bone_roles; /* Scratch. */
    render_textures textures;
} render_shapes;

/* Replaces the triangles with those of the figures, in scene space. Unless they are
 * `textured`, no image is decoded. */
sinew_result render_shapes_build(render_shapes *shapes, const render_figure *figures,
                                 uint32_t figure_count, bool textured, sinew_error *error);
void render_shapes_free(render_shapes *shapes);

/* False if memory runs out. */
bool render_shapes_add_paint(render_shapes *shapes, render_paint paint);

/* Appends triangles with the latest paint. `indices` count from the returned vertices, which the
 * caller fills. NULL if memory runs out. */
render_vertex *render_shapes_add(render_shapes *shapes, uint32_t vertex_count,
                                 const uint32_t *indices, uint32_t index_count);

/* Appends a skeleton in model space, with the latest paint. */
bool render_shapes_add_bones(render_shapes *shapes, const render_figure *figure);

/* Appends the ground's relief, under `frame` and a little beyond. */
bool render_shapes_add_terrain(render_shapes *shapes, const render_ground *ground, sinew_box frame);

/* The linear RGBA colour at a point of a triangle, given by its corners' weights. */
void render_shapes_color(const render_shapes *shapes, const render_triangle *triangle,
                         const float weights[3], float color[4]);

#endif
