#include "pose/posing.h"
#include "world/world.h"

enum { SMALL_HISTORY = 1024 };

static size_t place(sn_kit *kit, size_t size, size_t alignment) {
    size_t offset = sn_round_up(kit->size, alignment);
    kit->size = offset + size;
    return offset;
}

static void lay_out(sn_kit *kit) {
    const sinew_graph *graph = kit->graph;
    const sinew_mesh *mesh = kit->mesh;
    sn_history_lay_out(graph, mesh, kit->history_offsets);
    kit->size = sizeof(sn_character);
    kit->state = place(kit, graph->layout.size, 8);
    /* A small history lies just before the plan, where it costs an update no page of its own. */
    size_t history = kit->history_offsets[graph->historian_count];
    if (history <= SMALL_HISTORY) kit->history = place(kit, history, SN_CACHE_LINE);
    kit->ops = place(kit, graph->room.ops * sizeof(sinew_op), SN_CACHE_LINE);
    kit->arguments = place(kit, graph->room.argument_bytes, 8);
    kit->event_room =
        graph->room.events + (graph->has_notifies || graph->max_montages ? kit->max_events : 0);
    kit->events = place(kit, kit->event_room * sizeof(sn_event), 8);
    kit->snapshots = place(kit, sn_snapshot_places(graph) * sizeof(void *), 8);
    kit->pins = place(kit, mesh->bones.count, 1);
    kit->morphs = sizeof(sn_output) + mesh->bones.count * sizeof(sinew_matrix);
    kit->curves = kit->morphs + mesh->morph_count * sizeof(float);
    kit->present = kit->curves + mesh->curve_count * sizeof(float);
    kit->lanes = kit->present + mesh->curve_count;
    kit->output_size = kit->lanes + sn_mesh_group_count(mesh);
    kit->output = place(kit, kit->output_size, SN_CACHE_LINE);
    kit->poses = place(kit, sn_snapshot_places(graph) * sinew_pose_bytes(mesh), 8);
    if (history > SMALL_HISTORY) kit->history = place(kit, history, SN_CACHE_LINE);
}

/* Everything that a frame could need for a list of kits, so that none allocates, and nothing for
 * those that have gone. Between updates the caller borrows its part for a copy of a history, or for
 * something the size of a pose. */
static sinew_result fit_scratch(sinew_world *world, const sn_kit *kits, sinew_error *error) {
    sn_scratch_size posing = {0};
    size_t size = 0;
    for (const sn_kit *kit = kits; kit; kit = kit->next) {
        const sinew_graph *graph = kit->graph;
        uint32_t ops = graph->room.ops + 2;
        sn_scratch_size own = sn_scratch_size_for(kit->mesh, ops, ops + SN_SPARE_POSES);
        sn_scratch_size_include(&posing, &own);
        size_t updating = sn_update_scratch_size(graph, kit->max_events) + graph->layout.size,
               borrowed = kit->history_offsets[graph->historian_count] + kit->output_size;
        if (size < updating) size = updating;
        if (size < borrowed) size = borrowed;
    }
    TRY(sn_evaluator_fit(world->evaluator, &posing, error));
    TRY(sn_evaluator_fit(world->own_evaluator, &posing, error));
    size = sn_round_up(size, SN_CACHE_LINE);
    if (size == world->scratch_size) return SINEW_OK;
    uint8_t *scratch = sinew_allocate(&world->allocator,
                                      sn_evaluator_jobs(world->evaluator)->worker_count + 1, size);
    if (!scratch) return FAIL_MEMORY(error);
    sinew_free(&world->allocator, world->scratch);
    world->scratch = scratch;
    world->scratch_size = size;
    return SINEW_OK;
}

static sinew_result check_fit(const sinew_graph *graph, const sinew_mesh *mesh,
                              sinew_error *error) {
    const sinew_skeleton *own = sn_graph_mesh(graph)->skeleton;
    if (!sn_skeletons_fit(own, mesh->skeleton))
        return sn_skeleton_mismatch(own, mesh->skeleton, "graph", error);
    for (uint32_t i = 0; i < graph->take_count; i++) {
        const sinew_clip *clip = graph->takes[i].clip;
        if (!sn_skeletons_fit(clip->skeleton, mesh->skeleton))
            return sn_clip_mismatch(clip, mesh->skeleton, error);
    }
    return SINEW_OK;
}

static uint64_t clip_bytes_of(const sinew_graph *graph) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < graph->take_count; i++) {
        const sn_take *take = &graph->takes[i];
        bytes += (take->travel ? take->travel->locked : take->clip)->asset.blob.size;
    }
    return bytes;
}

sinew_result sn_kit_acquire(sinew_world *world, const sinew_graph *graph, const sinew_mesh *mesh,
                            uint32_t max_events, sn_kit **out, sinew_error *error) {
    for (*out = world->kits; *out; *out = (*out)->next) {
        if ((*out)->mesh != mesh || (*out)->max_events != max_events ||
            ((*out)->graph != graph && !sn_graphs_equal((*out)->graph, graph)))
            continue;
        (*out)->users++;
        return SINEW_OK;
    }
    TRY(check_fit(graph, mesh, error));

    sn_kit *kit = sinew_allocate(&world->allocator, 1,
                                 sizeof *kit + (graph->historian_count + 1) * sizeof(size_t));
    if (!kit) return FAIL_MEMORY(error);
    *kit = (sn_kit){.graph = graph,
                    .mesh = mesh,
                    .runs_curves = mesh->curve_count > 0,
                    .next = world->kits,
                    .max_events = max_events,
                    .users = 1};
    lay_out(kit);
    /* An empty queue must hold any one character's events, for destroying it to need no memory. */
    sinew_result result = sn_world_reserve(world, &world->queue.events, &world->queue.capacity,
                                           kit->event_room, sizeof(sinew_event), error);
    if (!result) result = fit_scratch(world, kit, error);
    if (!result) result = sn_lods_make(&kit->lods, graph, mesh, NULL, error);
    if (result) {
        sinew_free(&world->allocator, kit);
        return result;
    }
    for (uint32_t i = 0; i < graph->lods.count; i++)
        kit->interpolates |= ((const sn_lod *)graph->lods.items)[i].interpolate;
    world->clip_bytes += clip_bytes_of(graph);
    sinew_graph_retain(graph);
    sinew_mesh_retain(mesh);
    *out = world->kits = kit;
    return SINEW_OK;
}

void sn_kit_release(sinew_world *world, sn_kit *kit) {
    world->has_idle_kits |= --kit->users == 0;
    kit->idle_since = world->frame;
}

void sn_kits_sweep(sinew_world *world) {
    if (!world->has_idle_kits) return;
    world->has_idle_kits = false;
    for (sn_kit **link = &world->kits, *kit; (kit = *link);) {
        if (kit->users || (world->queue.count && world->frame - kit->idle_since < 2)) {
            world->has_idle_kits |= !kit->users;
            link = &kit->next;
            continue;
        }
        *link = kit->next;
        world->clip_bytes -= clip_bytes_of(kit->graph);
        sn_lods_release(&kit->lods);
        sinew_graph_release(kit->graph);
        sinew_mesh_release(kit->mesh);
        sinew_free(&world->allocator, kit);
    }
}
