#include "graph/triangulate.h"

#include "base/maths.h"
#include "base/sort.h"

#include <string.h>

/* Areas this small are rounding, as between samples that were meant to be on a line or a circle. */
#define FLAT 1e-7

typedef struct mesher {
    sn_triangulation *t;
    uint16_t *owners; /* For each directed edge, its triangle plus 1. */
    uint32_t count;
} mesher;

static double turn(sn_point a, sn_point b, sn_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static void set_triangle(const mesher *m, uint32_t index, uint16_t a, uint16_t b, uint16_t c) {
    memcpy(m->t->triangles[index], (uint16_t[]){a, b, c}, sizeof *m->t->triangles);
    m->owners[a * m->count + b] = m->owners[b * m->count + c] = m->owners[c * m->count + a] =
        (uint16_t)(index + 1);
}

static void add_edge(sn_triangulation *t, uint16_t from, uint16_t to) {
    t->edges[t->edge_count][0] = from;
    t->edges[t->edge_count++][1] = to;
}

static void remove_edge(sn_triangulation *t, uint32_t index) {
    memmove(t->edges[index], t->edges[--t->edge_count], sizeof *t->edges);
}

/* Joins a point, which is beyond all the earlier ones, to each hull edge that faces it. */
static void add_point(const mesher *m, uint16_t point, uint16_t previous) {
    sn_triangulation *t = m->t;
    uint32_t first = t->triangle_count;
    for (uint32_t i = t->edge_count; i-- > 0;) {
        uint16_t a = t->edges[i][0], b = t->edges[i][1];
        if (turn(t->points[a], t->points[b], t->points[point]) >= -FLAT ||
            t->triangle_count == 2 * m->count)
            continue;
        set_triangle(m, t->triangle_count++, point, b, a);
        remove_edge(t, i);
    }
    for (uint32_t i = first; i < t->triangle_count; i++) {
        uint16_t b = t->triangles[i][1], a = t->triangles[i][2];
        if (!m->owners[b * m->count + point]) add_edge(t, point, b);
        if (!m->owners[point * m->count + a]) add_edge(t, a, point);
    }
    if (first < t->triangle_count) return;
    add_edge(t, previous, point);
    add_edge(t, point, previous);
}

/* Positive if d is inside the circle through the anticlockwise a, b and c. */
static double in_circle(sn_point a, sn_point b, sn_point c, sn_point d) {
    const sn_point corners[] = {a, b, c, a, b};
    double sum = 0, size = 0;
    for (int i = 0; i < 3; i++) {
        double x = corners[i].x - d.x, y = corners[i].y - d.y;
        double term = (x * x + y * y) * turn(d, corners[i + 1], corners[i + 2]);
        sum += term;
        size += fabs(term);
    }
    return fabs(sum) <= 1e-6 * size ? 0 : sum;
}

static bool flip(const mesher *m, uint32_t index, uint32_t side) {
    const sn_triangulation *t = m->t;
    const uint16_t *own = t->triangles[index];
    uint16_t a = own[side], b = own[(side + 1) % 3], c = own[(side + 2) % 3];
    uint32_t other = m->owners[b * m->count + a];
    if (!other--) return false;
    uint16_t d = (uint16_t)(t->triangles[other][0] + t->triangles[other][1] +
                            t->triangles[other][2] - a - b);
    const sn_point *p = t->points;
    double inside = in_circle(p[a], p[b], p[c], p[d]);
    if (inside < 0 || (inside == 0 && sn_min_u32(a, b) < sn_min_u32(c, d))) return false;
    if (turn(p[c], p[a], p[d]) <= FLAT || turn(p[d], p[b], p[c]) <= FLAT) return false;
    m->owners[a * m->count + b] = m->owners[b * m->count + a] = 0;
    set_triangle(m, index, c, a, d);
    set_triangle(m, other, d, b, c);
    return true;
}

/* Along a slanted direction, so that a column whose x differs by rounding keeps its order. */
static sn_ranked *sweep_order(const sn_point *points, uint32_t count, sn_pile *scratch) {
    sn_ranked *order = SN_PILE_NEW(scratch, sn_ranked, count);
    for (uint32_t i = 0; order && i < count; i++)
        order[i] = (sn_ranked){sn_key_from_double(points[i].x + points[i].y * 0.0137), i};
    if (order) sn_sort(order, count);
    return order;
}

bool sn_triangulate(sn_triangulation *t, const sn_point *points, uint32_t count, sn_pile *pile,
                    sn_pile *scratch) {
    *t = (sn_triangulation){.points = points,
                            .triangles = sn_pile_allocate(pile, 2 * count, sizeof *t->triangles),
                            .edges = sn_pile_allocate(pile, 6 * count, sizeof *t->edges)};
    mesher m = {t, SN_PILE_NEW(scratch, uint16_t, count * count), count};
    const sn_ranked *order = sweep_order(points, count, scratch);
    if (!t->triangles || !t->edges || !m.owners || !order) return false;
    for (uint32_t i = 1; i < count; i++)
        add_point(&m, (uint16_t)order[i].index, (uint16_t)order[i - 1].index);
    for (uint32_t i = t->triangle_count ? 0 : t->edge_count; i-- > 0;) {
        if (t->edges[i][0] > t->edges[i][1]) remove_edge(t, i);
    }
    bool flipped = true;
    for (uint32_t round = 0; flipped && round < 4 * count; round++) {
        flipped = false;
        for (uint32_t i = 0; i < 3 * t->triangle_count; i++) flipped |= flip(&m, i / 3, i % 3);
    }
    return true;
}

sn_corners sn_weigh_point(const sn_triangulation *t, sn_point point) {
    const sn_point *p = t->points;
    for (uint32_t i = 0; i < t->triangle_count; i++) {
        const uint16_t *at = t->triangles[i];
        double a = turn(point, p[at[1]], p[at[2]]), b = turn(point, p[at[2]], p[at[0]]),
               c = turn(point, p[at[0]], p[at[1]]);
        if (a < -1e-12 || b < -1e-12 || c < -1e-12) continue;
        double scale = 1 / (a + b + c);
        return (sn_corners){{at[0], at[1], at[2]}, {a * scale, b * scale, c * scale}};
    }
    sn_corners nearest = {{0}, {1}};
    double least = INFINITY;
    for (uint32_t i = 0; i < t->edge_count; i++) {
        sn_point from = p[t->edges[i][0]], to = p[t->edges[i][1]];
        double dx = to.x - from.x, dy = to.y - from.y, x = point.x - from.x, y = point.y - from.y;
        double along = sn_clamp((x * dx + y * dy) / (dx * dx + dy * dy), 0, 1);
        x -= along * dx;
        y -= along * dy;
        if (x * x + y * y >= least) continue;
        least = x * x + y * y;
        nearest = (sn_corners){{t->edges[i][0], t->edges[i][1]}, {1 - along, along}};
    }
    return nearest;
}
