/* The benchmark's rows: what each runs and what it reports. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "race.h"
#include "report.h"

typedef struct bench {
    const subject *subject;
    const contender *ours;
    const contender *peer; /* Or NULL. */
    sinew_isa isa;
    uint32_t rounds;
    report report;
} bench;

typedef struct row row;
struct row {
    const char *name;
    /* False, after a note, if an output was wrong or a steady frame allocated. */
    bool (*measure)(bench *b, const row *r);
    workload_desc desc;
};

/* Runs a race and checks it, as a row's `measure` must. */
bool run_and_check(race *r, const bench *b, clock_fn now, const char *name);

/* True, after a note, if the model lacks what the row needs. */
bool is_skipped(const bench *b, const row *r);

/* Ends with a NULL name. */
extern const row rows[];

/* Not among those, as it takes a gigabyte for each count of threads. */
extern const row scaling_row;

#endif
