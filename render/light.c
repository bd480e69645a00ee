#include "light.h"

enum { SHADOW_SIDE = 768, SHADOW_TAPS = 5 };

static const vec3 key_color = {0.92f, 0.85f, 0.75f};
static const vec3 fill_color = {0.16f, 0.19f, 0.25f};
static const vec3 rim_color = {0.50f, 0.62f, 0.80f};
static const vec3 sky_color = {0.27f, 0.29f, 0.34f};
static const vec3 bounce_color = {0.12f, 0.11f, 0.11f};

render_map render_map_fit(int side, sinew_box area, float margin, vec3 *points, size_t count) {
    for (size_t i = 0; i < count; i++) render_box_add(&area, points[i]);
    float extent = fmaxf(area.max.x - area.min.x, area.max.y - area.min.y) + 2 * margin;
    render_map map = {area.min.x - margin, area.min.y - margin, (float)side / extent};
    for (size_t i = 0; i < count; i++) {
        points[i].x = (points[i].x - map.left) * map.density;
        points[i].y = (points[i].y - map.top) * map.density;
    }
    return map;
}

static vec3 seen_from(const render_axes *axes, vec3 point) {
    return (vec3){vec_dot(point, axes->right), vec_dot(point, axes->up),
                  vec_dot(point, axes->back)};
}

bool render_lights_prepare(render_lights *lights, const render_view *view,
                           const render_shapes *shapes, vec3 *points) {
    lights->key = render_axes_from(view->yaw - 42, 48);
    lights->fill = render_axes_from(view->yaw + 55, 10).back;
    lights->rim = render_axes_from(view->yaw + 135, 25).back;
    lights->eye = view->eye;

    /* Starting from the frame keeps the map still, so that shadows do not shimmer. */
    sinew_box area = render_empty_box();
    for (int corner = 0; corner < 8; corner++) {
        render_box_add(&area, seen_from(&lights->key, render_box_corner(&view->frame, corner)));
    }
    const render_vertex *vertices = shapes->vertices.items;
    for (size_t i = 0; i < shapes->vertices.count; i++) {
        points[i] = seen_from(&lights->key, vertices[i].position);
    }
    lights->map = render_map_fit(SHADOW_SIDE, area, 0.05f, points, shapes->vertices.count);

    render_target target = {.width = SHADOW_SIDE, .rows = SHADOW_SIDE};
    target.z = render_array_reset(&lights->shadow, SHADOW_SIDE * SHADOW_SIDE, sizeof *target.z);
    if (target.z) render_raster(&target, shapes, points);
    return target.z != NULL;
}

static float tap_weight(int tap, float fraction) {
    return tap == 0 ? 1 - fraction : tap == SHADOW_TAPS - 1 ? fraction : 1;
}

/* The share of the key light that reaches a point. */
static float key_reach(const render_lights *lights, vec3 position, vec3 face) {
    /* Stepping off the surface keeps it from shading itself. */
    const render_map *map = &lights->map;
    vec3 point = seen_from(&lights->key, vec_add_scaled(position, face, 4 / map->density));
    float last = SHADOW_SIDE - SHADOW_TAPS, offset = SHADOW_TAPS / 2.0f - 0.5f;
    float x = clamp((point.x - map->left) * map->density - offset, 0, last);
    float y = clamp((point.y - map->top) * map->density - offset, 0, last);
    int left = (int)x, top = (int)y;
    const float *z = (const float *)lights->shadow.items + top * SHADOW_SIDE + left;
    float limit = point.z + 2 / map->density, lit = 0;
    for (int row = 0; row < SHADOW_TAPS; row++, z += SHADOW_SIDE) {
        float in_row = 0;
        for (int column = 0; column < SHADOW_TAPS; column++) {
            in_row += z[column] <= limit ? tap_weight(column, x - (float)left) : 0;
        }
        lit += in_row * tap_weight(row, y - (float)top);
    }
    return lit / ((SHADOW_TAPS - 1) * (SHADOW_TAPS - 1));
}

/* Rolls highlights off, where clipping would flatten white surfaces. */
static float soften(float value) {
    float over = clamp(value - 0.7f, 0, 1000);
    return clamp(value, 0, 0.7f) + over / (1 + over / 0.3f);
}

static vec3 lit_color(const render_lights *lights, vec3 color, vec3 normal, vec3 to_eye,
                      float reach) {
    float key = clamp(vec_dot(normal, lights->key.back), 0, 1) * reach;
    vec3 light = vec_mix(bounce_color, sky_color, normal.y * 0.5f + 0.5f);
    light = vec_add_scaled(light, key_color, key);
    light = vec_add_scaled(light, fill_color, clamp(vec_dot(normal, lights->fill), 0, 1));
    vec3 lit = vec_mul(color, light);

    float gloss = clamp(vec_dot(normal, vec_unit(vec_add(lights->key.back, to_eye))), 0, 1);
    for (int i = 0; i < 5; i++) gloss *= gloss;
    lit = vec_add_scaled(lit, key_color, 0.11f * gloss * key);

    float grazing = 1 - clamp(vec_dot(normal, to_eye), 0, 1);
    float rim = grazing * grazing * clamp(vec_dot(normal, lights->rim) + 0.2f, 0, 1);
    lit = vec_add_scaled(lit, vec_mul(rim_color, vec_mix(color, (vec3){1, 1, 1}, 0.5f)), rim);
    return (vec3){soften(lit.x), soften(lit.y), soften(lit.z)};
}

vec3 render_lights_shade(const render_lights *lights, const render_shapes *shapes,
                         const render_triangle *triangle, const float weights[3]) {
    const render_vertex *vertices = shapes->vertices.items;
    vec3 corners[3], position = {0, 0, 0}, normal = {0, 0, 0};
    for (int i = 0; i < 3; i++) {
        corners[i] = vertices[triangle->corners[i]].position;
        position = vec_add_scaled(position, corners[i], weights[i]);
        normal = vec_add_scaled(normal, vertices[triangle->corners[i]].normal, weights[i]);
    }

    /* Lighting whichever side is seen also copes with mirrored bones and reversed winding. */
    vec3 to_eye = vec_unit(vec_sub(lights->eye, position));
    vec3 face = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    face = vec_scale(vec_unit(face), vec_dot(face, to_eye) < 0 ? -1 : 1);
    normal = vec_unit(normal);
    float agreement = vec_dot(normal, face);
    normal = agreement > 0 ? normal : agreement < 0 ? vec_scale(normal, -1) : face;

    const render_paint *paint = (const render_paint *)shapes->paints.items + triangle->paint;
    float color[4], reach = paint->overlay ? 1 : key_reach(lights, position, face);
    render_shapes_color(shapes, triangle, weights, color);
    return lit_color(lights, (vec3){color[0], color[1], color[2]}, normal, to_eye, reach);
}
