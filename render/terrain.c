/* Uneven ground as a slab of tiles, which takes its light and shadows as the figures do. */
#include "shapes.h"

enum { TILES_PER_CELL = 3, MAX_TILES = 100000 };

static const vec3 top_color = {0.20f, 0.235f, 0.32f};
static const vec3 wall_color = {0.13f, 0.15f, 0.21f};

static bool add_quad(render_shapes *shapes, const vec3 corners[4], vec3 color) {
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    render_vertex *vertices = render_shapes_add(shapes, 4, indices, 6);
    for (int i = 0; vertices && i < 4; i++) {
        vertices[i] = (render_vertex){corners[i], .color = {color.x, color.y, color.z, 1}};
    }
    return vertices != NULL;
}

/* The point of the scene at x and z, with the height found a hair away in the given direction. */
static vec3 point_at(const render_ground *ground, double x, double z, double off_x, double off_z) {
    double height = ground->relief(x + off_x, z + off_z, ground->user);
    return (vec3){(float)(x - ground->travel_x), (float)(height + ground->height),
                  (float)(z - ground->travel_z)};
}

static bool add_tile(render_shapes *shapes, const render_ground *ground, const double xs[2],
                     const double zs[2], const bool rim[4], float brightness) {
    static const int at_x[4] = {0, 1, 1, 0}, at_z[4] = {0, 0, 1, 1};
    const double hair = 1e-4 * ground->cell;
    vec3 top[4], beyond[4];
    for (int i = 0; i < 4; i++) {
        double out_x = at_x[i] ? hair : -hair, out_z = at_z[i] ? hair : -hair;
        top[i] = point_at(ground, xs[at_x[i]], zs[at_z[i]], -out_x, -out_z);
        beyond[i] = point_at(ground, xs[at_x[i]], zs[at_z[i]], -out_x, out_z);
    }
    for (int i = 0; i < 4; i++) {
        int next = (i + 1) % 4;
        vec3 wall[4] = {top[i], top[next], beyond[next], beyond[i]};
        bool riser = i % 2 == 0 && top[i].y - beyond[i].y > 10 * hair;
        if (rim[i]) {
            wall[2].y = top[next].y - ground->cell;
            wall[3].y = top[i].y - ground->cell;
        }
        if ((rim[i] || riser) && !add_quad(shapes, wall, wall_color)) return false;
    }
    /* Neighbours must share their corners exactly, or the backdrop shows between them. */
    for (int i = 0; i < 4; i++) {
        if (fabsf(top[i].y - beyond[i].y) > 10 * hair) continue;
        top[i] = point_at(ground, xs[at_x[i]], zs[at_z[i]], 0, 0);
    }
    return add_quad(shapes, top, vec_scale(top_color, brightness));
}

bool render_shapes_add_terrain(render_shapes *shapes, const render_ground *ground,
                               sinew_box frame) {
    double margin = 2.0 * ground->cell, tile = (double)ground->cell / TILES_PER_CELL;
    double left = frame.min.x + ground->travel_x - margin;
    double right = frame.max.x + ground->travel_x + margin;
    double back = frame.min.z + ground->travel_z - margin;
    double front = frame.max.z + ground->travel_z + margin;
    if (!(tile > 0 && left < right && back < front && isfinite(right - left + front - back))) {
        return true;
    }
    while ((right - left + tile) * (front - back + tile) > MAX_TILES * tile * tile) tile *= 2;

    double first_x = floor(left / tile), first_z = floor(back / tile);
    int columns = (int)(ceil(right / tile) - first_x), rows = (int)(ceil(front / tile) - first_z);
    if (!render_shapes_add_paint(shapes, (render_paint){0})) return false;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            double x = first_x + column, z = first_z + row;
            double xs[2] = {fmax(x * tile, left), fmin((x + 1) * tile, right)};
            double zs[2] = {fmax(z * tile, back), fmin((z + 1) * tile, front)};
            bool rim[4] = {row == 0, column == columns - 1, row == rows - 1, column == 0};
            bool odd = fmod(floor(x / TILES_PER_CELL) + floor(z / TILES_PER_CELL), 2) != 0;
            if (!add_tile(shapes, ground, xs, zs, rim, odd ? 0.87f : 1.13f)) return false;
        }
    }
    return true;
}
