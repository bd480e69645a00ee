#include "view.h"

#define EYE_DISTANCE 4.5f /* Like a portrait lens. */
#define FRAME_FILL 0.92f

render_axes render_axes_from(float yaw, float pitch) {
    float turn = yaw * (float)(SINEW_PI / 180), tilt = pitch * (float)(SINEW_PI / 180);
    vec3 back = {sinf(turn) * cosf(tilt), sinf(tilt), cosf(turn) * cosf(tilt)};
    vec3 right = {cosf(turn), 0, -sinf(turn)};
    return (render_axes){right, vec_cross(back, right), back};
}

vec3 render_to_stage(const render_view *view, vec3 scene_point) {
    return vec_scale(vec_sub(scene_point, view->centre), 1 / view->radius);
}

vec3 render_to_screen(const render_view *view, vec3 stage_point) {
    float depth = EYE_DISTANCE - vec_dot(stage_point, view->axes.back);
    float nearness = depth > 0.01f ? 1 / depth : NAN;
    return (vec3){view->middle_x + view->focal * nearness * vec_dot(stage_point, view->axes.right),
                  view->middle_y - view->focal * nearness * vec_dot(stage_point, view->axes.up),
                  nearness};
}

vec3 render_ray(const render_view *view, float x, float y) {
    vec3 ray = vec_scale(view->axes.back, -view->focal);
    ray = vec_add_scaled(ray, view->axes.right, x - view->middle_x);
    return vec_add_scaled(ray, view->axes.up, view->middle_y - y);
}

static void set_stage(render_view *view, sinew_box frame) {
    if (!(frame.min.x <= frame.max.x)) frame = (sinew_box){{0, 0, 0}, {0, 0, 0}};
    view->centre = vec_add(vec_scale(frame.min, 0.5f), vec_scale(frame.max, 0.5f));
    view->radius = vec_length(vec_sub(frame.max, view->centre));
    if (!(view->radius > 1e-30f)) view->radius = 1;

    /* Some thickness keeps a flat or empty frame from calling for an infinite zoom. */
    vec3 half = render_to_stage(view, frame.max);
    half = (vec3){fmaxf(half.x, 0.05f), fmaxf(half.y, 0.05f), fmaxf(half.z, 0.05f)};
    view->frame = (sinew_box){vec_scale(half, -1), half};
}

render_view render_view_from(const render_camera *camera, const render_image *image) {
    render_view view = {.yaw = camera->yaw, .focal = 1};
    view.axes = render_axes_from(camera->yaw, camera->pitch);
    view.eye = vec_scale(view.axes.back, EYE_DISTANCE);
    set_stage(&view, camera->frame);

    sinew_box seen = render_empty_box();
    for (int corner = 0; corner < 8; corner++) {
        render_box_add(&seen, render_to_screen(&view, render_box_corner(&view.frame, corner)));
    }
    float width = (float)image->width, height = (float)image->height;
    view.focal = fminf(width / (seen.max.x - seen.min.x), height / (seen.max.y - seen.min.y));
    view.focal *= FRAME_FILL * (camera->zoom > 0 ? camera->zoom : 1);
    view.middle_x = (width - view.focal * (seen.min.x + seen.max.x)) / 2;
    view.middle_y = (height - view.focal * (seen.min.y + seen.max.y)) / 2;
    return view;
}

void render_project(const render_camera *camera, const render_image *image, sinew_vec3 point,
                    float *x, float *y) {
    render_view view = render_view_from(camera, image);
    vec3 screen = render_to_screen(&view, render_to_stage(&view, point));
    *x = screen.x;
    *y = screen.y;
}
