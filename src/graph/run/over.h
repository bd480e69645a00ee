/* Putting a second pose over a node's base: layers, additives and the like. */
#ifndef SN_GRAPH_RUN_OVER_H
#define SN_GRAPH_RUN_OVER_H

#include "graph/run/update.h"

/* What the second pose changes in the flow. */
typedef struct sn_shares {
    float weight, relative, motion;
} sn_shares;

/* The two halves of sinew_update_over. The first is false if the operation has no weight. */
bool sn_begin_over(sinew_update *u, sinew_op *op, sn_shares *outer);
void sn_end_over(sinew_update *u, const sinew_op *op, const sn_shares *outer);

/* The definition of a layer or an additive starts with this. */
typedef struct sn_over {
    const sinew_node *base, *top;
    sinew_op op; /* Without its weight. */
    sinew_alpha weight;
    float cover; /* Of the motion bone. */
    bool reset;
} sn_over;

void sn_over_build(sinew_build *b, sn_over *over);
void sn_over_update(sinew_update *u, const void *definition, void *state);

#endif
