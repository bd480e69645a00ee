/* assimp fills a polygon by clipping ears. That takes the square of its corners, or the cube where
 * ears are few, and cannot be stopped. So the search is rehearsed here first, where it can be. */
#include "assimp.h"

#include <math.h>

/* Even the cube of this many is little beside the cost of reading them. */
#define FEW_CORNERS 16

typedef struct corner {
    float x, y;
    size_t next; /* Among those that are left. */
} corner;

static double turn(const corner *a, const corner *b, const corner *c) {
    return ((double)b->x - a->x) * ((double)c->y - a->y) -
           ((double)b->y - a->y) * ((double)c->x - a->x);
}

static const double *point_of(const fbx_polygons *mesh, double stored) {
    return mesh->points.items + 3 * (size_t)(stored < 0 ? -1 - stored : stored);
}

/* Drops the axis that the polygon faces most, so that it runs anticlockwise. */
static void flatten(const fbx_polygons *mesh, fbx_array polygon, corner *corners) {
    double normal[3] = {0, 0, 0};
    for (size_t i = 0; i < polygon.count; i++) {
        const double *a = point_of(mesh, polygon.items[i]),
                     *b = point_of(mesh, polygon.items[(i + 1) % polygon.count]);
        for (int k = 0; k < 3; k++)
            normal[k] += a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
    }
    int facing = 2;
    for (int k = 1; k >= 0; k--) {
        if (fabs(normal[k]) > fabs(normal[facing])) facing = k;
    }
    int x = (facing + (normal[facing] < 0 ? 2 : 1)) % 3, y = 3 - facing - x;
    for (size_t i = 0; i < polygon.count; i++) {
        const double *point = point_of(mesh, polygon.items[i]);
        corners[i] = (corner){(float)point[x], (float)point[y], (i + 1) % polygon.count};
    }
}

/* The first corner inside the triangle, or `count`. */
static size_t first_inside(const corner *corners, size_t count, const corner *a, const corner *b,
                           const corner *c) {
    for (size_t i = 0; i < count; i++) {
        const corner *p = &corners[i];
        if (turn(c, a, p) > 0 && turn(a, b, p) > 0 && turn(b, c, p) > 0) return i;
    }
    return count;
}

/* Counts the tests of corners that turn out to be no ear. */
static void rehearse(fbx_file *file, corner *corners, size_t count) {
    corner *before = &corners[count - 1];
    for (size_t left = count, misses = 0; left > 3 && misses < left && sio_ok(file->job);) {
        corner *tip = &corners[before->next], *after = &corners[tip->next];
        size_t inside =
            turn(before, tip, after) < 0 ? 0 : first_inside(corners, count, before, tip, after);
        if (inside == count) {
            before->next = tip->next;
            left--;
            misses = 0;
        } else {
            sio_charge(file->job, inside + 1, 1);
            before = tip;
            misses++;
        }
    }
}

bool sio_fbx_charge_polygon(fbx_file *file, const fbx_polygons *mesh, fbx_array polygon) {
    if (polygon.count <= FEW_CORNERS) return true;
    /* Each ear is tested against every corner. */
    if (!sio_charge(file->job, polygon.count, polygon.count)) return false;
    corner *corners = sio_allocate(file->job, polygon.count, sizeof *corners);
    if (!corners) return false;
    flatten(mesh, polygon, corners);
    rehearse(file, corners, polygon.count);
    sio_free(file->job, corners);
    return sio_ok(file->job);
}
