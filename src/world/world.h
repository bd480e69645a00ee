#ifndef SN_WORLD_WORLD_H
#define SN_WORLD_WORLD_H

#include "graph/run/instance.h"
#include "pose/evaluator.h"

/* A graph on a mesh: what characters share, with the layout of each one's memory. */
typedef struct sn_kit {
    struct sn_kit *next;
    const sinew_graph *graph;
    const sinew_mesh *mesh;
    uint32_t users;
    bool automatic; /* The world made the graph, to play a model's clips. */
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
    bool doomed, to_reset; /* A handler asked, so it waits for the delivery to finish. */
} sn_character;

typedef struct sn_seat {
    sn_character *character; /* NULL if it is free. */
    uint64_t mesh_hash;
    uint32_t generation;
    uint32_t next_free; /* Plus 1. */
    bool has_events;    /* Here, so that finding them does not touch every character. */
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

enum { SN_MOST_DEFERRED = 16 };

typedef struct sn_deferred_step {
    sinew_character character; /* With no generation, the whole world. */
    double dt;
} sn_deferred_step;

struct sinew_world {
    sinew_allocator allocator;
    sinew_evaluator *evaluator;
    sn_phase phase;

    sn_seat *seats;
    uint32_t seat_count, seat_capacity, first_free, character_count;
    sn_ranked *order; /* The seats in use, with those of one mesh together. */
    uint32_t order_capacity;
    bool order_is_stale;

    sn_kit *kits;
    bool has_idle_kits, pre_updates;

    /* Clips that characters play although no graph holds them. */
    sn_take *guests;
    uint32_t guest_count, guest_capacity, frames_since_sweep;

    uint8_t *scratch; /* For each worker's updates. */
    size_t scratch_size;

    sn_queue queue;
    sinew_event_fn on_event;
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

/* kits.c */
sinew_result sn_kit_acquire(sinew_world *world, const sinew_graph *graph, const sinew_mesh *mesh,
                            sn_kit **out, sinew_error *error);
void sn_kit_release(sinew_world *world, sn_kit *kit);
/* Frees those with no users, which events may have been pointing into. */
void sn_kits_sweep(sinew_world *world);

/* guests.c: gives a take's number. */
sinew_result sn_guest_acquire(sinew_world *world, const sn_take *take, uint32_t *number,
                              sinew_error *error);
void sn_guests_sweep(sinew_world *world);

/* character.c */
sinew_result sn_character_allocate(sinew_world *world, const sinew_graph *graph,
                                   const sinew_mesh *mesh, sn_character **out, sinew_error *error);
void sn_character_free(sinew_world *world, sn_character *character);
/* Writes the plan for its state as it is, and with `evaluate`, the pose too. */
void sn_character_preview(sinew_world *world, sn_character *character, bool evaluate);
/* Does the destroying and resetting that handlers asked for. */
void sn_finish_waiting(sinew_world *world);

/* frame.c */
sinew_evaluation sn_evaluation_of(const sn_character *character);
/* Delivers what is queued and does what handlers defer, unless a frame in progress will. */
void sn_world_deliver(sinew_world *world);

/* events.c: moves an instance's events to the world's queue. */
void sn_gather_events(sinew_world *world, uint32_t seat, sn_instance *instance);
void sn_forget_events(sinew_world *world);

/* automatic.c */
sinew_result sn_automatic_graph(sinew_world *world, const sinew_model *model, sinew_graph **out,
                                sinew_error *error);

#endif
