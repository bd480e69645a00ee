/* A window and an OpenGL 3.3 renderer for many copies of one mesh, skinned on the GPU, on the level
 * of ground.h. It knows nothing of characters or graphs: it takes skin matrices and morph weights.
 * It draws plain colours, four influences a vertex and the first four morphs. */
#ifndef GAME_RENDERER_H
#define GAME_RENDERER_H

#include <sinew/mesh.h>

typedef struct renderer renderer;

typedef struct renderer_desc {
    const sinew_mesh *mesh; /* It must outlive the renderer. */
    const char *dyed;       /* The material that takes each figure's colour. */
    uint32_t max_figures;
} renderer_desc;

typedef struct camera {
    sinew_vec3 eye;
    float yaw, pitch; /* 0 looks along +Z. They turn it to the left, and down. */
} camera;

typedef struct figure {
    sinew_transform place;
    const sinew_matrix *skin;
    const float *morph_weights;
    sinew_vec3 colour; /* Linear. */
    float flash;       /* From 0 to 1: how much it lights up. */
    bool has_bar;
    float bar; /* From 0 to 1: how full the bar over its head is. */
} figure;

/* Where a point shows, in pixels from the top left. */
typedef struct on_screen {
    float x, y;
    float metre; /* The share of the screen's height that a metre takes there. */
    bool visible;
} on_screen;

sinew_result renderer_create(const renderer_desc *desc, renderer **out, sinew_error *error);
void renderer_destroy(renderer *r);

/* It is visible if anything within `radius` of it may be. */
on_screen renderer_project(const renderer *r, camera view, sinew_vec3 point, float radius);

/* Draw, save if you like, then show. */
void renderer_draw(renderer *r, camera view, const figure *figures, uint32_t count);
sinew_result renderer_save(const renderer *r, const char *png, sinew_error *error);
void renderer_show(renderer *r, const char *title);

#endif
