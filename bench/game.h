/* The game workload's assets: seven clips, and the graph that plays them. */
#ifndef BENCH_GAME_H
#define BENCH_GAME_H

#include "subject.h"
#include "terrain.h"

/* The first five are in the machine's two blend spaces. */
typedef enum game_clip {
    WALK,
    JOG,
    RUN,
    BUSY_SLOW,
    BUSY_FAST,
    MONTAGE,
    ADDITIVE,
    GAME_CLIPS
} game_clip;

#define ADDITIVE_WEIGHT 0.3f

typedef struct game {
    sinew_graph *graph;
    uint64_t bytes; /* Of the graph, with its clips. */

    /* What the graph should show of each clip: its travel taken out, or its first pose subtracted.
     * The benchmark works these out itself, for the peer and the reference. */
    source_clip shown[GAME_CLIPS];
    bool *masked; /* For each bone, whether the montage plays on it. */

    bool places_feet;
    terrain ground; /* If so. */
} game;

extern const char *const game_clip_names[GAME_CLIPS];

game *game_create(const subject *s, bool places_feet);
void game_destroy(game *g);

#endif
