/* A character's state is one block with no pointers and zeroed padding, so a copy is a snapshot.
 * It starts with sn_state, and the graph's sn_layout places the rest. */
#ifndef SN_GRAPH_RUN_STATE_H
#define SN_GRAPH_RUN_STATE_H

#include "graph/graph.h"

/* How much of the character is worked out, which can differ between peers that are in step. */
typedef struct sn_view {
    uint32_t turn;
    uint8_t lod, when_hidden;
    uint8_t rate, hidden_rate;
    uint8_t rate_now; /* In its last frame. */
    uint8_t granted;  /* By the budget; 0 without one. */
    bool granted_interpolation;
    bool hidden, interpolate, evaluation_only, skip_in_montages, never_skip, no_post_process;
    bool started, dark; /* It has had a frame; the last one was hidden and gave no pose. */
    bool teleported, was_hidden;
    bool
        montages_stay; /* None had root motion in its last update, and nothing has changed since. */
    uint8_t unused[2];
} sn_view;

typedef struct sn_state {
    uint32_t inertial_cuts, early_drops, broken_plans, dropped_events, cut_steps, bad_branches;
    sn_view view;

    /* The hash starts here. */
    sinew_transform world;
    sn_rigid motion; /* That the host has yet to take. */
    double owed;     /* Seconds of skipped frames. */
    uint64_t random;
    uint32_t stamp;        /* Counts walks of the graph, skipping 0. */
    uint32_t updates;      /* With those of montages alone. */
    uint32_t serial;       /* The last that was given to an activation, a player or a play. */
    uint16_t spare_used;   /* Of the layout's spare slots. */
    uint16_t slots_in_use; /* Up to the last that is. */
    float rate;
    bool paused;
    uint8_t motion_mode;
    uint8_t unused[2];
    float params[];
} sn_state;

/* Comes before each node's state. Zeroing both is all that it takes to start a node afresh. */
typedef struct sn_node_header {
    uint32_t stamp; /* Of its last update. */
    float weight;
} sn_node_header;

enum {
    SN_ACTIVATION_UPDATED = 1 << 0,
    SN_ACTIVATION_PLAYS = 1 << 1, /* It has a player, which the fields below describe. */
    SN_ACTIVATION_LOOPS = 1 << 2,
    SN_ACTIVATION_PLAYS_OUT = 1 << 3, /* It was left because its clip was ending. */
    SN_ACTIVATION_CANCELLED = 1 << 4  /* It was left for any other reason. */
};

/* One entry into a state. It fills a slot, and the state's frame follows it. */
typedef struct sn_activation {
    uint32_t serial; /* 0: the slot is free. */
    uint16_t state;
    uint8_t flags, loop;
    double time;
    float weight; /* Within its machine. */
    float start;  /* Where its clips begin; negative leaves it to them. */

    /* Its heaviest player: the seconds of clip that it had covered before and after its last step.
     */
    double before, covered;
    float length, rate;
    float left; /* Of a clip that does not loop. */
    uint32_t unused;
} sn_activation;

/* A host's order to a machine, which waits for the machine's next update. */
typedef struct sn_command {
    double start; /* Negative leaves it to the clips. */
    float fade;
    uint16_t state;
    uint8_t easing, loop;
    bool given, inertial, only_if_different;
    uint8_t unused[5];
} sn_command;

enum {
    SN_PLAYER_LEADS = 1 << 0, /* The heaviest of its node's. */
    SN_PLAYER_FINISHED = 1 << 1,
    SN_PLAYER_PLACED = 1 << 2, /* It is where a start or a seek put it. */
    SN_PLAYER_GROUPED = 1 << 3 /* It was in its sync group in its last update. */
};

static inline void sn_set_player_flag(sinew_player *player, uint16_t flag, bool on) {
    player->flags = (uint16_t)(on ? player->flags | flag : player->flags & ~flag);
}

/* Where its leader was after the last update in which it had one. */
typedef struct sn_sync_group {
    double progress;
    uint32_t stamp, leader;
    int32_t laps;
    uint16_t source;
    bool of_montage, loop, reversed;
    uint8_t unused[7];
} sn_sync_group;

/* The other two are shut, and remember how their draw for chance came out. */
enum { SN_WINDOW_OPEN, SN_WINDOW_WON, SN_WINDOW_LOST };

typedef struct sn_window {
    uint32_t playhead;
    uint16_t source, index;
    bool of_montage, in_show;
    bool left; /* The playhead was outside it after its last step. */
    uint8_t status;
} sn_window;

typedef struct sn_warp_target {
    sinew_vec3 position;
    float yaw;
    uint32_t set;
} sn_warp_target;

static inline void *sn_part(const sn_state *state, uint32_t offset) {
    return (char *)state + offset;
}

static inline sn_activation *sn_slot(const sinew_graph *graph, const sn_state *state,
                                     uint32_t slot) {
    return sn_part(state, graph->layout.slots + slot * graph->layout.slot_size);
}

static inline uint8_t *sn_frame_in(const sn_activation *activation) {
    return (uint8_t *)(activation + 1);
}

static inline sn_node_header *sn_header_of(const sinew_node *node, const uint8_t *frame) {
    return (sn_node_header *)(frame + node->offset);
}

static inline void *sn_state_of(const sinew_node *node, const uint8_t *frame) {
    return sn_header_of(node, frame) + 1;
}

static inline uint32_t sn_next_serial(sn_state *state) {
    return ++state->serial ? state->serial : ++state->serial;
}

#endif
