/* Node types, built-in and your own. A node *decides*: it reads inputs, updates its children and
 * writes the plan. It touches no bone and allocates nothing; see docs/custom-nodes.md.
 *
 * Apart from `build` and `pre_update`, its functions run on any thread, and may touch only their
 * arguments and the assets. */
#ifndef SINEW_NODE_H
#define SINEW_NODE_H

#include "field.h"
#include "plan.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_build sinew_build;   /* One node being built. */
typedef struct sinew_update sinew_update; /* One node being updated. */

/* What a node takes in each character. `build` may change it. */
typedef struct sinew_node_needs {
    /* Plain data with no pointers, aligned to 8. It is zero whenever the node starts afresh, and
     * there is one for each activation of the state that holds the node. */
    uint32_t state_size;
    uint32_t players;       /* How many sinew_players the state begins with. */
    uint32_t argument_size; /* Of the one call that it may add to the plan. */
    uint32_t latched_size;  /* For `pre_update`; one for each character. */
    uint64_t reserved[2];
} sinew_node_needs;

enum {
    /* It only blends, with sinew_update_child and sinew_update_play, so it needs less room. */
    SINEW_NODE_BLENDS = 1 << 0,
    /* The only kind of pose that it can give. With neither, it gives the kind that it is asked for.
     */
    SINEW_NODE_FULL = 1 << 1,
    SINEW_NODE_ADDITIVE = 1 << 2
};

/* It must outlive the graphs that use it. Only `name` and `update` are required. */
typedef struct sinew_node_type {
    const char *name, *help;
    const sinew_field *fields;
    uint32_t definition_size; /* Of the struct that `fields` fill. */
    uint32_t flags;
    sinew_node_needs needs;

    /* Checks and completes the definition once its fields are read. Bones are resolved by then. */
    void (*build)(sinew_build *build, void *definition, sinew_node_needs *needs);

    /* Runs on the world's caller before every update, relevant or not, to copy outside data in. */
    void (*pre_update)(const void *definition, void *latched, void *character_user);

    /* Runs just before the first update after each fresh start. */
    void (*initialize)(sinew_update *update, const void *definition, void *state);
    void (*update)(sinew_update *update, const void *definition, void *state);

    /* Writes a few words for the dump. */
    void (*describe)(const void *definition, const void *state, char *text, size_t size);

    /* The bytes of sinew_update_history. */
    size_t (*history_size)(const void *definition, const sinew_mesh *mesh);
    /* Whether the node can run on a state from sinew_save_read, which may be forged. Its players
     * have been checked. Without this, the rest of the state may hold any bytes. */
    bool (*check_state)(const void *definition, const void *state);
    uint64_t reserved[7];
} sinew_node_type;

/* The built-in types, then NULL. */
SINEW_API const sinew_node_type *sinew_builtin_node_type(uint32_t index);

/* Building. */
SINEW_API const sinew_skeleton *sinew_build_skeleton(const sinew_build *build);
SINEW_API bool sinew_build_has(const sinew_build *build, const char *key);
/* Zeroed memory that lasts as long as the graph. NULL fails the build. */
SINEW_API void *sinew_build_allocate(sinew_build *build, size_t count, size_t item_size);
/* Refuses the graph. `key` is the place inside the node, or NULL; the rest is as for printf. */
SINEW_API void sinew_build_fail(sinew_build *build, const char *key, const char *format, ...);

/* Reading. Every value is finite. */
SINEW_API double sinew_update_dt(const sinew_update *update);
SINEW_API float sinew_update_weight(const sinew_update *update);  /* In the final pose. */
SINEW_API bool sinew_update_is_first(const sinew_update *update); /* Since a fresh start. */
SINEW_API bool sinew_update_became_relevant(const sinew_update *update);
SINEW_API sinew_transform sinew_update_world(const sinew_update *update);
SINEW_API const void *sinew_update_latched(const sinew_update *update);
SINEW_API float sinew_update_read(const sinew_update *update, const sinew_input *input);
SINEW_API sinew_vec3 sinew_update_vector(const sinew_update *update,
                                         const sinew_vector_input *input);
SINEW_API sinew_quat sinew_update_rotation(const sinew_update *update,
                                           const sinew_vector_input *input);
/* `memory` is a float of the node's state. */
SINEW_API float sinew_update_alpha(const sinew_update *update, const sinew_alpha *alpha,
                                   float *memory);
