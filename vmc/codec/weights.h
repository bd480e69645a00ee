/* The staged weights of expressions, in a table that cannot grow. */
#ifndef SVMC_WEIGHTS_H
#define SVMC_WEIGHTS_H

#include <sinew/humanoid.h>

typedef struct svmc_weight {
    sinew_captured_expression own;
    sinew_id id;
    double time;
    bool preset;
} svmc_weight;

/* Zero is an empty one. */
typedef struct svmc_weights {
    svmc_weight entries[SINEW_MAX_CAPTURED_EXPRESSIONS];
    uint8_t order[SINEW_MAX_CAPTURED_EXPRESSIONS]; /* The latest staged is last. */
    uint32_t count, custom_count;
} svmc_weights;

/* False if the name is refused. */
bool svmc_stage_weight(svmc_weights *weights, const char *name, float weight, double time);

void svmc_apply_weights(const svmc_weights *weights, sinew_capture *capture);

#endif
