/* How far an avatar's pose is from another. */
#ifndef BENCH_AVATAR_GAPS_H
#define BENCH_AVATAR_GAPS_H

#include "support.h"

/* The worst of each. Distances are at a bone's origin and 10 cm along its axes. */
typedef struct pose_gaps {
    double bones, springs, morphs; /* A bone below a spring's joint counts as a spring. */
} pose_gaps;

pose_gaps avatar_gaps(sinew_character character, const sinew_matrix *matrices,
                      const float *morph_weights);

#endif
