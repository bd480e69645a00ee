/* A character's life: creating, resetting and destroying it. */
#include "world/world.h"

enum { USUAL_EVENTS = 32, MOST_EVENTS = 4096 };

sinew_result sn_character_allocate(sinew_world *world, const sinew_graph *graph,
                                   const sinew_mesh *mesh, uint32_t max_events, sn_character **out,
                                   sinew_error *error) {
    sn_kit *kit;
    TRY(sn_kit_acquire(world, graph, mesh, max_events, &kit, error));
    uint8_t *block = sinew_allocate(&world->allocator, kit->size, 1);
    if (!block) {
        sn_kit_release(world, kit);
        return FAIL_MEMORY(error);
    }
    *out = (sn_character *)block;
    **out = (sn_character){
        .instance = {.graph = kit->graph,
                     .state = (sn_state *)(block + kit->state),
                     .ops = (sinew_op *)(block + kit->ops),
                     .arguments = block + kit->arguments,
                     .events = (sn_event *)(block + kit->events),
                     .mesh = mesh,
                     .max_events = graph->has_notifies || graph->max_montages ? max_events : 0,
                     .host = &world->host,
                     .snapshots = (sinew_pose **)(block + kit->snapshots),
                     .history = block + kit->history,
                     .history_offsets = kit->history_offsets},
        .kit = kit,
        .front = (sn_output *)(block + kit->output),
        .wants_pose = true,
        .snaps = true};
    size_t pose_size = sinew_pose_bytes(mesh);
    for (uint32_t i = 0; i < sn_snapshot_places(graph); i++)
        (*out)->instance.snapshots[i] =
            sinew_pose_init(mesh, block + kit->poses + i * pose_size, pose_size);
    return SINEW_OK;
}

void sn_seat_character(sinew_world *world, uint32_t index, sn_character *character) {
    sn_seat *seat = &world->seats[index];
    const sn_instance *instance = &character->instance;
    const sn_settings *settings = &character->settings;
    if (seat->character != character) {
        world->order_is_stale |= !seat->character || seat->mesh_hash != instance->mesh->hash;
        character->instance.seat = index;
        seat->character = character;
        seat->mesh_hash = instance->mesh->hash;
    }
    seat->hidden = instance->state->view.hidden;
    seat->follows = sn_is_follower(character);
    seat->never_skip = instance->state->view.never_skip;
    world->any_on_caller |= seat->on_caller = sn_needs_caller(world, character);
    world->any_attended |= seat->attended = instance->hooks || instance->graph->pre_updated_count ||
                                            settings->sources || settings->recording;
}

void sn_character_free(sinew_world *world, sn_character *character) {
    sn_extras_free(world, character->extras);
    sn_recording_free(world, character->settings.recording);
    sinew_free(&world->allocator, character->settings.sources);
    sinew_free(&world->allocator, character->spare);
    sn_kit_release(world, character->kit);
    sinew_free(&world->allocator, character);
}

/* It runs as a handler does, and may move the character to another graph. */
static void call_hook(sinew_character handle, void (*hook)(sinew_character, void *)) {
    sn_phase phase = handle.world->phase;
    handle.world->phase = SN_DELIVERING;
    if (hook) hook(handle, sn_character_of(handle)->instance.user);
    handle.world->phase = phase;
}

void sn_character_start(sinew_character handle, bool plan, bool evaluate) {
    const sinew_hooks *hooks = sn_character_of(handle)->instance.hooks;
    if (hooks) call_hook(handle, hooks->on_init);
    sn_character *character = sn_character_of(handle);
    character->holds_pose &= !plan;
    if (plan) sn_replan(character);
    if (evaluate && !sn_is_follower(character)) {
        character->snaps = character->jumps = true;
        sn_pose_now(character);
        if (handle.world->phase != SN_OPEN && !handle.world->links_are_stale)
            sn_update_followers_of(character);
    }
    if (hooks) call_hook(handle, hooks->on_ready);
}

static sinew_result make_room(sinew_world *world, uint32_t count, sinew_error *error) {
    TRY(sn_world_reserve(world, &world->seats, &world->seat_capacity, count, sizeof(sn_seat),
                         error));
    TRY(sn_world_reserve(world, &world->order, &world->order_capacity, count, sizeof(sn_ranked),
                         error));
    TRY(sn_world_reserve(world, &world->chunks, &world->chunk_capacity, count / SN_LANES + 1,
                         sizeof(sn_chunk), error));
    if (world->claims) TRY(sn_reserve_budget(world, count, error));
    return sn_world_reserve(world, &world->queue.events, &world->queue.capacity, count + count / 4,
                            sizeof(sinew_event), error);
}

