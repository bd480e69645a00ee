/* One walk over a character's graph. */
#ifndef SN_GRAPH_RUN_UPDATE_H
#define SN_GRAPH_RUN_UPDATE_H

#include "graph/run/instance.h"
#include "pose/inertia.h"

#include <sinew/root_motion.h>

enum {
    SN_FLOW_MUTED = 1 << 0,   /* It is updated, but has no part in the pose. */
    SN_FLOW_LEAVING = 1 << 1, /* A state around it is fading out. */
    SN_FLOW_CANCELLED = 1 << 2
};

enum { SN_MOST_MONTAGES = 32, SN_FIRST_SLOT_READ = SINEW_MAX_STORED_POSES };

enum { SN_NO_SINK = -1, SN_INERTIAL_SINK = -2 };

/* What a node gets from the path that leads to it. */
typedef struct sn_flow {
    float weight;   /* In the final pose. */
    float share;    /* In the plan's open sum. */
    float relative; /* In the nearest state. */
    float start;    /* Where players begin; negative leaves it to them. */
    float motion;   /* In the root motion. */
    uint8_t *frame;
    const sn_activation *activation;
    sn_inertia *inertia;
    int8_t sink; /* Where inertial requests go: one of the above, or to a cached pose's readers. */
    uint8_t flags, loop;
    uint8_t newer; /* Activations of the same states around it. */
} sn_flow;

/* The voices and reads from here on are under a node. */
typedef struct sn_below {
    uint32_t voice, read;
} sn_below;

/* The node whose update is in progress. */
typedef struct sn_running {
    const sinew_node *node;
    void *history;
    struct sn_running *outer;
    sn_below below;
    float share; /* That it came with. */
    bool first, became_relevant;
    bool own_sum; /* It opened one, which has to end with it. */
} sn_running;

/* A clip that plays in this update. */
typedef struct sn_voice {
    sinew_player *player;
    const sn_take *take;
    sinew_op *op; /* NULL if it is muted. */
    float weight, relative, motion;
    uint16_t number; /* Of its take. */
    bool loop, mirrored;

    /* Its step: where it was, how often it wrapped, and how much of the update that took. */
    double from, laps, share;
    bool placed, finishes;
} sn_voice;

/* Signed, in seconds of the clip. */
static inline double sn_distance_of(const sn_voice *voice) {
    return voice->laps * voice->take->length + voice->player->time - voice->from;
}

/* Voices that share a phase. */
typedef struct sn_play {
    sn_voice *voices, *lead, *heard; /* The last are those whose notifies fire. */
    uint32_t count, heard_count;
    double amount;    /* The lead's rate while running, or else the time to go to. */
    uint64_t markers; /* That all its clips have. */
    float weight;
    uint16_t group; /* Plus 1. */
    uint8_t role, clock;
    bool joins, follows, cancelled;
} sn_play;

/* A node's mention of a cached pose, or from SN_FIRST_SLOT_READ on, of a slot. */
typedef struct sn_cache_read {
    float weight, motion;
    sn_inertia *inertia;
    uint32_t cache;
    int8_t sink;
    uint8_t flags;
    bool first;
} sn_cache_read;

typedef struct sn_stretch sn_stretch;

/* An activation, and the voice that its conditions will ask about. */
typedef struct sn_watch {
    sn_activation *activation;
    const sn_voice *voice;
} sn_watch;

struct sinew_update {
    const sinew_graph *graph;
    sn_instance *instance;
    sn_state *state;
    double dt;
    uint32_t stamp, previous_stamp;
    bool preview;      /* Only the plan counts: nothing is chosen, sent or kept. */
    bool holds_events; /* Those of montages wait in the state for the next update. */
    bool broken;       /* A node took more room than it declared. */

    sn_flow flow;
    sn_running *running; /* Outside any node, one that is all zeros and is never written. */

    /* For a condition: the state that it would leave, and the duration of its fade. */
    const sn_activation *tested;
    double tested_duration;

