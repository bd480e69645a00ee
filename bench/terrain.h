/* Rolling ground: a wave along X plus a wave along Z, each made of parabolas. */
#ifndef BENCH_TERRAIN_H
#define BENCH_TERRAIN_H

#include "support.h"

typedef struct terrain {
    float amplitude, frequency; /* Of each wave. */
} terrain;

/* With slopes of up to 20 degrees, and hills a few strides apart for a model of this size. */
terrain terrain_for(double size);

float terrain_height(const terrain *t, float x, float z);

/* A sinew_ground_fn for upright characters. `user` is the terrain. */
void terrain_answer(sinew_ground_query *queries, uint32_t count, void *user);

#endif