static sinew_result create(sinew_world *world, const sinew_character_desc *desc,
                           const sinew_graph *graph, sinew_character *out, sinew_error *error) {
    TRY(make_room(world, world->character_count + 1, error));
    const sinew_mesh *mesh = desc->mesh ? desc->mesh : sn_graph_mesh(graph);
    sinew_graph *joined;
    sn_character *character;
    TRY(sn_with_post_process(world, graph, mesh, &joined, error));
    sinew_result result = sn_character_allocate(
        world, joined, mesh, desc->max_events ? desc->max_events : USUAL_EVENTS, &character, error);
    if (!result) character->kit->automatic |= !desc->graph && joined == graph;
    bool edited = joined != graph;
    sinew_graph_release(joined);
    TRY(result);
    character->settings = (sn_settings){.own_mesh = desc->mesh != NULL,
                                        .automatic = !desc->graph,
                                        .on_caller = desc->on_caller,
                                        .between_ticks = desc->between_ticks,
                                        .edited = edited};
    character->instance.user = desc->user;
    character->instance.hooks = desc->hooks;
    sn_instance_init(&character->instance, desc->seed);
    character->instance.state->view.turn = world->turns + world->births;

    uint32_t index = world->first_free ? world->first_free - 1 : world->seat_count++;
    sn_seat *seat = &world->seats[index];
    world->first_free = seat->place;
    *seat = (sn_seat){.generation = seat->generation == UINT32_MAX ? 1 : seat->generation + 1,
                      .significance = 1,
                      .cost = -1,
                      .born = world->births++,
                      .signalled_in = world->turns - UINT16_MAX};
    sn_seat_character(world, index, character);
    if (desc->between_ticks || character->kit->interpolates || world->double_buffered)
        sn_mark_stale(character);
    world->character_count++;
    *out = sn_handle_at(world, index);
    if (desc->hooks && desc->hooks->on_init) sn_pose_now(character);
    sn_character_start(*out, !desc->no_first_pose, true);
    if (desc->hooks) sn_world_deliver(world);
    return SINEW_OK;
}

sinew_result sinew_character_create(sinew_world *world, const sinew_character_desc *desc,
                                    sinew_character *out, sinew_error *error) {
    REQUIRE(out, error);
    *out = (sinew_character){0};
    TRY(sn_world_get(world, error));
    REQUIRE_DESC(desc, error);
    if (desc->hooks) REQUIRE_DESC(desc->hooks, error);
    if (!desc->graph == !desc->model)
        return FAIL(error, INVALID_ARGUMENT, "a character needs either a graph or a model");
    if (desc->max_events > MOST_EVENTS)
        return FAIL(error, LIMIT, "max_events is over the limit of %d", MOST_EVENTS);
    if (desc->graph) return create(world, desc, desc->graph, out, error);
    sinew_graph *graph;
    TRY(sn_automatic_graph(world, desc->model, &graph, error));
    sinew_result result = create(world, desc, graph, out, error);
    sinew_graph_release(graph);
    return result;
}

bool sinew_character_exists(sinew_character character) {
    return sn_character_of(character) != NULL;
}

void sn_character_wind_down(sinew_character handle) {
    sinew_world *world = handle.world;
    sn_seat *seat = &world->seats[handle.index];
    sn_character *character = seat->character;
    if (!sn_find_room_for_events(world, character->instance.event_count) ||
        !sn_gather_events(world, handle.index, &character->instance) ||
        !sn_find_room_for_events(world, sn_min_u32(sn_most_farewells(&character->instance),
                                                   character->kit->event_room))) {
        world->has_lingering = true;
        return;
    }
    uint64_t mode = sinew_float_mode_enter();
    sn_instance_wind_down(&character->instance,
                          character->settings.doomed ? SINEW_REASON_DESTROYED : SINEW_REASON_RESET);
    sinew_float_mode_leave(mode);
    sn_gather_events(world, handle.index, &character->instance);
    character->settings.to_reset = false;
    if (!character->settings.doomed) {
        character->instance.state->owed = 0;
        character->instance.state->view.started = false;
        RECORD(character, "wind_down", "");
        sn_character_start(handle, true, true);
        return;
    }
    world->links_are_stale |= sn_is_follower(character) || character->first_follower;
    sn_character_free(world, character);
    *seat = (sn_seat){.generation = seat->generation, .place = world->first_free};
    world->first_free = handle.index + 1;
    world->character_count--;
    world->order_is_stale = true;
}

void sn_finish_waiting(sinew_world *world) {
    world->has_waiting = world->has_lingering = false;
    for (uint32_t i = 0; i < world->seat_count; i++) {
        const sn_character *character = world->seats[i].character;
        if (character && (character->settings.doomed || character->settings.to_reset))
            sn_character_wind_down(sn_handle_at(world, i));
    }
}

static void wind_down_soon(sinew_character handle) {
    if (handle.world->phase == SN_DELIVERING || handle.world->phase == SN_OPEN) {
        handle.world->has_waiting = true;
    } else {
        sn_character_wind_down(handle);
        sn_world_deliver(handle.world);
    }
}

void sinew_character_destroy(sinew_character character) {
    sn_character *own;
    if (sn_character_get(character, &own, NULL)) return;
    own->settings.doomed = true;
    wind_down_soon(character);
}

sinew_result sinew_character_reset(sinew_character character, sinew_error *error) {
    CHARACTER(own, character, error);
    TRY(sn_reserve_events(character.world, sn_most_farewells(&own->instance), error));
    own->settings.to_reset = true;
    sn_instance_forget_orders(&own->instance);
    RECORD(own, "forget_orders", "");
    wind_down_soon(character);
    return SINEW_OK;
}
