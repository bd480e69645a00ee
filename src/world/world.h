#ifndef SN_WORLD_WORLD_H
#define SN_WORLD_WORLD_H

#include "graph/run/instance.h"
#include "pose/evaluator.h"

/* A graph on a mesh: what characters share, with the layout of each one's memory. */
typedef struct sn_kit {
    struct sn_kit *next;
    const sinew_graph *graph;
    const sinew_mesh *mesh;
    uint32_t max_events;
    uint32_t users;
    uint32_t idle_since; /* The frame in which it lost its last user. */
    bool automatic;      /* The world made the graph, to play a model's clips. */
    size_t state, ops, arguments, events, matrices, morphs, snapshots, poses, history, size;
    size_t history_offsets[];
} sn_kit;

/* A character is one allocation, which starts with this. */
typedef struct sn_character {
    sn_instance instance;
    sinew_matrix *matrices;
    float *morph_weights;
    sn_kit *kit;
    bool own_mesh;         /* It keeps its mesh whatever graph it moves to. */
    bool automatic;        /* It plays its model's clips by name. */
    bool evaluated;        /* Since its last update. */
    bool doomed, to_reset; /* A handler asked, so it waits for the delivery to finish. */
} sn_character;

typedef struct sn_seat {
    sn_character *character; /* NULL if it is free. */
    uint64_t mesh_hash;
    uint32_t generation;
    uint32_t next_free; /* Plus 1. */
    bool has_events;    /* Here, so that finding them does not touch every character. */
    bool on_caller;     /* It may have to update on the caller's thread. */
    bool updated;       /* There, in the run in progress. */
} sn_seat;

typedef enum sn_phase {
    SN_IDLE,
    SN_WORKING, /* Workers, or the host's functions, are running. */
    SN_UPDATED, /* Between sinew_world_update and sinew_world_finish. */
    SN_DELIVERING
} sn_phase;

/* Events from `forgettable` on came about after the last frame, so the next one keeps them. */
typedef struct sn_queue {
    sinew_event *events;
    uint32_t count, capacity, delivered, polled, forgettable;
} sn_queue;

enum { SN_MOST_DEFERRED = 16, SN_LONGEST_CHAIN = 64 };

typedef struct sn_deferred_step {
    sinew_character character; /* With no generation, the whole world. */
    double dt;
} sn_deferred_step;

struct sinew_world {
    sn_host host; /* First, so that an instance can find its world. */
    sinew_allocator allocator;
    sinew_evaluator *evaluator;
    sn_phase phase;
    uint32_t frame, runs; /* A frame has a run, and one more for each step that a handler defers. */

    sn_seat *seats;
    uint32_t seat_count, seat_capacity, first_free, character_count;
    sn_ranked *order; /* The seats in use, with those of one mesh together. */
    uint32_t order_capacity;
    bool order_is_stale;

    sn_kit *kits;
    bool has_idle_kits, pre_updates, any_on_caller;

    uint32_t guest_count, guest_capacity;
    uint64_t updates_since_sweep;

    uint8_t *scratch; /* For each worker's updates. */
    size_t scratch_size;

    sn_queue queue;
    sinew_event_fn on_event;
    sinew_filter_fn filter;
    sinew_branch_fn on_branch;
    void *user;
    sn_deferred_step deferred[SN_MOST_DEFERRED];
    uint32_t deferred_count;
    bool has_waiting; /* Characters to destroy or reset. */
};

/* Makes room for `count` items in an array that the world allocated. */
sinew_result sn_world_reserve(sinew_world *world, void *array, uint32_t *capacity, uint32_t count,
                              size_t item_size, sinew_error *error);

/* NULL for a handle that names no character. */
sn_character *sn_character_of(sinew_character handle);

/* The same as a failure, also if the world is at work. */
sinew_result sn_character_get(sinew_character handle, sn_character **out, sinew_error *error);

/* Declares `name` as the handle's character, or returns the failure. */
#define CHARACTER(name, handle, error) \
    sn_character *name;                \
    TRY(sn_character_get(handle, &(name), error))

static inline sinew_character sn_handle_at(sinew_world *world, uint32_t seat) {
    return (sinew_character){world, seat, world->seats[seat].generation};
}

static inline sinew_world *sn_world_of(const sn_instance *instance) {
    return (sinew_world *)instance->host;
}

sinew_result sn_check_seconds(double seconds, const char *what, sinew_error *error);

/* kits.c */
sinew_result sn_kit_acquire(sinew_world *world, const sinew_graph *graph, const sinew_mesh *mesh,
                            uint32_t max_events, sn_kit **out, sinew_error *error);
void sn_kit_release(sinew_world *world, sn_kit *kit);
/* Frees those with no users, once no queued event can point into them. */
void sn_kits_sweep(sinew_world *world);

/* guests.c: gives a take's number. With `moves`, its root motion is taken by its settings. */
sinew_result sn_guest_acquire(sinew_world *world, const sinew_mesh *mesh, const sn_take *take,
                              bool moves, uint32_t *number, sinew_error *error);
void sn_guests_sweep(sinew_world *world);

/* character.c */
sinew_result sn_character_allocate(sinew_world *world, const sinew_graph *graph,
                                   const sinew_mesh *mesh, uint32_t max_events, sn_character **out,
                                   sinew_error *error);
void sn_seat_character(sinew_world *world, uint32_t seat, sn_character *character);
void sn_character_free(sinew_world *world, sn_character *character);
/* Writes the plan for its state as it is, and with `evaluate`, the pose too. */
void sn_character_preview(sinew_world *world, sn_character *character, bool evaluate);
/* Does the destroying and resetting that handlers asked for. */
void sn_finish_waiting(sinew_world *world);

/* frame.c */
sinew_evaluation sn_evaluation_of(const sn_character *character);
/* Whether its update calls the host, or waits for another character's. */
bool sn_needs_caller(const sinew_world *world, const sn_instance *instance);
/* Delivers what is queued and does what handlers defer, unless a frame in progress will. */
void sn_world_deliver(sinew_world *world);

/* events.c: moves an instance's events to the world's queue. */
void sn_gather_events(sinew_world *world, uint32_t seat, sn_instance *instance);
void sn_forget_events(sinew_world *world);
sinew_event sn_expand_event(const sn_instance *instance, const sn_event *event);
void sn_connect_host(sinew_world *world);

/* automatic.c */
sinew_result sn_automatic_graph(sinew_world *world, const sinew_model *model, sinew_graph **out,
                                sinew_error *error);

#endif
