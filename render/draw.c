/* Draws a scene a band of rows at a time: first which triangle each sample sees, then its colour.
 */
#include "ground.h"

#include <stdlib.h>

enum { BAND_ROWS = 32, SRGB_STEPS = 8192 };

struct render_context {
    render_shapes shapes;
    render_lights lights;
    render_floor floor;
    render_array points, z, triangles;
    uint8_t srgb[SRGB_STEPS + 1];
};

sinew_result render_context_create(render_context **out, sinew_error *error) {
    render_context *context = *out = calloc(1, sizeof *context);
    if (!context) return render_out_of_memory(error);
    for (int i = 0; i <= SRGB_STEPS; i++) context->srgb[i] = render_to_srgb((float)i / SRGB_STEPS);
    return SINEW_OK;
}

void render_context_destroy(render_context *context) {
    if (!context) return;
    render_shapes_free(&context->shapes);
    render_array_free(&context->lights.shadow);
    render_array_free(&context->floor.layers);
    render_array_free(&context->points);
    render_array_free(&context->z);
    render_array_free(&context->triangles);
    free(context);
}

void render_limit_textures(render_context *context, uint64_t limit) {
    context->shapes.textures.limit = limit;
}

render_omissions render_omitted_textures(const render_context *context) {
    return context->shapes.textures.omitted;
}

sinew_result render_include(render_context *context, const render_figure *figure, sinew_box *box,
                            sinew_error *error) {
    sinew_result result = render_shapes_build(&context->shapes, figure, 1, false, error);
    if (result) return result;
    const render_vertex *vertices = context->shapes.vertices.items;
    for (size_t i = 0; i < context->shapes.vertices.count; i++) {
        render_box_add(box, vertices[i].position);
    }
    return SINEW_OK;
}

static vec3 pixel_color(const render_context *context, const render_view *view,
                        const render_target *band, uint32_t x, uint32_t y) {
    const render_triangle *triangles = context->shapes.triangles.items;
    const float share = 1.0f / (RENDER_SAMPLES * RENDER_SAMPLES);
    vec3 color = {0, 0, 0};
    float uncovered = 0;
    for (int row = (int)y * RENDER_SAMPLES; row < (int)(y + 1) * RENDER_SAMPLES; row++) {
        for (int column = (int)x * RENDER_SAMPLES; column < (int)(x + 1) * RENDER_SAMPLES;
             column++) {
            int at = (row - band->top) * band->width + column;
            if (band->z[at] == RENDER_NOTHING) {
                uncovered += share;
                continue;
            }
            const render_triangle *triangle = &triangles[band->triangles[at]];
            float weights[3];
            render_weights(triangle, context->points.items, column, row, true, weights);
            vec3 lit = render_lights_shade(&context->lights, &context->shapes, triangle, weights);
            color = vec_add_scaled(color, lit, share);
        }
    }
    if (uncovered == 0) return color;
    return vec_add_scaled(color, render_floor_color(&context->floor, view, x, y), uncovered);
}

static uint8_t encode(const render_context *context, float linear) {
    return context->srgb[(int)clamp(linear * SRGB_STEPS + 0.5f, 0, SRGB_STEPS)];
}

static bool draw_bands(render_context *context, const render_view *view, render_image *image) {
    render_target band = {.width = (int)image->width * RENDER_SAMPLES,
                          .rows = BAND_ROWS * RENDER_SAMPLES};
    size_t size = (size_t)band.width * (size_t)band.rows;
    band.z = render_array_reset(&context->z, size, sizeof *band.z);
    band.triangles = render_array_reset(&context->triangles, size, sizeof *band.triangles);
    if (!band.z || !band.triangles) return false;

    uint8_t *out = image->pixels;
    for (uint32_t y = 0; y < image->height; y++) {
        if (y % BAND_ROWS == 0) {
            band.top = (int)y * RENDER_SAMPLES;
            render_raster(&band, &context->shapes, context->points.items);
        }
        for (uint32_t x = 0; x < image->width; x++) {
            vec3 color = pixel_color(context, view, &band, x, y);
            *out++ = encode(context, color.x);
            *out++ = encode(context, color.y);
            *out++ = encode(context, color.z);
        }
    }
    return true;
}

sinew_result render_draw(render_context *context, const render_scene *scene, render_image *image,
                         sinew_error *error) {
    render_shapes *shapes = &context->shapes;
    sinew_result result =
        render_shapes_build(shapes, scene->figures, scene->figure_count, true, error);
    if (result) return result;
    if (scene->ground.relief &&
        !render_shapes_add_terrain(shapes, &scene->ground, scene->camera.frame)) {
        return render_out_of_memory(error);
    }

    render_view view = render_view_from(&scene->camera, image);
    render_vertex *vertices = shapes->vertices.items;
    size_t count = shapes->vertices.count;
    for (size_t i = 0; i < count; i++) {
        vertices[i].position = render_to_stage(&view, vertices[i].position);
    }
    vec3 *points = render_array_reset(&context->points, count, sizeof *points);
    if (!points || !render_lights_prepare(&context->lights, &view, shapes, points) ||
        !render_floor_prepare(&context->floor, &scene->ground, &view, &context->lights, shapes,
                              points)) {
        return render_out_of_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        points[i] = vec_mul(render_to_screen(&view, vertices[i].position),
                            (vec3){RENDER_SAMPLES, RENDER_SAMPLES, 1});
    }
    return draw_bands(context, &view, image) ? SINEW_OK : render_out_of_memory(error);
}
