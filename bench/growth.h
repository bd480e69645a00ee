/* How time grows with ten times the joints, the length, the clips or the states. */
#ifndef BENCH_GROWTH_H
#define BENCH_GROWTH_H

#include "growth_inputs.h"
#include "report.h"

typedef struct growth_row {
    const char *name;
    growth_shape usual, large;
} growth_row;

/* It ends with a NULL name. */
extern const growth_row growth_rows[];

/* False if an output was wrong. */
bool measure_growth(const growth_row *row, uint32_t rounds, report *r);

#endif
