/* Whole states: copying, hashing and comparing them. */
#ifndef SN_GRAPH_RUN_COPY_H
#define SN_GRAPH_RUN_COPY_H

#include "base/text.h"
#include "graph/run/instance.h"

/* Both must be whole states of the graph. It skips what is unused, and so zero, in both. */
void sn_copy_state(const sinew_graph *graph, sn_state *to, const sn_state *from);

uint64_t sn_hash_state(const sinew_graph *graph, const sn_state *state);

/* Calls `visit` for each place in the state that holds the number of a guest. */
typedef void (*sn_guest_fn)(uint16_t *number, void *context);
void sn_each_guest(const sinew_graph *graph, sn_state *state, sn_guest_fn visit, void *context);

/* Two instances of one graph. */
void sn_diff_states(const sn_instance *a, const sn_instance *b, sn_text *text);

#endif
