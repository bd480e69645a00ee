/* The camera at work. Drawing happens in stage space: the scene moved and scaled so that the
 * camera's frame has its centre at the origin and its corners at distance 1. That is why nothing
 * else in the renderer depends on a model's units. */
#ifndef SINEW_RENDER_VIEW_H
#define SINEW_RENDER_VIEW_H

#include "support.h"

typedef struct render_axes {
    vec3 right, up, back;
} render_axes;

typedef struct render_view {
    vec3 centre; /* These two are in scene units, */
    float radius;
    sinew_box frame; /* and these in stage space. */
    render_axes axes;
    vec3 eye;
    float yaw;
    float focal, middle_x, middle_y; /* Pixels. */
} render_view;

/* The axes of something that looks at the origin from that direction, in degrees. */
render_axes render_axes_from(float yaw, float pitch);

render_view render_view_from(const render_camera *camera, const render_image *image);
vec3 render_to_stage(const render_view *view, vec3 scene_point);

/* x and y in pixels, and z the inverse of the depth. Not finite behind the camera. */
vec3 render_to_screen(const render_view *view, vec3 stage_point);

/* The direction from the eye through a point of the picture. */
vec3 render_ray(const render_view *view, float x, float y);

#endif
