#include "graph/run/find.h"

#include "graph/machine/machine.h"

uint8_t *sn_frame_of(const sinew_update *u, const sinew_node *node) {
    const sinew_node *running = u->running->node;
    if (!node->owner) return sn_root_frame(u);
    if (running && running->owner == node->owner && running->state == node->state)
        return u->flow.frame;
    const uint8_t *outer = sn_frame_of(u, node->owner->node);
    const sn_activation *newest =
        outer ? sn_newest_activation(u, sn_state_of(node->owner->node, outer), node->state) : NULL;
    return newest ? sn_frame_in(newest) : NULL;
}

void sn_visit(const sinew_update *u, const sinew_node *node, uint8_t *frame, sn_visit_fn visit,
              void *context) {
    if (!node || !frame) return;
    for (uint32_t i = node->index; i < node->end;) {
        const sinew_node *inner = u->graph->nodes[i];
        const sn_machine *machine = sn_machine_of(inner);
        visit(u, inner, frame, context);
        const sn_activation *current =
            machine ? sn_current_activation(u, sn_state_of(inner, frame)) : NULL;
        if (current)
            sn_visit(u, machine->states[current->state].node, sn_frame_in(current), visit, context);
        i = machine ? inner->end : i + 1;
    }
}

void sn_visit_all(const sinew_update *u, sn_visit_fn visit, void *context) {
    sn_visit(u, u->graph->root, sn_root_frame(u), visit, context);
    for (uint32_t i = 0; i < u->graph->cache_count; i++)
        sn_visit(u, u->graph->caches[i].node, sn_root_frame(u), visit, context);
}
