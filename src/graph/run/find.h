/* Finding a node's state among the activations. */
#ifndef SN_GRAPH_RUN_FIND_H
#define SN_GRAPH_RUN_FIND_H

#include "graph/run/update.h"

/* The frame of the running node if that holds `node` too, or else the newest that does; or NULL. */
uint8_t *sn_frame_of(const sinew_update *u, const sinew_node *node);

typedef void (*sn_visit_fn)(const sinew_update *u, const sinew_node *node, uint8_t *frame,
                            void *context);

/* Visits a node and all under it, going into the current state of each machine. */
void sn_visit(const sinew_update *u, const sinew_node *node, uint8_t *frame, sn_visit_fn visit,
              void *context);

/* The same for the root and each cached pose. */
void sn_visit_all(const sinew_update *u, sn_visit_fn visit, void *context);

#endif
