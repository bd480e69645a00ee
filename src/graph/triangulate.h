/* Weights for a point among scattered samples. */
#ifndef SN_GRAPH_TRIANGULATE_H
#define SN_GRAPH_TRIANGULATE_H

#include "base/pile.h"

enum { SN_MOST_POINTS = 512 };

typedef struct sn_point {
    double x, y;
} sn_point;

/* With no triangles the points lie on a line, and the edges join neighbours. */
typedef struct sn_triangulation {
    const sn_point *points;
    uint16_t (*triangles)[3]; /* Anticlockwise. */
    uint16_t (*edges)[2];     /* Of the hull. */
    uint32_t triangle_count, edge_count;
} sn_triangulation;

/* Delaunay, where a tie goes to the diagonal that touches the earliest point. The points must be
 * distinct and lie in the unit square. False if memory runs out. */
bool sn_triangulate(sn_triangulation *t, const sn_point *points, uint32_t count, sn_pile *pile,
                    sn_pile *scratch);

typedef struct sn_corners {
    uint32_t points[3];
    double weights[3];
} sn_corners;

/* A point outside the hull moves to the nearest one on it. */
sn_corners sn_weigh_point(const sn_triangulation *t, sn_point point);

#endif
