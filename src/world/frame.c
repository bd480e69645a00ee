/* The frame: prepare on the caller's thread, update and evaluate on the workers, and finish. */
#include "graph/montage/montage.h"
#include "world/world.h"

/* A run is updated and then evaluated while its state is still in the cache. */
enum { RUN = 64, LEAD = 4, FRAMES_BETWEEN_SWEEPS = 128 };

typedef struct frame {
    sinew_world *world;
    const sn_ranked *order;
    uint32_t count;
    double dt;
    bool update, evaluate;
} frame;

sinew_evaluation sn_evaluation_of(const sn_character *character) {
    const sn_instance *instance = &character->instance;
    /* Asking for morphs runs the curves, which a history may need even if there are none. */
    bool curves = instance->mesh->morph_count ||
                  (instance->mesh->curve_count && instance->graph->historian_count);
    return (sinew_evaluation){instance->mesh, instance->ops, instance->op_count,
                              character->matrices,
                              .morph_weights = curves ? character->morph_weights : NULL};
}

static void prefetch_state(const sn_character *character) {
    for (size_t at = 0; at < 8 * SN_CACHE_LINE; at += SN_CACHE_LINE) sn_prefetch(character, at);
}

static void update_seat(sinew_world *world, sn_seat *seat, double dt, uint32_t worker) {
    sn_instance *instance = &seat->character->instance;
    instance->updated_in = world->runs;
    sn_instance_update(instance, dt, world->scratch + worker * world->scratch_size);
    seat->character->evaluated = false;
    if (instance->event_count) seat->has_events = true;
}

bool sn_needs_caller(const sinew_world *world, const sn_instance *instance) {
    for (uint32_t i = 0; i < sn_show_count(instance); i++) {
        if (sn_show_at(instance, i)->leader_id) return true;
    }
    return (world->filter && instance->graph->has_notifies) ||
           (world->on_branch && instance->graph->asks_host);
}

/* Its montages' leaders go first, if they are in this run. */
static void update_on_caller(const frame *f, sn_seat *seat) {
    sinew_world *world = f->world;
    const sn_instance *instance = &seat->character->instance;
    if (seat->updated) return;
    seat->updated = true;
    for (uint32_t i = 0; f->count == world->character_count && i < sn_show_count(instance); i++) {
        const sn_show *show = sn_show_at(instance, i);
        if (sn_character_of((sinew_character){world, show->leader_seat, show->leader_generation}))
            update_on_caller(f, &world->seats[show->leader_seat]);
    }
    update_seat(world, seat, f->dt, 0);
    seat->on_caller = sn_needs_caller(world, instance);
}

static void prepare(const frame *f) {
    sinew_world *world = f->world;
    world->runs++;
    for (uint32_t i = 0; world->pre_updates && i < f->count; i++)
        sn_instance_pre_update(&world->seats[f->order[i].index].character->instance);
    if (!world->any_on_caller) return;
    uint64_t mode = sinew_float_mode_enter();
    world->any_on_caller = f->count < world->character_count;
    for (uint32_t i = 0; i < f->count; i++) {
        sn_seat *seat = &world->seats[f->order[i].index];
        if (seat->on_caller) update_on_caller(f, seat);
        world->any_on_caller |= seat->on_caller;
    }
    sinew_float_mode_leave(mode);
}

static void work(void *context, uint32_t worker, uint32_t first, uint32_t count) {
    const frame *f = context;
    sinew_world *world = f->world;
    sinew_evaluation evaluations[RUN];
    uint32_t waiting = 0;
    for (uint32_t i = first, end = first + count; i < end; i++) {
        if (i + LEAD < f->count) prefetch_state(world->seats[f->order[i + LEAD].index].character);
        sn_seat *seat = &world->seats[f->order[i].index];

        if (f->update && !seat->updated) update_seat(world, seat, f->dt, worker);
        if (seat->updated) seat->updated = false;
        if (!f->evaluate) continue;
        seat->character->evaluated = true;
        evaluations[waiting++] = sn_evaluation_of(seat->character);
        if (waiting < RUN && i + 1 < end) continue;
        sn_worker_run(sn_evaluator_worker(world->evaluator, worker), evaluations, waiting);
        waiting = 0;
    }
}

static void sort_by_mesh(sinew_world *world) {
    uint32_t count = 0;
    bool mixed = false;
    for (uint32_t i = 0; i < world->seat_count; i++) {
        if (!world->seats[i].character) continue;
        world->order[count++] = (sn_ranked){world->seats[i].mesh_hash, i};
        mixed |= world->seats[i].mesh_hash != world->order[0].key;
    }
    if (mixed) sn_sort(world->order, count);
    world->order_is_stale = false;
}

