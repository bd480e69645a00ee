/* The latest frame from each live source, as a character's state holds it. */
#ifndef SN_GRAPH_RUN_LIVE_H
#define SN_GRAPH_RUN_LIVE_H

#include "graph/run/instance.h"
#include "humanoid/humanoid.h"

typedef struct sn_live_curve {
    float value;
    uint32_t sent;
} sn_live_curve;

typedef struct sn_live {
    uint64_t frame, frames; /* The capture's number, and how many have come. */
    double age, interval;
    sn_body body;
    sn_live_curve curves[]; /* Per curve of the graph's mesh. */
} sn_live;

static inline uint32_t sn_live_size(const sinew_graph *graph) {
    return (uint32_t)(sizeof(sn_live) + sn_graph_mesh(graph)->curve_count * sizeof(sn_live_curve));
}

static inline sn_live *sn_live_at(const sn_instance *instance, uint32_t source) {
    return sn_part(instance->state,
                   instance->graph->layout.live + source * sn_live_size(instance->graph));
}

#endif
