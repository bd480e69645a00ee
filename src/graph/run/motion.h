#ifndef SN_GRAPH_RUN_MOTION_H
#define SN_GRAPH_RUN_MOTION_H

#include "graph/run/update.h"

/* Adds this update's root motion to what the host has yet to take. */
void sn_collect_motion(sinew_update *u);

/* Whether a montage with root motion is playing. */
bool sn_montage_moves(const sn_instance *instance);

#endif
