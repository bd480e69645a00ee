/* A whole update: montages, the walk, notifies and root motion. */
#include "graph/montage/montage.h"
#include "graph/run/live.h"
#include "graph/run/motion.h"
#include "graph/run/notifies.h"
#include "graph/run/walk.h"
#include "pose/check.h"
#include "pose/curves.h"

#include <string.h>

size_t sn_update_scratch_size(const sinew_graph *graph, uint32_t max_events) {
    return graph->room.ops * sizeof(sinew_op) +
           graph->room.voices * (sizeof(sn_voice) + sizeof(sn_play)) +
           graph->room.reads * sizeof(sn_cache_read) + graph->layout.slot_count * sizeof(sn_watch) +
           sn_round_up(sn_notify_scratch_size(graph, max_events), 8) +
           graph->max_montages * sizeof(sn_stretch[SN_MOST_STRETCHES]);
}

void sn_instance_init(sn_instance *instance, uint64_t seed) {
    const sinew_graph *graph = instance->graph;
    sn_state *state = instance->state;
    state->world = sinew_transform_identity();
    state->random = seed;
    state->rate = 1;
    state->motion = SN_NO_MOTION;
    state->motion_mode = (uint8_t)graph->motion_mode;
    if (graph->float_count)
        memcpy(state->params, graph->defaults, graph->float_count * sizeof(float));
}

/* Field by field, as clearing the whole is slow. It leaves out what only a walk uses. */
SN_INLINE void start_at_rest(sinew_update *u, const sn_instance *instance) {
    static const sn_running none;
    sn_state *state = u->state = instance->state;
    u->graph = instance->graph;
    u->instance = (sn_instance *)instance;
    u->dt = u->tested_duration = 0;
    u->stamp = u->previous_stamp = state->stamp;
    u->preview = u->holds_events = u->broken = false;
    u->flow = (sn_flow){1, 1, 1, -1, 1, sn_root_frame(u), .sink = SN_NO_SINK};
    u->running = (sn_running *)&none;
    u->tested = NULL;
    u->argument_bytes = u->voice_count = u->play_count = u->read_count = u->watch_count =
        u->stretch_count = u->section_events = 0;
}

sinew_update sn_update_at_rest(const sn_instance *instance) {
    sinew_update u = {0};
    start_at_rest(&u, instance);
    return u;
}

void sn_instance_pre_update(const sn_instance *instance) {
    const sinew_graph *graph = instance->graph;
    for (uint32_t i = 0; i < graph->pre_updated_count; i++) {
        const sinew_node *node = graph->pre_updated[i];
        node->type->pre_update(node->definition,
                               sn_part(instance->state, graph->layout.latched + node->latched),
                               instance->user);
    }
}

SN_INLINE void vet_plan(const sinew_update *u) {
    sn_instance *instance = u->instance;
    sn_plan_needs needs;
    bool foreign = u->graph->source.node_type_count > 0;
    if (!u->broken && (!foreign || (!sn_check_plan(instance->mesh, instance->ops,
                                                   instance->op_count, &needs, NULL) &&
                                    needs.result != SN_ADDITIVE)))
        return;
    instance->op_count = 0;
    u->state->broken_plans++;
}

/* Gives the scratch memory that is left, for the notifies. */
SN_INLINE void *begin(sinew_update *u, sn_instance *instance, double dt, void *scratch) {
    const sinew_graph *graph = instance->graph;
    sn_state *state = instance->state;
    start_at_rest(u, instance);
    u->dt = state->paused ? 0 : dt;

    u->spare_ops = scratch;
    u->voices = (sn_voice *)(u->spare_ops + graph->room.ops);
    u->plays = (sn_play *)(u->voices + graph->room.voices);
    u->reads = (sn_cache_read *)(u->plays + graph->room.voices);
    u->watches = (sn_watch *)(u->reads + graph->room.reads);
    u->stretches = (sn_stretch *)(u->watches + graph->layout.slot_count);
    return u->stretches + (size_t)graph->max_montages * SN_MOST_STRETCHES;
}

SN_INLINE void walk(sinew_update *u) {
    u->stamp = ++u->state->stamp ? u->state->stamp : ++u->state->stamp;
    sn_walk(u);
    vet_plan(u);
}

void sn_instance_update(sn_instance *instance, double dt, bool walks, void *scratch) {
    const sinew_graph *graph = instance->graph;
    sn_state *state = instance->state;
    sinew_update u;
    scratch = begin(&u, instance, dt, scratch);
    instance->dt = u.dt;
    state->updates++;
    if (graph->max_montages && (sn_stage_of(instance)->count | sn_stage_of(instance)->waiting))
        sn_step_shows(&u);
    if (walks && instance->hooks && instance->hooks->on_worker)
        instance->hooks->on_worker(&u, instance->user);
    if (walks) walk(&u);
    if (graph->has_notifies) sn_collect_notifies(&u, scratch);
    if (!state->view.montages_stay) state->view.montages_stay = !sn_montage_moves(instance);
    if (graph->has_motion || !state->view.montages_stay) sn_collect_motion(&u);
    if (u.stretch_count) sn_remove_ended_shows(&u);

    for (uint32_t i = 0; i < graph->live_sources.count; i++) sn_live_at(instance, i)->age += u.dt;
    if (walks) state->view.teleported = false;
    for (uint32_t i = 0; i < graph->trigger_count; i++) state->params[graph->triggers[i]] = 0;
    float *curves = sn_part(state, graph->layout.curves);
    for (uint32_t i = 0; walks && i < graph->curves.count; i++)
        sn_plan_curve(instance->ops, instance->op_count, NULL, graph->curves.names[i], &curves[i]);
}

void sn_instance_preview(sn_instance *instance, void *scratch) {
    const sinew_graph *graph = instance->graph;
    sn_state *state = instance->state;
    instance->state = memcpy(scratch, state, graph->layout.size);
    sinew_update u;
    begin(&u, instance, 0, (char *)scratch + graph->layout.size);
    u.preview = true;
    walk(&u);
    const sn_slot_use *uses = sn_slot_uses(instance);
    instance->state = state;

    /* Montages need these even if the graph is never updated. */
    if (graph->max_montages && !state->stamp)
        memcpy(sn_slot_uses(instance), uses, graph->slots.count * sizeof *uses);
}

void sn_instance_wind_down(sn_instance *instance, sinew_reason reason) {
    const sinew_graph *graph = instance->graph;
    sinew_update u = sn_update_at_rest(instance);
    sn_close_windows(&u, reason == SINEW_REASON_REPLACED ? SINEW_REASON_INTERRUPTED : reason);
    sn_reset_node(&u, graph->root, u.flow.frame);
    for (uint32_t i = 0; i < graph->cache_count; i++)
        sn_reset_node(&u, graph->caches[i].node, u.flow.frame);
    sn_send_waiting(instance);
    while (sn_show_count(instance)) sn_cut_show(&u, 0, reason);
    memset(sn_part(u.state, graph->layout.curves), 0,
           graph->layout.commands - graph->layout.curves);
}

void sn_instance_forget_orders(const sn_instance *instance) {
    const sinew_graph *graph = instance->graph;
    memset(sn_part(instance->state, graph->layout.commands), 0,
           graph->machine_count * sizeof(sn_command));
}
