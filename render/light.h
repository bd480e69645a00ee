/* Three lights that turn with the camera, of which the key casts shadows. All in stage space. */
#ifndef SINEW_RENDER_LIGHT_H
#define SINEW_RENDER_LIGHT_H

#include "raster.h"
#include "view.h"

/* A square grid over the x and y of some space. */
typedef struct render_map {
    float left, top, density; /* Samples per unit. */
} render_map;

/* A map over `area` and all the points, with `margin` around them. Moves the points onto it. */
render_map render_map_fit(int side, sinew_box area, float margin, vec3 *points, size_t count);

typedef struct render_lights {
    render_axes key;
    vec3 fill, rim, eye;
    render_map map;
    render_array shadow;
} render_lights;

/* `points` is scratch, one per vertex. False if memory runs out. */
bool render_lights_prepare(render_lights *lights, const render_view *view,
                           const render_shapes *shapes, vec3 *points);

/* The lit colour of a point of a triangle, from 0 to 1. */
vec3 render_lights_shade(const render_lights *lights, const render_shapes *shapes,
                         const render_triangle *triangle, const float weights[3]);

#endif
