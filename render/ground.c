#include "ground.h"

#include <string.h>

enum { SIDE = 384, AREA = SIDE * SIDE };
enum { SHADE, HEIGHTS, LAYER, SPARE, LAYER_COUNT };

#define POOL_RADIUS 2.6f

static const vec3 backdrop_color = {0.021f, 0.026f, 0.040f};
static const vec3 floor_color = {0.115f, 0.135f, 0.185f};

static float *layer_of(const render_floor *floor, int layer) {
    return (float *)floor->layers.items + layer * AREA;
}

/* Averages down the columns, and writes the result transposed: twice makes a box blur. */
static void blur_columns(const float *in, float *out, int radius) {
    float sums[SIDE] = {0}, share = 1 / (float)(2 * radius + 1);
    for (int y = -radius; y < SIDE; y++) {
        for (int x = 0; y + radius < SIDE && x < SIDE; x++) sums[x] += in[(y + radius) * SIDE + x];
        for (int x = 0; y >= 0 && x < SIDE; x++) out[x * SIDE + y] = sums[x] * share;
        for (int x = 0; y >= radius && x < SIDE; x++) sums[x] -= in[(y - radius) * SIDE + x];
    }
}

/* Adds the shadow of what is within `spread` of `height` above the ground, fading with distance. */
static void add_shade(const render_floor *floor, float height, float spread, float blur,
                      float strength) {
    const float *heights = layer_of(floor, HEIGHTS);
    float *layer = layer_of(floor, LAYER), *shade = layer_of(floor, SHADE);
    for (int i = 0; i < AREA; i++) {
        float own = clamp(-heights[i], 0, 1e9f);
        layer[i] = clamp(1 - fabsf(own - height) / spread, 0, 1);
    }
    int radius = (int)clamp(blur * floor->map.density + 0.5f, 1, SIDE / 8.0f);
    for (int pass = 0; pass < 2; pass++) {
        blur_columns(layer, layer_of(floor, SPARE), radius);
        blur_columns(layer_of(floor, SPARE), layer, radius);
    }
    for (int i = 0; i < AREA; i++) shade[i] += strength * layer[i];
}

/* Where a point's shadow falls, with its height negated so that the lowest wins. */
static vec3 cast(const render_floor *floor, vec3 point, vec3 to_light) {
    float height = point.y - floor->ground.height;
    vec3 foot = vec_add_scaled(point, to_light, -clamp(height, 0, 1e9f) / to_light.y);
    return (vec3){foot.x, foot.z, -height};
}

static void draw_shadows(render_floor *floor, const render_view *view, vec3 to_key,
                         const render_shapes *shapes, vec3 *points) {
    const vec3 to_sky = {0, 1, 0};
    const render_vertex *vertices = shapes->vertices.items;
    size_t count = shapes->vertices.count;
    sinew_box area = render_empty_box();
    for (int corner = 0; corner < 8; corner++) {
        render_box_add(&area, cast(floor, render_box_corner(&view->frame, corner), to_key));
    }
    for (size_t i = 0; i < count; i++) {
        render_box_add(&area, cast(floor, vertices[i].position, to_key));
        render_box_add(&area, cast(floor, vertices[i].position, to_sky));
    }

    float tall = fmaxf(view->frame.max.y - floor->ground.height, 0.1f);
    render_target target = {.width = SIDE, .rows = SIDE, .z = layer_of(floor, HEIGHTS)};
    memset(layer_of(floor, SHADE), 0, AREA * sizeof(float));
    for (int from_sky = 0; from_sky < 2; from_sky++) {
        for (size_t i = 0; i < count; i++) {
            points[i] = cast(floor, vertices[i].position, from_sky ? to_sky : to_key);
        }
        floor->map = render_map_fit(SIDE, area, 0.15f * tall, points, count);
        render_raster(&target, shapes, points);
        if (from_sky) {
            add_shade(floor, 0, 0.25f * tall, 0.03f * tall, 0.5f);
        } else { /* Crisp at the feet and soft at the head, as under a large lamp. */
            add_shade(floor, 0, tall, 0.004f * tall, 0.62f);
            add_shade(floor, tall, tall, 0.022f * tall, 0.45f);
        }
    }
}

/* 1, 2 or 5 times a power of ten. */
static float round_length(float about) {
    float power = powf(10, floorf(log10f(about)));
    return power * (about >= 5 * power ? 5 : about >= 2 * power ? 2.0f : 1);
}

