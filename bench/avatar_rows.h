/* The rows for an avatar with a motion, which take the place of the others. */
#ifndef BENCH_AVATAR_ROWS_H
#define BENCH_AVATAR_ROWS_H

#include "report.h"
#include "support.h"

typedef struct avatar_bench {
    const sinew_model *model; /* Its last clip is the motion. */
    sinew_isa isa;
    uint32_t rounds;
    report report; /* With a peer, three-vrm is open. */
} avatar_bench;

typedef struct avatar_row {
    const char *name;
    /* False, after a note, if an output was wrong or a steady frame allocated. */
    bool (*measure)(avatar_bench *b, const char *name);
} avatar_row;

/* Ends with a NULL name. */
extern const avatar_row avatar_rows[];

#endif
