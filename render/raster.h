/* Triangles onto a grid of samples, where the greatest z wins. */
#ifndef SINEW_RENDER_RASTER_H
#define SINEW_RENDER_RASTER_H

#include "shapes.h"

#define RENDER_NOTHING (-1e30f) /* The z of a sample that no triangle covers. */

/* Samples along each side of a pixel. */
enum { RENDER_SAMPLES = 3 };

typedef struct render_target {
    int width, top, rows; /* It may be a band of a taller grid. */
    float *z;
    uint32_t *triangles; /* Which one won. NULL for a shadow, which leaves overlays out. */
} render_target;

/* Clears the target and draws all shapes. `points` gives each vertex's place on the grid, where
 * samples lie at halves. For a target with `triangles`, z must be the inverse of the depth. */
void render_raster(const render_target *target, const render_shapes *shapes, const vec3 *points);

/* The weights of a triangle's corners at a sample. */
void render_weights(const render_triangle *triangle, const vec3 *points, int x, int y,
                    bool perspective, float weights[3]);

#endif
