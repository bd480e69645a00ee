/* What foot placement may do to the reference's pose, and what it must. */
#ifndef BENCH_FOOTING_H
#define BENCH_FOOTING_H

#include "reference.h"
#include "workload.h"

/* How far soles are from the ground. */
typedef struct footing {
    double placed, unplaced; /* Sums: in the output, and in the reference's pose. */
    double deepest;          /* Of any sole under the ground. */
    uint32_t feet;
} footing;

/* Gives a foot_placement node the legs, with the soles that are measured here. */
void footing_describe_legs(const subject *s, sinew_item *node);

/* Adds a character's feet that the clips have on or under their floor. */
void footing_add(footing *f, const workload *w, uint32_t item, const reference_matrix *expected,
                 const reference_matrix *actual);

bool footing_is_right(const footing *f, double size);

/* Gives `expected` the pelvis's height and the legs' turns that `actual` has, and nothing else. */
void footing_adopt(const subject *s, const reference_matrix *actual, reference_matrix *expected);

#endif