bool render_floor_prepare(render_floor *floor, const render_ground *ground, const render_view *view,
                          const render_lights *lights, const render_shapes *shapes, vec3 *points) {
    float cell = ground->cell > 0 ? ground->cell : round_length(view->radius * 0.5f);
    floor->ground = (render_ground){
        .style = ground->style,
        .height = (ground->height - view->centre.y) / view->radius,
        .cell = cell / view->radius,
        .travel_x = fmodf(ground->travel_x + view->centre.x, 2 * cell) / view->radius,
        .travel_z = fmodf(ground->travel_z + view->centre.z, 2 * cell) / view->radius};
    if (ground->relief || !(view->eye.y > floor->ground.height))
        floor->ground.style = RENDER_GROUND_NONE;
    if (floor->ground.style == RENDER_GROUND_NONE) return true;
    if (!render_array_reset(&floor->layers, LAYER_COUNT * AREA, sizeof(float))) return false;
    draw_shadows(floor, view, lights->key.back, shapes, points);
    return true;
}

static float shade_at(const render_floor *floor, vec3 point) {
    float x = (point.x - floor->map.left) * floor->map.density - 0.5f;
    float y = (point.z - floor->map.top) * floor->map.density - 0.5f;
    if (!(x >= 0 && y >= 0 && x < SIDE - 1 && y < SIDE - 1)) return 0;
    const float *shade = layer_of(floor, SHADE) + (int)y * SIDE + (int)x;
    x -= floorf(x);
    y -= floorf(y);
    float sum = (shade[0] * (1 - x) + shade[1] * x) * (1 - y) +
                (shade[SIDE] * (1 - x) + shade[SIDE + 1] * x) * y;
    return clamp(sum, 0, 0.88f);
}

/* How much of a stretch is covered by stripes that start at each whole number. */
static float stripes(float middle, float stretch, float stripe_width) {
    float half = fmaxf(stretch, 1e-3f) / 2, from = middle - half, to = middle + half;
    float covered = (floorf(to) - floorf(from)) * stripe_width +
                    fminf(to - floorf(to), stripe_width) - fminf(from - floorf(from), stripe_width);
    return covered / (2 * half);
}

/* The pattern's brightness, averaged over a pixel's footprint so that it never flickers. */
static float pattern_at(const render_ground *ground, vec3 point, vec3 footprint) {
    float x = (point.x + ground->travel_x) / ground->cell, wide = footprint.x / ground->cell;
    float z = (point.z + ground->travel_z) / ground->cell, deep = footprint.z / ground->cell;
    if (ground->style == RENDER_GROUND_CHECKER) {
        float across = 2 * stripes(x / 2, wide / 2, 0.5f) - 1;
        float along = 2 * stripes(z / 2, deep / 2, 0.5f) - 1;
        return 1 + 0.13f * across * along;
    }
    const float line = 0.025f;
    float between =
        (1 - stripes(x + line / 2, wide, line)) * (1 - stripes(z + line / 2, deep, line));
    return 1.6f - 0.65f * between;
}

/* Not finite above the horizon. */
static vec3 floor_point(const render_floor *floor, const render_view *view, float x, float y) {
    vec3 ray = render_ray(view, x, y);
    float reach = ray.y < 0 ? (floor->ground.height - view->eye.y) / ray.y : NAN;
    return vec_add_scaled(view->eye, ray, reach);
}

vec3 render_floor_color(const render_floor *floor, const render_view *view, uint32_t x,
                        uint32_t y) {
    if (floor->ground.style == RENDER_GROUND_NONE) return backdrop_color;
    vec3 point = floor_point(floor, view, (float)x + 0.5f, (float)y + 0.5f);
    float distance = sqrtf(point.x * point.x + point.z * point.z);
    if (!(distance < POOL_RADIUS)) return backdrop_color;

    float brightness = 1 - shade_at(floor, point);
    if (floor->ground.style != RENDER_GROUND_PLAIN) {
        vec3 beside = vec_sub(floor_point(floor, view, (float)x + 1.5f, (float)y + 0.5f), point);
        vec3 below = vec_sub(floor_point(floor, view, (float)x + 0.5f, (float)y + 1.5f), point);
        vec3 footprint = {fabsf(beside.x) + fabsf(below.x), 0, fabsf(beside.z) + fabsf(below.z)};
        brightness *= pattern_at(&floor->ground, point, footprint);
    }
    float pool = smooth_step(POOL_RADIUS, 0.3f, distance);
    return vec_mix(backdrop_color, vec_scale(floor_color, brightness), pool * pool);
}
