/* Whether a state that came from outside is one that updates can run on. */
#ifndef SN_GRAPH_RUN_AUDIT_H
#define SN_GRAPH_RUN_AUDIT_H

#include "graph/run/instance.h"

/* The clips from outside the graph, which the state must number in the order of its mentions. */
typedef struct sn_guest_list {
    uint32_t count;
    sn_take (*take)(uint32_t index, const void *context);
    const void *context;
} sn_guest_list;

/* NULL if it is sound, and otherwise the part that is not, such as "its montages". */
const char *sn_audit_state(const sinew_graph *graph, sn_state *state, const sn_guest_list *guests);

#endif
