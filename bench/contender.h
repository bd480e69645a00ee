/* A library under test. A job is its own copy of a workload, set up the way its users would. */
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include "reference.h"
#include "workload.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Of a game's frame. TASKS is within STEP, and WHOLE is what its row times. */
typedef enum part { WHOLE, INPUTS, STEP, TASKS, RESULTS, SAVING, RESTORING, PART_COUNT } part;

typedef struct contender {
    const char *name; /* Starts its JSON keys. */

    /* What it claims to compute, and so what its output is held against. */
    bool linear_keys_only;
    rotation_rule between_keys, between_layers;
    bool one_blend; /* A masked layer joins the sum below it, rather than blend with its result. */
    double sampling_tolerance; /* As a share of the model's size. */
    double reach_tolerance;    /* Likewise, for the joints of a solved limb. */

    uint32_t item_limit; /* It does no more of a workload's items than this. 0: all. */

    /* Variants count from 0: ways to do the same work, of which the fastest is reported. NULL if
     * there is no such variant. */
    void *(*start)(const workload *w, uint32_t variant);
    void (*finish)(void *job);

    /* Takes the layers' times from the workload. Not timed. */
    void (*seek)(void *job);
    void (*run)(void *job, uint32_t first_item, uint32_t count);
    /* What the item's output holds now, in sinew's types and in mesh order. */
    void (*read)(void *job, uint32_t item, void *out);

    /* Optional. The nanoseconds that the last run took, if it ran in another process. */
    double (*elapsed)(void *job);
    /* Optional, for a game: the nanoseconds of the last run's parts, and a check of all that it
     * gave besides poses. */
    void (*split)(void *job, double parts[PART_COUNT]);
    bool (*results_are_right)(void *job);
    /* Optional, together. */
    uint64_t (*clip_bytes)(void *job);
    tally (*allocated)(void);
} contender;

extern const contender sinew_contender;

/* The library to compare with, of which a build has one. NULL, after a note of why, if it cannot be
 * used. */
const contender *peer_open(const subject *s);
void peer_close(void);

#ifdef __cplusplus
}
#endif
#endif
