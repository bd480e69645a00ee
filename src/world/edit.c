/* Moving characters to other graphs. All that can fail comes first, so a failure changes nothing.
 */
#include "world/world.h"

#include <string.h>

static const sinew_mesh *mesh_for(const sn_character *character, const sinew_graph *graph) {
    return character->settings.own_mesh ? character->instance.mesh : sn_graph_mesh(graph);
}

sinew_result sn_prepare_successor(const sn_character *old, const sinew_graph *graph,
                                  sn_character **out, sinew_error *error) {
    TRY(sn_character_allocate(sn_world_of(&old->instance), graph, mesh_for(old, graph),
                              old->kit->max_events, out, error));
    (*out)->instance.user = old->instance.user;
    (*out)->instance.hooks = old->instance.hooks;
    (*out)->instance.seat = old->instance.seat;
    return SINEW_OK;
}

void sn_succeed(sn_character *successor, sn_character *old) {
    sinew_world *world = sn_world_of(&old->instance);
    const sinew_mesh *mesh = successor->instance.mesh, *old_mesh = old->instance.mesh;
    sn_publish(old);
    successor->settings = old->settings;
    old->settings = (sn_settings){0};
    for (uint32_t i = 0; i < old_mesh->bones.count; i++) {
        int32_t bone = sn_pins_of(old)[i]
                           ? sinew_mesh_find_bone(mesh, old_mesh->bones.items[i].name).index
                           : SINEW_NONE;
        if (bone != SINEW_NONE) sn_pins_of(successor)[bone] = true;
    }
    successor->front->revision = old->front->revision;
    if (mesh->hash == old_mesh->hash) {
        memcpy(successor->front, old->front, successor->kit->output_size);
        successor->front->lod =
            sn_min_u32(old->front->lod, successor->instance.graph->lods.count - 1);
        successor->share = old->share;
        successor->wants_pose = old->wants_pose;
        successor->settled = old->settled;
        successor->snaps = old->snaps;
        successor->jumps = old->jumps;
        successor->evaluated = old->evaluated;
        successor->skin_is_stale = old->skin_is_stale;
    } else {
        successor->settings.skin_buffer = NULL;
    }
    if (mesh == old_mesh && old->extras) {
        sn_extras *prepared = successor->extras;
        successor->extras = old->extras;
        old->extras = prepared;
        for (int i = 0; prepared && i < SN_KEPT_POSES; i++) {
            if (successor->extras->poses[i]) continue;
            successor->extras->poses[i] = prepared->poses[i];
            prepared->poses[i] = NULL;
        }
    }
    world->links_are_stale |= sn_is_follower(successor) || old->first_follower;
    sn_seat_character(world, old->instance.seat, successor);
    sn_mark_stale(successor);
    sn_character_free(world, old);
}

static void move(sinew_world *world, sn_character *successor, bool is_edit) {
    uint32_t index = successor->instance.seat;
    sn_character *old = world->seats[index].character;
    bool same_mesh = successor->instance.mesh->hash == old->instance.mesh->hash;
    sn_gather_events(world, index, &old->instance);
    uint64_t mode = sinew_float_mode_enter();
    sn_instance_migrate(&successor->instance, &old->instance);
    sinew_float_mode_leave(mode);
    sn_gather_events(world, index, &old->instance);
    sn_gather_events(world, index, &successor->instance);
    sn_succeed(successor, old);
    successor->settings.automatic &= is_edit;
    successor->settings.touched = successor->settings.edited = true;
    if (successor->settings.recording) sn_record_graph(successor);
    sn_replan(successor);
    if (!same_mesh) sn_pose_now(successor);
}

static void call_hooks(sinew_character handle) {
    const sn_character *character = sn_character_of(handle);
    if (character && character->instance.hooks) sn_character_start(handle, true, false);
}

sinew_result sn_move_one(sinew_character handle, const sinew_graph *graph, bool is_edit,
                         sinew_error *error) {
    TRY(sn_world_get(handle.world, error));
    TRY(sn_reserve_events(handle.world, sn_most_farewells(&sn_character_of(handle)->instance),
                          error));
    sn_character *successor;
    TRY(sn_prepare_successor(sn_character_of(handle), graph, &successor, error));
    move(handle.world, successor, is_edit);
    if (!is_edit) call_hooks(handle);
    sn_world_deliver(handle.world);
    return SINEW_OK;
}

