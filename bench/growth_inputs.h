/* Files of any size, made in memory. */
#ifndef BENCH_GROWTH_INPUTS_H
#define BENCH_GROWTH_INPUTS_H

#include <sinew/io.h>

typedef struct growth_shape {
    uint32_t joints, seconds, clips, states;
    bool bvh; /* Otherwise a GLB. */
} growth_shape;

typedef struct growth_file {
    void *bytes; /* For sinew_free. */
    size_t size;
} growth_file;

/* Every joint turns, at 30 keys a second, and the root walks on. The clips are "c0", "c1"... */
growth_file write_growth_model(const growth_shape *shape);

/* A machine whose states "c0", "c1"... each play an entry of their own, and have three ways out. */
growth_file write_growth_graph(const growth_shape *shape);

typedef struct growth_name {
    char text[16];
} growth_name;

growth_name growth_name_of(char letter, uint32_t number);

#endif
