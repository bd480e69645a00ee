/* The frame: prepare on the caller's thread, update and evaluate on the workers, and finish. */
#include "world/world.h"

#include <sinew/hand_off.h>

enum { FRAMES_BETWEEN_SWEEPS = 128 };

/* A handle with no generation stands for all of its world's characters. */
static sinew_character everyone(sinew_world *world) {
    return (sinew_character){.world = world};
}

static uint32_t end_of(sinew_character only) {
    return only.generation ? only.index + 1 : only.world->seat_count;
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
    for (uint32_t i = 0; i < count; i++) world->seats[world->order[i].index].place = i;
    world->order_is_stale = false;
}

typedef void (*attend_fn)(sinew_character handle, const sn_character *character, const sn_job *job);

/* The host's code may do here what it may in a handler, so nothing is held across it. */
static void attend(sinew_character only, const sn_job *job, attend_fn visit) {
    sinew_world *world = only.world;
    sn_phase phase = world->phase;
    world->phase = SN_DELIVERING;
    for (uint32_t i = only.index; world->any_attended && i < end_of(only); i++) {
        if (world->seats[i].attended) visit(sn_handle_at(world, i), world->seats[i].character, job);
    }
    world->phase = phase;
}

static void call_before_update(sinew_character handle, const sn_character *character,
                               const sn_job *job) {
    const sinew_hooks *hooks = character->instance.hooks;
    if (hooks && hooks->before_update && sn_plan_turn(character, job->forced).updates)
        hooks->before_update(
            handle,
            character->instance.state->paused ? 0 : character->instance.state->owed + job->amount,
            character->instance.user);
}

static void call_before_evaluate(sinew_character handle, const sn_character *character,
                                 const sn_job *job) {
    const sinew_hooks *hooks = character->instance.hooks;
    if (hooks && hooks->before_evaluate && (!job->narrow || sn_seat_of(character)->chosen) &&
        (job->tasks & SN_UPDATE ? sn_plan_turn(character, job->forced).poses
                                : character->wants_pose))
        hooks->before_evaluate(handle, character->instance.user);
}

static void latch(sinew_character handle, const sn_character *character, const sn_job *job) {
    sn_character *own = sn_character_of(handle);
    handle.world->phase = SN_WORKING;
    if (character->settings.recording) sn_record_frame(own, job->amount, job->forced);
    if (character->settings.sources) sn_copy_pose_sources(own);
    if (!sn_is_follower(character)) sn_instance_pre_update(&character->instance);
    handle.world->phase = SN_DELIVERING;
}

static void call_after_update(sinew_character handle, const sn_character *character,
                              const sn_job *job) {
    const sinew_hooks *hooks = character->instance.hooks;
    if (hooks && hooks->after_update && sn_seat_of(character)->ran)
        hooks->after_update(handle, character->instance.user);
    (void)job;
}

static sinew_result clear_backlog(sinew_world *world, sinew_error *error) {
    for (uint32_t i = 0; world->queue.backlog && i < world->seat_count; i++) {
        const sn_seat *seat = &world->seats[i];
        if (seat->has_events && !sn_gather_events(world, i, &seat->character->instance))
            return FAIL_MEMORY(error);
    }
    world->queue.backlog = false;
    return SINEW_OK;
}

/* It fails only for lack of memory, and before any clock has moved. */
static sinew_result start(sinew_character only, sn_job job, sinew_error *error) {
    sinew_world *world = only.world;
    TRY(clear_backlog(world, error));
    TRY(sn_outfit_stale(world, error));
    if (job.tasks & SN_UPDATE) {
        sn_show_followers(world);
        if (!only.generation && !job.forced) sn_share_budget(world);
        attend(only, &job, call_before_update);
    }
    if (job.tasks & SN_EVALUATE) attend(only, &job, call_before_evaluate);
    TRY(sn_outfit_stale(world, error));
    if (job.tasks & SN_UPDATE) {
        if (world->any_attended) sn_show_followers(world);
        attend(only, &job, latch);
        world->runs++;
        world->turns += !only.generation && !job.forced;
    }
    if (!only.generation && world->order_is_stale) sort_by_mesh(world);
    job.order = only.generation ? NULL : world->order;
    job.count = only.generation ? 1 : world->character_count;
    job.lone.index = only.index;
    if (job.narrow) TRY(sn_narrow_job(world, &job, error));
    sn_update_on_caller(world, &job);
    sn_job_start(world, job);
    return SINEW_OK;
}

