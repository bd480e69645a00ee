/* Moving characters to other graphs. All that can fail comes first, so a failure changes nothing.
 */
#include "world/world.h"

#include <string.h>

static sinew_result prepare(sinew_world *world, const sn_character *old, const sinew_graph *graph,
                            sn_character **out, sinew_error *error) {
    return sn_character_allocate(world, graph,
                                 old->own_mesh ? old->instance.mesh : sn_graph_mesh(graph),
                                 old->kit->max_events, out, error);
}

static void move(sinew_world *world, uint32_t index, sn_character *character, bool is_edit) {
    sn_seat *seat = &world->seats[index];
    sn_character *old = seat->character;
    const sinew_mesh *mesh = character->instance.mesh;
    character->own_mesh = old->own_mesh;
    character->automatic = old->automatic && is_edit;
    character->doomed = old->doomed;
    character->to_reset = old->to_reset;
    character->evaluated = old->evaluated;
    character->instance.user = old->instance.user;
    character->instance.seat = index;
    uint64_t mode = sinew_float_mode_enter();
    sn_instance_migrate(&character->instance, &old->instance);
    sinew_float_mode_leave(mode);
    sn_gather_events(world, index, &old->instance);
    sn_gather_events(world, index, &character->instance);

    bool same_mesh = mesh->hash == seat->mesh_hash;
    if (same_mesh) {
        memcpy(character->matrices, old->matrices, mesh->bones.count * sizeof(sinew_matrix));
        memcpy(character->morph_weights, old->morph_weights, mesh->morph_count * sizeof(float));
    }
    sn_character_preview(world, character, !same_mesh);
    sn_seat_character(world, index, character);
    sn_character_free(world, old);
}

static sinew_result move_one(sinew_character handle, const sn_character *old,
                             const sinew_graph *graph, bool is_edit, sinew_error *error) {
    sn_character *character;
    TRY(prepare(handle.world, old, graph, &character, error));
    move(handle.world, handle.index, character, is_edit);
    sn_world_deliver(handle.world);
    return SINEW_OK;
}

sinew_result sinew_character_set_graph(sinew_character character, const sinew_graph *graph,
                                       sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE(graph, error);
    return move_one(character, own, graph, false, error);
}

sinew_result sinew_character_edit(sinew_character character, const sinew_builder *builder,
                                  sinew_error *error) {
    CHARACTER(own, character, error);
    sinew_graph *graph;
    TRY(sinew_builder_finish(builder, NULL, NULL, &graph, error));
    sinew_result result = sn_instance_check_edit(&own->instance, graph, error);
    if (!result) result = move_one(character, own, graph, true, error);
    sinew_graph_release(graph);
    return result;
}

sinew_result sinew_world_replace_graph(sinew_world *world, const sinew_graph *old_graph,
                                       const sinew_graph *graph, sinew_error *error) {
    REQUIRE(world, error);
    REQUIRE(old_graph, error);
    REQUIRE(graph, error);
    if (world->phase == SN_WORKING) return FAIL(error, BUSY, "the world is updating");
    sn_character **moved = sinew_allocate(&world->allocator, world->seat_count, sizeof(void *));
    if (!moved) return FAIL_MEMORY(error);
    sinew_result result = SINEW_OK;
    for (uint32_t i = 0; !result && i < world->seat_count; i++) {
        const sn_character *old = world->seats[i].character;
        if (old && sn_graphs_equal(old->instance.graph, old_graph))
            result = prepare(world, old, graph, &moved[i], error);
    }
    for (uint32_t i = 0; i < world->seat_count; i++) {
        if (moved[i] && result) sn_character_free(world, moved[i]);
        if (moved[i] && !result) move(world, i, moved[i], false);
    }
    sinew_free(&world->allocator, (void *)moved);
    sn_world_deliver(world);
    return result;
}
