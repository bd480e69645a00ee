/* Holds a job's output against the reference. */
#ifndef BENCH_VERIFY_H
#define BENCH_VERIFY_H

#include "contender.h"
#include "footing.h"

typedef struct yardstick {
    const source_clip *clips; /* The set's three. */
    rotation_rule between_keys, between_layers;
    double probe; /* How far along a bone's axes to look. */
    bool one_blend;
} yardstick;

uint32_t items_done_by(const contender *who, const workload *w);

/* The largest distance in model space after a run of the whole frame. Infinite if an output is not
 * a number, or a rotation not of unit length. */
double worst_error(const contender *who, void *job, const workload *w, yardstick against);

/* Of a game that places feet, after a run. */
footing footing_of(const contender *who, void *job, const workload *w);

/* Whether it is within what the contender claims. If not, says so, naming the row. */
bool output_is_right(const contender *who, void *job, const workload *w, const char *row);

#endif