enum { LOOKED_AT = 512, COLLECT_LEAD = 4 };

/* Few have anything, and they are listed first so that their memory can be asked for early. */
static void collect(sinew_world *world, uint32_t first, uint32_t end) {
    uint32_t listed[LOOKED_AT], count = 0;
    for (uint32_t i = first; i < end; i++) {
        listed[count] = i;
        count += world->seats[i].wrote | world->seats[i].has_events;
    }
    for (uint32_t i = 0; i < count + COLLECT_LEAD; i++) {
        if (i < count) {
            const sn_seat *next = &world->seats[listed[i]];
            sn_prefetch(next->character, 0);
            sn_prefetch(next->character, offsetof(sn_character, front));
            if (next->has_events) {
                sn_prefetch(next->character, offsetof(sn_character, instance.user));
                sn_prefetch(next->character, sizeof(sn_character) + offsetof(sn_state, updates));
                sn_prefetch(next->character, world->kits->events); /* A guess at its kit. */
            }
        }
        if (i < COLLECT_LEAD) continue;
        uint32_t index = listed[i - COLLECT_LEAD];
        const sn_seat *seat = &world->seats[index];
        if (seat->wrote) sn_publish(seat->character);
        if (seat->has_events)
            world->queue.backlog |= !sn_gather_events(world, index, &seat->character->instance);
    }
}

/* Publishes what the work gave. Followers come after their leaders. */
static void complete(sinew_character only) {
    sinew_world *world = only.world;
    sn_job_join(world);
    uint32_t tasks = world->job.tasks;
    for (uint32_t i = only.index; i < end_of(only); i += LOOKED_AT)
        collect(world, i, sn_min_u32(i + LOOKED_AT, end_of(only)));
    if (!(tasks & (SN_EVALUATE | SN_INTERPOLATE)) || !world->follower_count ||
        sn_outfit_stale(world, NULL))
        return;
    if (only.generation) {
        sn_update_followers_of(world->seats[only.index].character);
        return;
    }
    sn_job_start(
        world,
        (sn_job){.order = world->followers, .count = world->follower_count, .tasks = SN_FOLLOW});
    sn_job_join(world);
}

static sinew_result run(sinew_character only, sn_job job, sinew_error *error) {
    TRY(start(only, job, error));
    complete(only);
    return SINEW_OK;
}

static void deliver_queued(sinew_world *world) {
    sn_queue *queue = &world->queue;
    world->has_waiting |= world->has_lingering && queue->delivered < queue->count;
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
            sn_job job = {.tasks = SN_UPDATE | SN_EVALUATE, .amount = step.dt, .forced = true};
            if ((!step.character.generation || sn_character_of(step.character)) &&
                !run(step.character, job, NULL))
                attend(step.character, NULL, call_after_update);
        } else {
            break;
        }
    }
    world->deferred_count = world->overflows = 0;
    world->phase = SN_IDLE;
}

static void forget_last_frame(sinew_character only) {
    sinew_world *world = only.world;
    uint64_t count = sn_max_u32(world->character_count, 1), updates = only.generation ? 1 : count;
    bool keeps = sn_forget_events(world, updates);
    world->frame += !keeps;
    sn_kits_sweep(world);
    world->updates_since_sweep += updates;
    if (keeps || world->updates_since_sweep < FRAMES_BETWEEN_SWEEPS * count) return;
    world->updates_since_sweep = 0;
    sn_guests_sweep(world);
}

static void finish(sinew_character only) {
    sinew_world *world = only.world;
    attend(only, NULL, call_after_update);
    world->phase = SN_IDLE;
    sn_world_deliver(world);
    world->queue.forgettable = world->queue.count;
}

static sinew_result expect_phase(const sinew_world *world, sn_phase phase, sinew_error *error) {
    REQUIRE(world, error);
    if (world->phase == phase) return SINEW_OK;
    if (world->phase == SN_IDLE)
        return FAIL(error, INVALID_ARGUMENT,
                    phase == SN_OPEN ? "there is no frame to end" : "there is no update to finish");
    return FAIL(error, BUSY,
                world->phase == SN_UPDATED
                    ? "the last update has not been finished with sinew_world_finish"
                : world->phase == SN_OPEN ? "the last frame has not been ended with sinew_world_end"
                                          : "the world is in the middle of a frame");
}

