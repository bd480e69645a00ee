/* Memory that evaluations change. It lies apart from the state, because updates never depend on it.
 */
#ifndef SN_GRAPH_RUN_HISTORY_H
#define SN_GRAPH_RUN_HISTORY_H

#include "graph/run/update.h"

/* The running node's, cleared if need be; NULL if newer activations have taken all there are. */
void *sn_claim_history(const sinew_update *u, const sinew_node *node);

/* Copies what still fits. */
void sn_migrate_history(const sn_instance *to, const sn_instance *from);

#endif