sinew_result sn_move_through(sinew_character handle, const sinew_graph *between,
                             const sinew_graph *graph, sinew_error *error) {
    TRY(sn_world_get(handle.world, error));
    TRY(sn_reserve_events(handle.world, sn_most_farewells(&sn_character_of(handle)->instance),
                          error));
    sn_character *first, *second;
    TRY(sn_prepare_successor(sn_character_of(handle), between, &first, error));
    sinew_result result = sn_prepare_successor(sn_character_of(handle), graph, &second, error);
    if (result) {
        sn_character_free(handle.world, first);
        return result;
    }
    move(handle.world, first, true);
    move(handle.world, second, true);
    sn_world_deliver(handle.world);
    return SINEW_OK;
}

sinew_result sinew_character_set_graph(sinew_character character, const sinew_graph *graph,
                                       sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE(graph, error);
    sinew_graph *joined;
    TRY(sn_with_post_process(character.world, graph, mesh_for(own, graph), &joined, error));
    sinew_result result = sn_move_one(character, joined, false, error);
    sinew_graph_release(joined);
    return result;
}

sinew_result sinew_character_edit(sinew_character character, const sinew_builder *builder,
                                  sinew_error *error) {
    CHARACTER(own, character, error);
    sinew_graph *graph;
    TRY(sinew_builder_finish(builder, NULL, NULL, &graph, error));
    sinew_result result = sn_instance_check_edit(&own->instance, graph, error);
    if (!result) result = sn_move_one(character, graph, true, error);
    sinew_graph_release(graph);
    return result;
}

sinew_result sn_move_all(sinew_world *world, sn_choose_fn choose, const void *context, bool is_edit,
                         sinew_error *error) {
    uint32_t count = world->seat_count;
    sn_character **moved = sinew_allocate(&world->allocator, count, sizeof(void *));
    if (!moved) return FAIL_MEMORY(error);
    sinew_result result = SINEW_OK;
    uint64_t events = 0;
    for (uint32_t i = 0; !result && i < count; i++) {
        const sn_character *old = world->seats[i].character;
        sinew_graph *graph = NULL;
        if (old) result = choose(old, context, &graph, error);
        if (graph && !result) result = sn_prepare_successor(old, graph, &moved[i], error);
        if (graph && !result) events += sn_most_farewells(&old->instance);
        sinew_graph_release(graph);
    }
    if (!result) result = sn_reserve_events(world, events, error);
    for (uint32_t i = 0; i < count; i++) {
        if (moved[i] && result) sn_character_free(world, moved[i]);
        if (moved[i] && !result) move(world, moved[i], is_edit);
    }
    for (uint32_t i = 0; !result && !is_edit && i < count; i++) {
        if (moved[i]) call_hooks(sn_handle_at(world, i));
    }
    sinew_free(&world->allocator, (void *)moved);
    return result;
}

static sinew_result choose_replacement(const sn_character *character, const void *context,
                                       sinew_graph **out, sinew_error *error) {
    const sinew_graph *const *graphs = context;
    sinew_world *world = sn_world_of(&character->instance);
    sinew_graph *old;
    TRY(sn_with_post_process(world, graphs[0], character->instance.mesh, &old, error));
    bool has_it = sn_graphs_equal(character->instance.graph, old) ||
                  sn_graphs_equal(character->instance.graph, graphs[0]);
    sinew_graph_release(old);
    return has_it
               ? sn_with_post_process(world, graphs[1], mesh_for(character, graphs[1]), out, error)
               : SINEW_OK;
}

sinew_result sinew_world_replace_graph(sinew_world *world, const sinew_graph *old_graph,
                                       const sinew_graph *graph, sinew_error *error) {
    TRY(sn_world_get(world, error));
    REQUIRE(old_graph, error);
    REQUIRE(graph, error);
    const sinew_graph *const graphs[] = {old_graph, graph};
    TRY(sn_move_all(world, choose_replacement, (const void *)graphs, false, error));
    sn_world_deliver(world);
    return SINEW_OK;
}
