#ifndef SN_WORLD_WORLD_H
#define SN_WORLD_WORLD_H

#include "world/character.h"

/* What the frame needs to know of every character, kept apart so that looking touches none of them.
 */
typedef struct sn_seat {
    sn_character *character; /* NULL if it is free. */
    uint64_t mesh_hash;
    uint32_t generation;
    uint32_t place; /* In the order of work; for a free seat, the next free one plus 1. */

    /* Written by the frame's workers. */
    bool has_events, ran, wrote;
    uint8_t shape;

    bool on_caller; /* It may have to update on the caller's thread. */
    bool updated;   /* There, in the run in progress. */
    bool attended;  /* The caller has more to do for it in each frame. */
    bool stale;     /* Its extras have to be brought up to date. */
    bool chosen;    /* For a narrow job. */

    /* For the budget. */
    bool hidden, follows, never_skip, reduced, interpolates;
    uint8_t granted;
    float significance, cost; /* A negative cost has not been reported. */
    uint32_t born, signalled_in;
} sn_seat;

typedef enum sn_phase {
    SN_IDLE,
    SN_WORKING, /* The caller is among the workers, or in a function of the host's. */
    SN_UPDATED, /* Between sinew_world_update and sinew_world_finish. */
    SN_OPEN,    /* Between sinew_world_begin and sinew_world_end. */
    SN_DELIVERING
} sn_phase;

/* Events from `forgettable` on came about after the last frame, so the next one keeps them. */
typedef struct sn_queue {
    sinew_event *events;
    uint32_t count, capacity, delivered, polled, forgettable;
    uint64_t waited; /* Updates that the oldest has been kept through. */
    bool is_polled;
    bool backlog; /* Some are still with their characters, for lack of memory. */
} sn_queue;

enum {
    SN_LEAST_QUEUE = 256, /* A few characters never outgrow this, however busy their frame. */
    SN_MOST_DEFERRED = 16,
    SN_LONGEST_CHAIN = 64,
    SN_REMEMBERED_POSTS = 8
};

typedef struct sn_deferred_step {
    sinew_character character; /* With no generation, the whole world. */
    double dt;
} sn_deferred_step;

/* Characters are worked on in chunks, each by whichever thread claims it. */
typedef struct sn_chunk {
    int32_t claims, done;
} sn_chunk;

typedef enum sn_task { SN_UPDATE = 1, SN_EVALUATE = 2, SN_FOLLOW = 4, SN_INTERPOLATE = 8 } sn_task;

typedef struct sn_job {
    const sn_ranked *order;
    uint32_t count, tasks;
    double amount;        /* The step, or the alpha between ticks. */
    bool forced;          /* Whatever the characters' rates. */
    bool to_back;         /* Poses are being read meanwhile. */
    bool narrow;          /* For the chosen seats alone. */
    bool running, shared; /* It has been started; other threads have a part in it. */
    uint32_t chunk_size, chunk_count;
    int32_t next_chunk;
    void *ticket;
    sn_phase phase; /* To go back to. */
    sn_ranked lone;
} sn_job;

/* A mesh's post-process graph, and the latest graphs that it was joined to. */
typedef struct sn_post {
    const sinew_mesh *mesh;
    const sinew_graph *graph, *given[SN_REMEMBERED_POSTS], *joined[SN_REMEMBERED_POSTS];
    uint32_t next;
} sn_post;

typedef struct sn_claim sn_claim;

struct sinew_world {
    sn_host host; /* First, so that an instance can find its world. */
    sinew_allocator allocator;
    sinew_evaluator *evaluator, *own_evaluator; /* The workers', and the caller's. */
    sn_phase phase;
    uint32_t frame, runs; /* A frame has a run, and one more for each step that a handler defers. */
    uint32_t turns;       /* Whole frames. */
    sn_job job;

    sn_seat *seats;
    sn_ranked *order, *followers; /* The seats in use, with those of one mesh together. */
    sn_ranked *chosen;
    sn_chunk *chunks;
    uint32_t seat_count, first_free, character_count, follower_count, births;
    uint32_t seat_capacity, order_capacity, follower_capacity, chosen_capacity, chunk_capacity;
    bool order_is_stale, any_stale, links_are_stale, any_on_caller, any_attended, double_buffered;

    sn_kit *kits;
    uint64_t clip_bytes; /* Of all the kits. */
    bool has_idle_kits;
    uint32_t guest_count, guest_capacity;
    uint64_t updates_since_sweep;
    sn_post *posts;
    const sinew_graph **added_graphs;
    const sinew_clip **added_clips;
    uint32_t post_count, added_graph_count, added_clip_count;
    uint32_t post_capacity, added_graph_capacity, added_clip_capacity;

    uint8_t *scratch; /* The caller's, and then each worker's. */
    size_t scratch_size;

    sinew_budget budget; /* With no seconds, there is none. */
    sn_claim *claims;
    uint32_t claim_capacity;
    bool over_budget;

    sn_queue queue;
    sinew_event_fn on_event;
    sinew_filter_fn filter;
    sinew_branch_fn on_branch;
    void *user;
    sn_deferred_step deferred[SN_MOST_DEFERRED];
    uint32_t deferred_count;
    uint32_t overflows; /* Of waiting events, in the delivery in progress. */
    bool has_waiting;   /* Characters to destroy or reset. */
    bool has_lingering; /* Some of those found no room for their last events. */
};

/* Makes room for `count` items in an array that the world allocated. */
sinew_result sn_world_reserve(sinew_world *world, void *array, uint32_t *capacity, uint32_t count,
                              size_t item_size, sinew_error *error);

/* For a call on the whole world: it fails from a worker's function, and waits for a frame's work.
 */
sinew_result sn_world_get(sinew_world *world, sinew_error *error);

