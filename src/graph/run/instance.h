/* One character as the graph layer sees it. The world owns the memory. */
#ifndef SN_GRAPH_RUN_INSTANCE_H
#define SN_GRAPH_RUN_INSTANCE_H

#include "graph/run/state.h"

#include <sinew/inspect.h>

/* An event as an update records it, with indices for names. */
typedef struct sn_event {
    uint32_t playhead; /* A player or a montage's play; for a machine, the state that it leaves. */
    float weight;
    uint16_t source; /* A take's number, a montage or a machine. */
    uint16_t index;  /* A notify, a section, or the state that a machine enters. */
    uint8_t type, reason;
    bool of_montage, in_show;
} sn_event;

typedef struct sn_instance sn_instance;

/* What an update needs from the world. The first two functions are optional. */
typedef struct sn_host {
    sn_take *guests; /* The clips that no graph holds. */
    bool (*filter)(const sn_instance *instance, const sn_event *notify);
    void (*branch)(const sn_instance *instance, const sn_event *notify, sinew_branch *branch);
    const sn_instance *(*find)(const sn_instance *instance, uint32_t seat, uint32_t generation);
} sn_host;

struct sn_instance {
    const sinew_graph *graph;
    sn_state *state;
    sinew_op *ops;
    uint8_t *arguments; /* Of the plan's calls. */
    sn_event *events;
    uint32_t op_count, event_count;
    uint32_t max_events; /* Beyond the graph's room, for those that may be dropped. */
    uint32_t seat;
    uint32_t updated_in; /* The world's frame. */
    double dt;           /* Of its last update. */

    const sinew_mesh *mesh;
    const sn_host *host;
    void *user;
    const sinew_hooks *hooks; /* Or NULL. */
    sinew_pose **snapshots;
    uint8_t *history;
    const size_t *history_offsets; /* From sn_history_lay_out. */
};

/* Fills an offset for each node that keeps a history, and one more: the size of them all. */
void sn_history_lay_out(const sinew_graph *graph, const sinew_mesh *mesh, size_t *offsets);

/* The bytes that a worker needs to update this graph. */
size_t sn_update_scratch_size(const sinew_graph *graph, uint32_t max_events);

/* These run in the default floating-point mode. The state and history start as zeros. */
void sn_instance_init(sn_instance *instance, uint64_t seed);
void sn_instance_pre_update(const sn_instance *instance);
/* Without `walks`, only its montages play. */
void sn_instance_update(sn_instance *instance, double dt, bool walks, void *scratch);

/* Writes the plan for the state as it is, and changes nothing in it. `scratch` has room for a copy
 * of the state as well. */
void sn_instance_preview(sn_instance *instance, void *scratch);

/* Ends all that is running, with its events, so that the graph starts afresh. */
void sn_instance_wind_down(sn_instance *instance, sinew_reason reason);

void sn_instance_forget_orders(const sn_instance *instance);

/* Carries all that it can over to a new instance. Both may get events. */
void sn_instance_migrate(sn_instance *to, sn_instance *from);

/* The number that a take of one instance has in another, or SINEW_NONE. */
int32_t sn_same_take(const sn_instance *to, const sn_instance *from, uint32_t number);

/* Fails if moving to `graph` would remove a state that is playing. */
sinew_result sn_instance_check_edit(const sn_instance *instance, const sinew_graph *graph,
                                    sinew_error *error);

void sn_instance_dump(const sn_instance *instance, sinew_dump_fn write, void *user);

static inline uint16_t *sn_overrides(const sn_instance *instance) {
    return sn_part(instance->state, instance->graph->layout.overrides);
}

static inline const sn_take *sn_take_numbered(const sn_instance *instance, uint32_t number) {
    return number < SN_FIRST_GUEST ? &instance->graph->takes[number]
                                   : &instance->host->guests[number - SN_FIRST_GUEST];
}

/* What this character plays for one of the graph's takes. An override is stored plus 1. */
static inline uint32_t sn_overridden(const sn_instance *instance, uint32_t index) {
    uint32_t override = sn_overrides(instance)[index];
    return override ? override - 1 : index;
}

static inline const sn_take *sn_take_for(const sn_instance *instance, uint32_t index) {
    return sn_take_numbered(instance, sn_overridden(instance, index));
}

#endif
