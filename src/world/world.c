#include "world/world.h"

#include <string.h>

sinew_result sn_world_reserve(sinew_world *world, void *array, uint32_t *capacity, uint32_t count,
                              size_t item_size, sinew_error *error) {
    if (count <= *capacity) return SINEW_OK;
    if (count > INT32_MAX / 2) return FAIL(error, LIMIT, "the world is full");
    uint32_t larger = sn_max_u32(count, 2 * *capacity);
    void *grown = sinew_allocate(&world->allocator, larger, item_size), *old;
    if (!grown) return FAIL_MEMORY(error);
    memcpy(&old, array, sizeof old);
    if (old) memcpy(grown, old, *capacity * item_size);
    sinew_free(&world->allocator, old);
    memcpy(array, &grown, sizeof grown);
    *capacity = larger;
    return SINEW_OK;
}

sinew_result sinew_world_create(const sinew_world_desc *desc, sinew_world **out,
                                sinew_error *error) {
    static const sinew_world_desc defaults;
    REQUIRE_OUT(out, error);
    if (!desc) desc = &defaults;
    REQUIRE_DESC(desc, error);
    sinew_world *world = sinew_allocate(desc->allocator, 1, sizeof *world);
    if (!world) return FAIL_MEMORY(error);
    if (desc->allocator) world->allocator = *desc->allocator;
    world->on_event = desc->on_event;
    world->filter = desc->filter;
    world->on_branch = desc->on_branch;
    world->user = desc->user;
    sn_connect_host(world);
    sinew_evaluator_desc own = {.isa = desc->isa,
                                .allocator = desc->allocator,
                                .ground = desc->ground,
                                .user = desc->user},
                         workers = own;
    workers.threads = desc->threads;
    workers.jobs = desc->jobs;
    sinew_result result = sinew_evaluator_create(&workers, &world->evaluator, error);
    if (!result) result = sinew_evaluator_create(&own, &world->own_evaluator, error);
    if (!result) result = sn_reserve_events(world, SN_LEAST_QUEUE, error);
    if (result) sinew_world_destroy(world);
    *out = result ? NULL : world;
    return result;
}

void sinew_world_destroy(sinew_world *world) {
    if (!world) return;
    if (world->phase == SN_UPDATED) sinew_world_finish(world, NULL);
    if (world->phase == SN_OPEN) sinew_world_end(world, NULL);

    /* A handler may create characters even now. */
    while (world->character_count && world->phase == SN_IDLE) {
        for (uint32_t i = 0; i < world->seat_count; i++) {
            sn_drop_events(&world->queue, world->queue.delivered);
            sinew_character_destroy(sn_handle_at(world, i));
        }
    }
    if (world->phase != SN_IDLE) return;
    world->queue.count = 0;
    sn_kits_sweep(world);
    for (uint32_t i = 0; i < world->guest_count; i++) sn_take_release(&world->host.guests[i]);
    for (uint32_t i = 0; i < world->post_count; i++) sn_post_release(&world->posts[i]);
    for (uint32_t i = 0; i < world->added_graph_count; i++)
        sinew_graph_release(world->added_graphs[i]);
    for (uint32_t i = 0; i < world->added_clip_count; i++)
        sinew_clip_release(world->added_clips[i]);
    sinew_evaluator_destroy(world->evaluator);
    sinew_evaluator_destroy(world->own_evaluator);
    sinew_allocator allocator = world->allocator;
    void *blocks[] = {world->seats,
                      world->order,
                      world->followers,
                      world->chosen,
                      world->chunks,
                      world->claims,
                      world->posts,
                      (void *)world->added_graphs,
                      (void *)world->added_clips,
                      world->host.guests,
                      world->scratch,
                      world->queue.events,
                      world};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) sinew_free(&allocator, blocks[i]);
}

uint32_t sinew_world_character_count(const sinew_world *world) {
    return world->character_count;
}

sinew_result sn_check_seconds(double seconds, const char *what, sinew_error *error) {
    if (seconds >= 0 && seconds <= 1e9) return SINEW_OK;
    return FAIL(error, INVALID_ARGUMENT, "%s is %g, but must be from 0 to 1e9 seconds", what,
                seconds);
}

static sinew_result busy(sinew_error *error) {
    return FAIL(error, BUSY,
                "the world is updating; call this from an event handler, or after the step");
}

sinew_result sn_world_get(sinew_world *world, sinew_error *error) {
    REQUIRE(world, error);
    if (world->phase == SN_WORKING) return busy(error);
    sn_job_join(world);
    return SINEW_OK;
}

sinew_result sn_no_character(sinew_character handle, sinew_error *error) {
    return FAIL(error, NOT_FOUND,
                handle.world ? "the character has been destroyed"
                             : "the character's handle is zero");
}

sinew_result sn_character_await(sinew_character handle, sinew_error *error) {
    if (handle.world->phase == SN_OPEN) sn_job_await(handle.world, handle.index);
    return handle.world->phase == SN_WORKING ? busy(error) : SINEW_OK;
}
