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
        .matrices = (sinew_matrix *)(block + kit->matrices),
        .morph_weights = (float *)(block + kit->morphs),
        .kit = kit};
    size_t pose_size = sinew_pose_bytes(mesh);
    for (uint32_t i = 0; i < graph->snapshots.count; i++)
        (*out)->instance.snapshots[i] =
            sinew_pose_init(mesh, block + kit->poses + i * pose_size, pose_size);
    return SINEW_OK;
}

void sn_seat_character(sinew_world *world, uint32_t index, sn_character *character) {
    sn_seat *seat = &world->seats[index];
    world->order_is_stale |= !seat->character || seat->mesh_hash != character->instance.mesh->hash;
    character->instance.seat = index;
    seat->character = character;
    seat->mesh_hash = character->instance.mesh->hash;
    seat->on_caller = sn_needs_caller(world, &character->instance);
    world->any_on_caller |= seat->on_caller;
}

void sn_character_free(sinew_world *world, sn_character *character) {
    sn_kit_release(world, character->kit);
    sinew_free(&world->allocator, character);
}

void sn_character_preview(sinew_world *world, sn_character *character, bool evaluate) {
    sn_phase phase = world->phase;
    world->phase = SN_WORKING;
    sn_instance_pre_update(&character->instance);
    uint64_t mode = sinew_float_mode_enter();
    sn_instance_preview(&character->instance, world->scratch);
    sinew_evaluation evaluation = sn_evaluation_of(character);
    if (evaluate) sn_worker_run(sn_evaluator_worker(world->evaluator, 0), &evaluation, 1);
    character->evaluated |= evaluate;
    sinew_float_mode_leave(mode);
    world->phase = phase;
}

static sinew_result create(sinew_world *world, const sinew_character_desc *desc,
                           const sinew_graph *graph, sinew_character *out, sinew_error *error) {
    uint32_t count = world->character_count + 1;
    TRY(sn_world_reserve(world, &world->seats, &world->seat_capacity, count, sizeof(sn_seat),
                         error));
    TRY(sn_world_reserve(world, &world->order, &world->order_capacity, count, sizeof(sn_ranked),
                         error));
    TRY(sn_world_reserve(world, &world->queue.events, &world->queue.capacity, 2 * count,
                         sizeof(sinew_event), error));
    sn_character *character;
    TRY(sn_character_allocate(world, graph, desc->mesh ? desc->mesh : sn_graph_mesh(graph),
                              desc->max_events ? desc->max_events : USUAL_EVENTS, &character,
                              error));
    character->own_mesh = desc->mesh != NULL;
    character->automatic = !desc->graph;
    character->kit->automatic |= !desc->graph;
    character->instance.user = desc->user;
    sn_instance_init(&character->instance, desc->seed);
    sn_character_preview(world, character, true);

    uint32_t index = world->first_free ? world->first_free - 1 : world->seat_count++;
    sn_seat *seat = &world->seats[index];
    world->first_free = seat->next_free;
    *seat = (sn_seat){.generation = seat->generation == UINT32_MAX ? 1 : seat->generation + 1};
    sn_seat_character(world, index, character);
    world->character_count = count;
    *out = sn_handle_at(world, index);
    return SINEW_OK;
}

sinew_result sinew_character_create(sinew_world *world, const sinew_character_desc *desc,
                                    sinew_character *out, sinew_error *error) {
    REQUIRE(out, error);
    *out = (sinew_character){0};
    REQUIRE(world, error);
    REQUIRE_DESC(desc, error);
    if (!desc->graph == !desc->model)
        return FAIL(error, INVALID_ARGUMENT, "a character needs either a graph or a model");
    if (desc->max_events > MOST_EVENTS)
        return FAIL(error, LIMIT, "max_events is over the limit of %d", MOST_EVENTS);
    if (world->phase == SN_WORKING) return FAIL(error, BUSY, "the world is updating");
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

static void wind_down(sinew_world *world, uint32_t index) {
    sn_seat *seat = &world->seats[index];
    sn_character *character = seat->character;
    uint64_t mode = sinew_float_mode_enter();
    sn_instance_wind_down(&character->instance,
                          character->doomed ? SINEW_REASON_DESTROYED : SINEW_REASON_RESET);
    sinew_float_mode_leave(mode);
    sn_gather_events(world, index, &character->instance);
    character->to_reset = false;
    if (!character->doomed) {
        sn_character_preview(world, character, true);
        return;
    }
    sn_character_free(world, character);
    seat->character = NULL;
    seat->next_free = world->first_free;
    world->first_free = index + 1;
    world->character_count--;
    world->order_is_stale = true;
}

void sn_finish_waiting(sinew_world *world) {
    world->has_waiting = false;
    for (uint32_t i = 0; i < world->seat_count; i++) {
        const sn_character *character = world->seats[i].character;
        if (character && (character->doomed || character->to_reset)) wind_down(world, i);
    }
}

static void wind_down_soon(sinew_character handle) {
    if (handle.world->phase == SN_DELIVERING) {
        handle.world->has_waiting = true;
    } else {
        wind_down(handle.world, handle.index);
        sn_world_deliver(handle.world);
    }
}

void sinew_character_destroy(sinew_character character) {
    sn_character *own;
    if (sn_character_get(character, &own, NULL)) return;
    own->doomed = true;
    wind_down_soon(character);
}

sinew_result sinew_character_reset(sinew_character character, sinew_error *error) {
    CHARACTER(own, character, error);
    own->to_reset = true;
    sn_instance_forget_orders(&own->instance);
    wind_down_soon(character);
    return SINEW_OK;
}