/* NULL for a handle that names no character. Its published pose can be read at any time. */
static inline sn_character *sn_character_of(sinew_character handle) {
    const sinew_world *world = handle.world;
    if (!world || handle.index >= world->seat_count) return NULL;
    const sn_seat *seat = &world->seats[handle.index];
    return seat->generation == handle.generation ? seat->character : NULL;
}

sinew_result sn_no_character(sinew_character handle, sinew_error *error);

/* Lets its share of an open frame end. */
sinew_result sn_character_await(sinew_character handle, sinew_error *error);

/* sn_character_of as a failure, for reading or changing the rest of it. */
static inline sinew_result sn_character_get(sinew_character handle, sn_character **out,
                                            sinew_error *error) {
    *out = sn_character_of(handle);
    if (!*out) {
        sn_no_character(handle, error);
        return SINEW_ERROR_NOT_FOUND;
    }
    return handle.world->phase == SN_IDLE ? SINEW_OK : sn_character_await(handle, error);
}

/* Declares `name` as the handle's character, or returns the failure. */
#define CHARACTER(name, handle, error) \
    sn_character *name;                \
    TRY(sn_character_get(handle, &(name), error))

/* A game mostly goes through its characters in order, so this asks for a later one's header and for
 * the ends of a small part of its state. */
static inline void sn_expect_next(sinew_character handle, size_t offset, size_t size) {
    enum { LEAD = 16 };
    if (handle.index + LEAD >= handle.world->seat_count) return;
    const sn_character *next = handle.world->seats[handle.index + LEAD].character;
    sn_prefetch(next, 0);
    sn_prefetch(next, offsetof(sn_character, settings.recording));
    sn_prefetch(next, sizeof *next + offset);
    if (size > 1) sn_prefetch(next, sizeof *next + offset + size - 1);
}

static inline sinew_character sn_handle_at(sinew_world *world, uint32_t seat) {
    return (sinew_character){world, seat, world->seats[seat].generation};
}

static inline sinew_world *sn_world_of(const sn_instance *instance) {
    return (sinew_world *)instance->host;
}

static inline sn_seat *sn_seat_of(const sn_character *character) {
    return &sn_world_of(&character->instance)->seats[character->instance.seat];
}

/* A thread's means of updating and evaluating. */
typedef struct sn_hands {
    sn_worker *worker;
    void *scratch;
} sn_hands;

static inline sn_hands sn_callers_hands(const sinew_world *world) {
    return (sn_hands){sn_evaluator_worker(world->own_evaluator, 0), world->scratch};
}

sinew_result sn_check_seconds(double seconds, const char *what, sinew_error *error);

/* frame.c: delivers what is queued and does what handlers defer, unless a frame in progress will.
 */
void sn_world_deliver(sinew_world *world);
sinew_result sn_run_between_updates(sinew_world *world, sn_job job, sinew_error *error);

/* offload.c: leaves the chosen seats in the job's order. */
sinew_result sn_narrow_job(sinew_world *world, sn_job *job, sinew_error *error);

/* work.c */
void sn_job_start(sinew_world *world, sn_job started);
void sn_job_await(sinew_world *world, uint32_t seat);
void sn_job_join(sinew_world *world);
/* Updates those that cannot be left to the workers. */
void sn_update_on_caller(sinew_world *world, const sn_job *job);
bool sn_needs_caller(const sinew_world *world, const sn_character *character);

/* budget.c */
void sn_share_budget(sinew_world *world);
sinew_result sn_reserve_budget(sinew_world *world, uint32_t count, sinew_error *error);

/* guests.c: gives a take's number. With `moves`, its root motion is taken by its settings. */
sinew_result sn_guest_acquire(sinew_world *world, const sinew_mesh *mesh, const sn_take *take,
                              bool moves, uint32_t *number, sinew_error *error);
void sn_guests_sweep(sinew_world *world);

/* queue.c: makes room for so many more. A call does this before it changes anything. */
sinew_result sn_reserve_events(sinew_world *world, uint64_t count, sinew_error *error);
/* The same for a call that cannot fail: it lets go of what the host has seen, if it must. */
bool sn_find_room_for_events(sinew_world *world, uint32_t count);
/* Moves an instance's events to the queue. Without room or memory they stay where they are. */
bool sn_gather_events(sinew_world *world, uint32_t seat, sn_instance *instance);
bool sn_queue_event(sinew_world *world, sinew_event event);
void sn_drop_events(sn_queue *queue, uint32_t count);
/* Before a run of so many updates. True if events of earlier frames still wait to be polled. */
bool sn_forget_events(sinew_world *world, uint64_t updates);

/* events.c */
sinew_event sn_expand_event(const sn_instance *instance, const sn_event *event);
/* The events that wait in it, and the ends of all that it has running. */
uint32_t sn_most_farewells(const sn_instance *instance);
void sn_connect_host(sinew_world *world);

/* automatic.c */
sinew_result sn_automatic_graph(sinew_world *world, const sinew_model *model, sinew_graph **out,
                                sinew_error *error);

/* layers.c: gives a reference to the graph, joined to the mesh's post-process graph if it has one.
 */
sinew_result sn_with_post_process(sinew_world *world, const sinew_graph *graph,
                                  const sinew_mesh *mesh, sinew_graph **out, sinew_error *error);
void sn_post_release(const sn_post *post);

/* edit.c: `choose` gives a reference to each character's new graph, or NULL. All move, or none. */
typedef sinew_result (*sn_choose_fn)(const sn_character *character, const void *context,
                                     sinew_graph **out, sinew_error *error);
sinew_result sn_move_all(sinew_world *world, sn_choose_fn choose, const void *context, bool is_edit,
                         sinew_error *error);

#endif
