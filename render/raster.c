#include "raster.h"

/* A corner's weight as a function of position: per_x * x + per_y * y + constant. */
typedef struct slope {
    double per_x, per_y, constant;
} slope;

static slope edge_slope(vec3 from, vec3 to) {
    return (slope){(double)from.y - to.y, (double)to.x - from.x,
                   (double)from.x * to.y - (double)to.x * from.y};
}

static double slope_at(slope s, double x, double y) {
    return s.per_x * x + (s.per_y * y + s.constant);
}

void render_weights(const render_triangle *triangle, const vec3 *points, int x, int y,
                    bool perspective, float weights[3]) {
    const uint32_t *corners = triangle->corners;
    double raw[3], sum = 0;
    for (int i = 0; i < 3; i++) {
        slope edge = edge_slope(points[corners[(i + 1) % 3]], points[corners[(i + 2) % 3]]);
        raw[i] = slope_at(edge, x + 0.5, y + 0.5) * (perspective ? points[corners[i]].z : 1);
        sum += raw[i];
    }
    for (int i = 0; i < 3; i++) weights[i] = sum != 0 ? (float)(raw[i] / sum) : 1.0f / 3;
}

/* Blended surfaces cover a share of each pixel's samples, which needs no sorting. */
static bool is_solid(const render_target *target, const render_shapes *shapes,
                     const render_triangle *triangle, const vec3 *points, int x, int y) {
    static const float order[RENDER_SAMPLES][RENDER_SAMPLES] = {{6, 1, 5}, {3, 0, 8}, {7, 4, 2}};
    const render_paint *paint = (const render_paint *)shapes->paints.items + triangle->paint;
    float weights[3], color[4];
    render_weights(triangle, points, x, y, target->triangles != NULL, weights);
    render_shapes_color(shapes, triangle, weights, color);
    if (paint->alpha_mode == SINEW_ALPHA_MASK) return color[3] >= paint->alpha_cutoff;
    float rank = order[y % RENDER_SAMPLES][x % RENDER_SAMPLES] + 0.5f;
    return color[3] * (RENDER_SAMPLES * RENDER_SAMPLES) > rank;
}

/* The samples of a row that are inside all three edges: from *first to just before *end. */
static void find_span(const slope edges[3], int y, int width, int *first, int *end) {
    double left = 0, right = width;
    for (int i = 0; i < 3; i++) {
        double at_zero = slope_at(edges[i], 0, y + 0.5);
        if (edges[i].per_x == 0) {
            if (at_zero < 0) right = 0;
            continue;
        }
        double crossing = -at_zero / edges[i].per_x;
        if (edges[i].per_x > 0 && crossing > left) left = crossing;
        if (edges[i].per_x < 0 && crossing < right) right = crossing;
    }
    *first = left < right ? (int)ceil(left - 0.5) : 0;
    *end = left < right ? (int)ceil(right - 0.5) : 0;
}

/* Turns the edges to face inwards. False for a triangle with no area or no place. */
static bool set_up(const vec3 corners[3], slope edges[3], slope *z) {
    for (int i = 0; i < 3; i++) edges[i] = edge_slope(corners[(i + 1) % 3], corners[(i + 2) % 3]);
    double area = slope_at(edges[0], corners[0].x, corners[0].y);
    if (!isfinite(area) || fabs(area) < 1e-7) return false;
    double sign = area < 0 ? -1 : 1;
    *z = (slope){0, 0, 0};
    for (int i = 0; i < 3; i++) {
        double share = corners[i].z / area;
        z->per_x += edges[i].per_x * share;
        z->per_y += edges[i].per_y * share;
        z->constant += edges[i].constant * share;
        edges[i] = (slope){edges[i].per_x * sign, edges[i].per_y * sign, edges[i].constant * sign};
    }
    return true;
}

static void draw_triangle(const render_target *target, const render_shapes *shapes, uint32_t index,
                          const vec3 *points) {
    const render_triangle *triangle = (const render_triangle *)shapes->triangles.items + index;
    vec3 corners[3];
    float high = INFINITY, low = -INFINITY;
    for (int i = 0; i < 3; i++) {
        corners[i] = points[triangle->corners[i]];
        if (corners[i].y < high) high = corners[i].y;
        if (corners[i].y > low) low = corners[i].y;
    }
    float band_top = (float)target->top, band_end = (float)(target->top + target->rows);
    int top = (int)clamp(high + 0.49f, band_top, band_end);
    int end = (int)clamp(low + 0.51f, band_top, band_end);
    slope edges[3], plane;
    if (top >= end || !set_up(corners, edges, &plane)) return;

    const render_paint *paint = (const render_paint *)shapes->paints.items + triangle->paint;
    if (paint->overlay && !target->triangles) return;
    if (paint->overlay) plane.constant += 4; /* Nearer than anything in the frame. */
    for (int y = top; y < end; y++) {
        int x, x_end;
        find_span(edges, y, target->width, &x, &x_end);
        for (; x < x_end; x++) {
            size_t at = (size_t)(y - target->top) * (size_t)target->width + (size_t)x;
            float z = (float)slope_at(plane, x + 0.5, y + 0.5);
            if (!(z > target->z[at])) continue;
            if (paint->alpha_mode && !is_solid(target, shapes, triangle, points, x, y)) continue;
            target->z[at] = z;
            if (target->triangles) target->triangles[at] = index;
        }
    }
}

void render_raster(const render_target *target, const render_shapes *shapes, const vec3 *points) {
    size_t size = (size_t)target->width * (size_t)target->rows;
    for (size_t i = 0; i < size; i++) target->z[i] = RENDER_NOTHING;
    for (uint32_t i = 0; i < shapes->triangles.count; i++) draw_triangle(target, shapes, i, points);
}