static sinew_result begin(sinew_character only, sn_job job, sinew_error *error) {
    TRY(expect_phase(only.world, SN_IDLE, error));
    TRY(sn_check_seconds(job.amount, "dt", error));
    forget_last_frame(only);
    if (only.world->has_lingering) {
        only.world->has_waiting = true;
        sn_world_deliver(only.world);
        if (only.world->has_lingering) return FAIL_MEMORY(error);
        if (only.generation && !sn_character_of(only)) return sn_no_character(only, error);
    }
    return start(only, job, error);
}

static sinew_result step(sinew_character only, double dt, bool forced, sinew_error *error) {
    sinew_world *world = only.world;
    if (world && world->phase == SN_DELIVERING) {
        TRY(sn_check_seconds(dt, "dt", error));
        if (world->deferred_count == SN_MOST_DEFERRED)
            return FAIL(error, LIMIT,
                        "handlers have asked for more steps than the limit of %d in one frame",
                        SN_MOST_DEFERRED);
        world->deferred[world->deferred_count++] = (sn_deferred_step){only, dt};
        sinew_error_set(error, SINEW_DEFERRED,
                        "the step will run when the present events have been delivered");
        return SINEW_DEFERRED;
    }
    TRY(begin(only, (sn_job){.tasks = SN_UPDATE | SN_EVALUATE, .amount = dt, .forced = forced},
              error));
    complete(only);
    finish(only);
    return SINEW_OK;
}

sinew_result sinew_world_step(sinew_world *world, double dt, sinew_error *error) {
    return step(everyone(world), dt, false, error);
}

sinew_result sinew_character_step(sinew_character character, double dt, sinew_error *error) {
    CHARACTER(own, character, error);
    return step(character, dt, false, error);
}

sinew_result sinew_character_refresh(sinew_character character, double dt, sinew_error *error) {
    CHARACTER(own, character, error);
    return step(character, dt, true, error);
}

sinew_result sinew_world_update(sinew_world *world, double dt, sinew_error *error) {
    TRY(begin(everyone(world), (sn_job){.tasks = SN_UPDATE, .amount = dt}, error));
    complete(everyone(world));
    world->phase = SN_UPDATED;
    return SINEW_OK;
}

sinew_result sn_run_between_updates(sinew_world *world, sn_job job, sinew_error *error) {
    REQUIRE(world, error);
    if (world->phase == SN_WORKING || world->phase == SN_OPEN)
        return expect_phase(world, SN_IDLE, error);
    return run(everyone(world), job, error);
}

sinew_result sinew_world_evaluate(sinew_world *world, sinew_error *error) {
    return sn_run_between_updates(world, (sn_job){.tasks = SN_EVALUATE}, error);
}

sinew_result sinew_world_interpolate(sinew_world *world, float alpha, sinew_error *error) {
    if (!(alpha >= 0 && alpha <= 1))
        return FAIL(error, INVALID_ARGUMENT, "alpha is %g, but must be from 0 to 1", (double)alpha);
    return sn_run_between_updates(world, (sn_job){.tasks = SN_INTERPOLATE, .amount = alpha}, error);
}

sinew_result sinew_world_finish(sinew_world *world, sinew_error *error) {
    TRY(expect_phase(world, SN_UPDATED, error));
    finish(everyone(world));
    return SINEW_OK;
}

sinew_result sinew_world_begin(sinew_world *world, double dt, sinew_error *error) {
    TRY(expect_phase(world, SN_IDLE, error));
    for (uint32_t i = 0; !world->double_buffered && i < world->seat_count; i++) {
        if (world->seats[i].character) sn_mark_stale(world->seats[i].character);
    }
    world->double_buffered = true;
    TRY(begin(everyone(world),
              (sn_job){.tasks = SN_UPDATE | SN_EVALUATE, .amount = dt, .to_back = true}, error));
    world->phase = SN_OPEN;
    return SINEW_OK;
}

sinew_result sinew_world_end(sinew_world *world, sinew_error *error) {
    TRY(expect_phase(world, SN_OPEN, error));
    complete(everyone(world));
    finish(everyone(world));
    return SINEW_OK;
}