/* From 0 up to 1, by the character's seed. */
SINEW_API double sinew_update_random(sinew_update *update);
SINEW_API float sinew_shape_at(const sinew_shape *shape, double x);

/* Memory that the node's operation may change, such as earlier poses; pass it in the arguments. It
 * is aligned to 64, and zero when the node becomes relevant and after a teleport. Nothing in it may
 * steer the update. It is NULL for all but the two newest activations of a state. */
SINEW_API void *sinew_update_history(sinew_update *update);

/* Blending. Weights are shares of this node, and add up to 1 over its children and clips. A child
 * with no weight is not updated. Update a child at most once. */
SINEW_API void sinew_update_child(sinew_update *update, const sinew_node *child, float weight);

/* Starts a child afresh if it was not relevant in the last update. Call it before updating it. */
SINEW_API void sinew_update_reset_idle(sinew_update *update, const sinew_node *child);

/* Other operations. First update the base, with the whole weight. Then, any number of times, update
 * another child and apply it by a layer, add, subtract or merge operation. */
SINEW_API void sinew_update_base(sinew_update *update, const sinew_node *child);
SINEW_API void sinew_update_over(sinew_update *update, const sinew_node *child, sinew_op op);

/* Keeps a copy of `argument_size` bytes, and gives the call for sinew_op_merge. */
SINEW_API const sinew_call *
sinew_update_call(sinew_update *update, const sinew_operation *operation, const void *arguments);

/* Applies an operation to the base, as sinew_op_modify does. */
SINEW_API void sinew_update_modify(sinew_update *update, const sinew_operation *operation,
                                   const void *arguments, float alpha);

/* A place in a clip. Zero it for a fresh start, and otherwise leave it to the library. */
typedef struct sinew_player {
    double time;
    int32_t laps;
    float length, rate, weight; /* Of its clip, and as the last update had them. */
    uint32_t id;
    uint16_t clip, flags;
} sinew_player;

typedef uint32_t sinew_looping;
enum { SINEW_LOOP_DEFAULT = 0, SINEW_LOOP_ALWAYS = 1, SINEW_LOOP_NEVER = 2 };

typedef uint32_t sinew_clock;
enum {
    SINEW_CLOCK_RUN = 0,  /* It starts at `time` and moves at `rate`. */
    SINEW_CLOCK_SEEK = 1, /* It jumps to `time`. */
    SINEW_CLOCK_SWEEP = 2 /* It plays to `time`, the shorter way round a loop. */
};

/* A player's part in a sync group. With the last two it plays on its own until it has full weight.
 */
typedef uint32_t sinew_role;
enum {
    SINEW_ROLE_CAN_LEAD = 0,
    SINEW_ROLE_LEADER = 1,
    SINEW_ROLE_FOLLOWER = 2,
    SINEW_ROLE_TRANSITION_LEADER = 3,
    SINEW_ROLE_TRANSITION_FOLLOWER = 4
};

/* Which of several clips fire their notifies. */
typedef uint32_t sinew_notifying;
enum { SINEW_NOTIFY_HEAVIEST = 0, SINEW_NOTIFY_ALL = 1, SINEW_NOTIFY_NONE = 2 };

/* For sinew_playing. A NULL name gives 0, which is no group. */
SINEW_API uint32_t sinew_build_sync_group(sinew_build *build, const char *name);

typedef struct sinew_weighted_clip {
    sinew_graph_clip clip;
    float weight;
} sinew_weighted_clip;

typedef struct sinew_playing {
    const sinew_weighted_clip *clips; /* They share one phase. */
    sinew_player *players;            /* The same ones in every update; no fewer than the clips. */
    uint32_t clip_count, player_count;
    float rate;
    sinew_looping loop; /* By default it loops if any of the clips does. */
    sinew_clock clock;
    double time; /* While running, a negative one means the end that it plays from. */
    uint32_t sync_group;
    sinew_role role;
    sinew_notifying notifying;
    uint64_t reserved[4];
} sinew_playing;

/* Adds clips to the blend. They advance once the whole graph has been updated. */
SINEW_API void sinew_update_play(sinew_update *update, const sinew_playing *playing);

/* The clip that this character plays for it. */
SINEW_API const sinew_clip *sinew_update_clip(const sinew_update *update, sinew_graph_clip clip);

#ifdef __cplusplus
}
#endif
#endif