/* `only` names one character, or with no generation, all. */
static void run(sinew_character only, double dt, bool update, bool evaluate) {
    sinew_world *world = only.world;
    sn_ranked own = {0, only.index};
    if (!only.generation && world->order_is_stale) sort_by_mesh(world);
    frame f = {world,
               only.generation ? &own : world->order,
               only.generation ? 1 : world->character_count,
               dt,
               update,
               evaluate};
    sn_phase phase = world->phase;
    world->phase = SN_WORKING;
    if (update) prepare(&f);
    sn_evaluator_share(world->evaluator, f.count, work, &f);
    world->phase = phase;
    uint32_t end = only.generation ? only.index + 1 : world->seat_count;
    for (uint32_t i = only.index; update && i < end; i++) {
        if (world->seats[i].has_events)
            sn_gather_events(world, i, &world->seats[i].character->instance);
    }
}

static void deliver_queued(sinew_world *world) {
    sn_queue *queue = &world->queue;
    while (world->on_event && queue->delivered < queue->count) {
        /* A handler may make the queue move. */
        sinew_event event = queue->events[queue->delivered++];
        world->on_event(&event, world->user);
    }
    queue->delivered = queue->count;
}

void sn_world_deliver(sinew_world *world) {
    if (world->phase != SN_IDLE) return;
    world->phase = SN_DELIVERING;
    for (uint32_t next = 0;;) {
        deliver_queued(world);
        if (world->has_waiting) {
            sn_finish_waiting(world);
        } else if (next < world->deferred_count) {
            sn_deferred_step step = world->deferred[next++];
            if (!step.character.generation || sn_character_of(step.character))
                run(step.character, step.dt, true, true);
        } else {
            break;
        }
    }
    world->deferred_count = 0;
    world->phase = SN_IDLE;
}

static void begin(sinew_world *world, bool whole) {
    sn_forget_events(world);
    world->frame++;
    sn_kits_sweep(world);
    world->updates_since_sweep += whole ? sn_max_u32(world->character_count, 1) : 1;
    if (world->updates_since_sweep <
        (uint64_t)FRAMES_BETWEEN_SWEEPS * sn_max_u32(world->character_count, 1))
        return;
    world->updates_since_sweep = 0;
    sn_guests_sweep(world);
}

static void finish(sinew_world *world) {
    world->phase = SN_IDLE;
    sn_world_deliver(world);
    world->queue.forgettable = world->queue.count;
}

static sinew_result expect_phase(const sinew_world *world, sn_phase phase, sinew_error *error) {
    REQUIRE(world, error);
    if (world->phase == phase) return SINEW_OK;
    if (world->phase == SN_IDLE)
        return FAIL(error, INVALID_ARGUMENT, "there is no update to finish");
    return FAIL(error, BUSY,
                world->phase == SN_UPDATED
                    ? "the last update has not been finished with sinew_world_finish"
                    : "the world is in the middle of a frame");
}

static sinew_result step(sinew_character only, double dt, sinew_error *error) {
    sinew_world *world = only.world;
    TRY(sn_check_seconds(dt, "dt", error));
    if (world && world->phase == SN_DELIVERING) {
        if (world->deferred_count == SN_MOST_DEFERRED)
            return FAIL(error, LIMIT,
                        "handlers have asked for more steps than the limit of %d in one frame",
                        SN_MOST_DEFERRED);
        world->deferred[world->deferred_count++] = (sn_deferred_step){only, dt};
        sinew_error_set(error, SINEW_DEFERRED,
                        "the step will run when the present events have been delivered");
        return SINEW_DEFERRED;
    }
    TRY(expect_phase(world, SN_IDLE, error));
    begin(world, !only.generation);
    run(only, dt, true, true);
    finish(world);
    return SINEW_OK;
}

sinew_result sinew_world_step(sinew_world *world, double dt, sinew_error *error) {
    return step((sinew_character){.world = world}, dt, error);
}

sinew_result sinew_character_step(sinew_character character, double dt, sinew_error *error) {
    CHARACTER(own, character, error);
    return step(character, dt, error);
}

sinew_result sinew_world_update(sinew_world *world, double dt, sinew_error *error) {
    TRY(expect_phase(world, SN_IDLE, error));
    TRY(sn_check_seconds(dt, "dt", error));
    begin(world, true);
    world->phase = SN_UPDATED;
    run((sinew_character){.world = world}, dt, true, false);
    return SINEW_OK;
}

sinew_result sinew_world_evaluate(sinew_world *world, sinew_error *error) {
    REQUIRE(world, error);
    if (world->phase == SN_WORKING) return expect_phase(world, SN_IDLE, error);
    run((sinew_character){.world = world}, 0, false, true);
    return SINEW_OK;
}

sinew_result sinew_world_finish(sinew_world *world, sinew_error *error) {
    TRY(expect_phase(world, SN_UPDATED, error));
    finish(world);
    return SINEW_OK;
}
