/* Running nodes, and what they write to the plan. */
#include "graph/run/update.h"

#include "graph/machine/machine.h"
#include "graph/run/history.h"

#include <string.h>

static void call_host(const sinew_update *u, int32_t index) {
    if (index == SINEW_NONE || u->preview) return;
    const sinew_function *function = &u->graph->source.functions[index];
    const float arguments[SINEW_MAX_FUNCTION_ARGUMENTS] = {u->flow.weight, (float)u->dt};
    function->call(arguments, u->instance->user, function->user);
}

SN_RARE void run_hooks(sinew_update *u, const sinew_node *node, void *state) {
    if (node->type->history_size) u->running->history = sn_claim_history(u, node);
    if (u->running->first && node->type->initialize)
        node->type->initialize(u, node->definition, state);
    if (u->running->became_relevant) call_host(u, node->on_relevant);
    call_host(u, node->on_update);
}

void sn_emit_reference(sinew_update *u) {
    sn_emit(u, sinew_op_reference(u->flow.share));
}

void sn_run_in_full(sinew_update *u, const sinew_node *node) {
    sn_node_header *header = sn_header_of(node, u->flow.frame);
    sn_running running = {node,
                          NULL,
                          u->running,
                          {u->voice_count, u->read_count},
                          u->flow.share,
                          !header->stamp,
                          !sn_is_live(u, header),
                          false};
    u->running = &running;
    void *state = sn_stamp(u, header);
    if (node->has_hooks) run_hooks(u, node, state);
    node->type->update(u, node->definition, state);
    if (running.own_sum) sn_emit(u, sinew_op_end(running.share));
    u->flow.share = running.share;
    u->running = running.outer;
}

void sinew_update_child(sinew_update *u, const sinew_node *child, float weight) {
    if (!(weight > SN_WEIGHT_EPSILON)) return;
    sn_flow outer = u->flow;
    sn_narrow(&u->flow, sn_snap_weight(weight));
    sn_run_node(u, child);
    u->flow = outer;
}

void sn_own_sum(sinew_update *u) {
    if (u->flow.share == 1) return;
    sn_emit(u, sinew_op_begin());
    u->running->own_sum = true;
    u->flow.share = 1;
}

void sinew_update_base(sinew_update *u, const sinew_node *child) {
    sn_own_sum(u);
    sn_run_node(u, child);
}

void *sn_arguments(sinew_update *u, size_t size) {
    size = sn_round_up(size, 8);
    u->broken |= size > u->graph->room.argument_bytes - u->argument_bytes;
    if (u->broken) return NULL;
    u->argument_bytes += (uint32_t)size;
    return u->instance->arguments + u->argument_bytes - size;
}

const sinew_call *sinew_update_call(sinew_update *u, const sinew_operation *operation,
                                    const void *arguments) {
    size_t size = u->running->node->needs.argument_size;
    sinew_call *call = sn_arguments(u, sizeof *call + size);
    u->broken |= arguments && !size;
    if (!call) return NULL;
    *call = (sinew_call){operation, call + 1};
    if (arguments) memcpy(call + 1, arguments, size);
    return call;
}

void sinew_update_modify(sinew_update *u, const sinew_operation *operation, const void *arguments,
                         float alpha) {
    if (!(alpha > SN_WEIGHT_EPSILON) || sn_is_beyond_lod(u)) return;
    sinew_op op =
        sinew_op_modify(sinew_update_call(u, operation, arguments), sn_snap_weight(alpha));
    op.flags = sn_call_flags(u);
    sn_emit(u, op);
}

void sn_reset_node(sinew_update *u, const sinew_node *node, uint8_t *frame) {
    if (!node) return;
    for (uint32_t i = node->index; i < node->end;) {
        const sinew_node *inner = u->graph->nodes[i];
        const sn_machine *machine = sn_machine_of(inner);
        if (machine) sn_machine_clear(u, machine, sn_state_of(inner, frame));
        i = machine ? inner->end : i + 1;
    }
    memset(frame + node->first_offset, 0,
           node->offset - node->first_offset + sizeof(sn_node_header) + node->needs.state_size);
}

void sinew_update_reset_idle(sinew_update *u, const sinew_node *child) {
    if (!child) return;
    const sn_node_header *header = sn_header_of(child, u->flow.frame);
    if (header->stamp && !sn_is_live(u, header)) sn_reset_node(u, child, u->flow.frame);
}

void sn_send(sinew_update *u, sn_event event) {
    sn_instance *instance = u->instance;
    if (u->preview) return;
    if (instance->event_count < u->graph->room.events + instance->max_events) {
        instance->events[instance->event_count++] = event;
    } else {
        u->state->dropped_events++;
    }
}

/* `asked` has a bit for each cached pose whose readers have had the request. */
static void request(sinew_update *u, int sink, sn_inertia *inertia, double duration,
                    int32_t profile, uint64_t *asked) {
    if (sink < 0) {
        u->state->inertial_cuts += sink == SN_NO_SINK;
        if (inertia) sn_inertia_request(inertia, duration, profile, u->dt);
        return;
    }
    if (*asked >> sink & 1) return;
    *asked |= UINT64_C(1) << sink;
    for (const sn_cache_read *read = u->reads; read < u->reads + u->read_count; read++) {
        if (read->cache == (uint32_t)sink)
            request(u, read->sink, read->inertia, duration, profile, asked);
    }
}

void sn_request_inertia(sinew_update *u, double duration, int32_t profile) {
    uint64_t asked = 0;
    if (!u->preview) request(u, u->flow.sink, u->flow.inertia, duration, profile, &asked);
}
