/* The clips, times and weights of the game workload, for a peer that has no logic and for the
 * reference. They come from a world of their own, which is not timed. */
#ifndef BENCH_RECORDING_H
#define BENCH_RECORDING_H

#include "host.h"
#include "workload.h"

/* Two blend spaces in a fade. */
enum { MAX_GAITS = 4 };

typedef struct shot {
    uint32_t gait_count;
    layer gaits[MAX_GAITS]; /* Their weights add up to 1. */
    layer montage;          /* Its weight is 0 if none plays. */
    layer additive;
} shot;

typedef struct recording {
    struct host host;
    shot *stored;         /* A round's frames. */
    const shot *shots;    /* The present frame's, for each character. */
    uint32_t frame_count; /* Recorded so far. */
    uint64_t clips;
} recording;

recording *recording_create(const game *g, uint32_t count, bool far);
void recording_destroy(recording *r);

/* Records a round at a time, before its first frame, so that no timed frame finds the caches
 * disturbed. It cannot go back to an earlier round. */
void recording_seek(recording *r, uint32_t frame);

#endif
