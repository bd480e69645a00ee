/* Times jobs in turns, so that whatever else the machine does slows them alike. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "contender.h"
#include "platform.h"

/* Enough for each power of two of threads. */
enum { MAX_RUNNERS = 9 };

typedef struct runner {
    const contender *who;
    const workload *w;
    void *job;
    double *times;        /* Nanoseconds per item, for each round. */
    double *parts;        /* Likewise for a game: all the rounds of one part, then of the next. */
    uint64_t allocations; /* In all its timed frames. */
    uint64_t bytes;       /* What sinew held for the job, once the race is finished. */
} runner;

typedef struct race {
    uint32_t rounds, runner_count;
    runner runners[MAX_RUNNERS];
} race;

/* Adds each variant that the contender has for the workload, if any. */
void race_enter(race *r, const contender *who, const workload *w);

/* Runs every round, then checks the last frame's outputs. False, with a note that names the row,
 * if any is wrong. */
bool race_run(race *r, clock_fn now, const char *row);
void race_finish(race *r);

/* The same runner with only a part of each frame as its times. */
runner race_part(const race *r, const runner *of, part which);

double race_median(const race *r, const runner *of);
double race_best(const race *r, const runner *of);
/* The median of each round's `slow` time over its `fast` time. */
double race_ratio(const race *r, const runner *slow, const runner *fast);

#endif
