/* What is behind the figures: a pool of light on the floor, with their shadows in it. */
#ifndef SINEW_RENDER_GROUND_H
#define SINEW_RENDER_GROUND_H

#include "light.h"

typedef struct render_floor {
    render_ground ground; /* In stage space. */
    render_map map;
    render_array layers; /* The first holds the shade. */
} render_floor;

/* `points` is scratch, one per vertex. False if memory runs out. */
bool render_floor_prepare(render_floor *floor, const render_ground *ground, const render_view *view,
                          const render_lights *lights, const render_shapes *shapes, vec3 *points);

vec3 render_floor_color(const render_floor *floor, const render_view *view, uint32_t x, uint32_t y);

#endif
