#ifndef SN_GRAPH_RUN_WALK_H
#define SN_GRAPH_RUN_WALK_H

#include "graph/run/update.h"

/* Updates the root and the cached poses that it reads, advances their players, and leaves the plan.
 */
void sn_walk(sinew_update *u);

#endif