    uint32_t argument_bytes, voice_count, play_count, read_count, watch_count, stretch_count,
        section_events;
    sinew_op *first_op, *next_op, *ops_end; /* Of the part of the plan that is being written. */
    sinew_op *spare_ops;
    sn_stretch *stretches;
    sn_voice *voices;
    sn_play *plays;
    sn_cache_read *reads;
    sn_watch *watches;
};

/* For looking at a character, or changing it, between updates. */
sinew_update sn_update_at_rest(const sn_instance *instance);

/* What a node's `run` is unless it has a shortcut: it makes the node the running one, and calls its
 * hooks and its type's update. A shortcut does the usual case of a built-in node without that, to
 * the same bits, and calls this for any other. */
void sn_run_in_full(sinew_update *u, const sinew_node *node);

void sn_emit_reference(sinew_update *u);

/* Updates a node with the present flow. NULL is the reference pose. */
static inline void sn_run_node(sinew_update *u, const sinew_node *node) {
    if (node) {
        node->run(u, node);
    } else {
        sn_emit_reference(u);
    }
}

/* Notes that the node is in this update, and gives its state. */
static inline void *sn_stamp(const sinew_update *u, sn_node_header *header) {
    *header = (sn_node_header){u->stamp, u->flow.weight};
    return header + 1;
}

/* Gives the flow a share of itself. */
static inline void sn_narrow(sn_flow *flow, float weight) {
    flow->weight *= weight;
    flow->share *= weight;
    flow->relative *= weight;
    flow->motion *= weight;
    if (flow->share <= SN_WEIGHT_EPSILON) flow->flags |= SN_FLOW_MUTED;
}

static inline bool sn_is_beyond_lod(const sinew_update *u) {
    return u->state->view.lod > u->running->node->max_lod;
}

/* NULL if the flow is muted. */
static inline sinew_op *sn_emit(sinew_update *u, sinew_op op) {
    if (u->flow.flags & SN_FLOW_MUTED) return NULL;
    sinew_op *next = u->next_op;
    if (next == u->ops_end) {
        u->broken = true;
        return NULL;
    }
    u->next_op = next + 1;
    *next = op;
    return next;
}

/* For a call that the running node adds. */
static inline uint16_t sn_call_flags(const sinew_update *u) {
    return u->running->node->kind == SN_FULL_POSE ? 0 : SINEW_OP_ON_ADDITIVES;
}

/* Memory that lasts as long as the plan, or NULL. */
void *sn_arguments(sinew_update *u, size_t size);

/* Makes the running node's terms the only ones in the open sum. Their share is then 1. */
void sn_own_sum(sinew_update *u);

static inline void sn_note_read(sinew_update *u, uint32_t cache, bool first) {
    const sn_flow *flow = &u->flow;
    if (u->read_count == u->graph->room.reads) {
        u->broken = true;
        return;
    }
    u->reads[u->read_count++] = (sn_cache_read){flow->weight, flow->motion, flow->inertia, cache,
                                                flow->sink,   flow->flags,  first};
}

/* The clip that goes into the plan: with root motion, the one that stays on the spot. */
static inline const sinew_clip *sn_posed_clip(const sinew_update *u, const sn_take *take) {
    return take->travel && (u->state->motion_mode != SINEW_MOTION_OFF || take->force_lock)
               ? take->travel->locked
               : take->clip;
}

void sn_send(sinew_update *u, sn_event event);
void sn_request_inertia(sinew_update *u, double duration, int32_t profile);

/* Starts a node and all under it afresh. */
void sn_reset_node(sinew_update *u, const sinew_node *node, uint8_t *frame);

static inline uint8_t *sn_root_frame(const sinew_update *u) {
    return sn_part(u->state, u->graph->layout.frame);
}

/* Whether the node had weight in the last update, or has in this one. */
static inline bool sn_is_live(const sinew_update *u, const sn_node_header *header) {
    return header->stamp && (header->stamp == u->stamp || header->stamp == u->previous_stamp);
}

#endif
