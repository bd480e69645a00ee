#include "graph/run/over.h"

#include "graph/build/compiler.h"
#include "graph/run/values.h"

/* A layer takes the root motion as far as its mask covers the motion bone. An additive has none. */
static float cover_of(const sinew_graph *graph, const sinew_op *op) {
    if (op->kind != SINEW_OP_LAYER && op->kind != SINEW_OP_MERGE) return 0;
    if (op->kind == SINEW_OP_MERGE || !op->source) return 1;
    int32_t bone = graph->motion_bone == SINEW_NONE ? 0 : graph->motion_bone;
    return sinew_mask_weight(op->source, (sinew_skeleton_bone){bone});
}

SN_INLINE float take_motion(sinew_update *u, float share, sn_below below) {
    if (share == 0) return 0;
    for (uint32_t i = below.voice; i < u->voice_count; i++) u->voices[i].motion *= 1 - share;
    for (uint32_t i = below.read; i < u->read_count; i++) u->reads[i].motion *= 1 - share;
    return share;
}

SN_INLINE sn_shares begin_over(sinew_update *u, const sinew_op *op, float cover, sn_below below) {
    float motion = take_motion(u, op->weight * cover, below);
    sn_shares outer = {u->flow.weight, u->flow.relative, u->flow.motion};
    sn_emit(u, sinew_op_begin());
    u->flow.weight = outer.weight * op->weight;
    u->flow.relative = outer.relative * op->weight;
    u->flow.motion = outer.motion * motion;
    return outer;
}

/* A slot with nothing playing layers a cached pose over itself. */
SN_INLINE bool is_over_itself(const sinew_update *u, const sinew_op *op) {
    const sinew_op *end = u->next_op;
    return op->kind == SINEW_OP_LAYER && end - u->first_op >= 3 && end[-1].kind == SINEW_OP_LOAD &&
           end[-2].kind == SINEW_OP_BEGIN && end[-3].kind == SINEW_OP_LOAD &&
           end[-3].flags == end[-1].flags && end[-3].weight == 1 &&
           !(u->flow.flags & SN_FLOW_MUTED);
}

SN_INLINE void end_over(sinew_update *u, const sinew_op *op, sn_shares outer) {
    u->flow.weight = outer.weight;
    u->flow.relative = outer.relative;
    u->flow.motion = outer.motion;
    if (is_over_itself(u, op)) {
        u->next_op -= 2;
    } else {
        sn_emit(u, *op);
    }
}

bool sn_begin_over(sinew_update *u, sinew_op *op, sn_shares *outer) {
    float weight = op->kind == SINEW_OP_SUBTRACT ? 1 : op->weight;
    if (!(weight > SN_WEIGHT_EPSILON) || sn_is_beyond_lod(u)) return false;
    op->weight = sn_snap_weight(weight);
    if (op->kind == SINEW_OP_MERGE) op->flags = sn_call_flags(u);
    *outer = begin_over(u, op, cover_of(u->graph, op), u->running->below);
    return true;
}

void sn_end_over(sinew_update *u, const sinew_op *op, const sn_shares *outer) {
    end_over(u, op, *outer);
}

void sinew_update_over(sinew_update *u, const sinew_node *child, sinew_op op) {
    sn_shares outer;
    if (!sn_begin_over(u, &op, &outer)) return;
    sn_run_node(u, child);
    sn_end_over(u, &op, &outer);
}

void sn_over_update(sinew_update *u, const void *definition, void *state) {
    const sn_over *over = definition;
    sinew_op op = over->op;
    op.weight = sinew_update_alpha(u, &over->weight, state);
    sinew_update_base(u, over->base);
    if (over->reset && op.weight > 0) sinew_update_reset_idle(u, over->top);
    sinew_update_over(u, over->top, op);
}

SN_INLINE void shortcut(sinew_update *u, const sinew_node *node, uint16_t kind) {
    if (u->flow.share != 1) {
        sn_run_in_full(u, node);
        return;
    }
    const sn_over *over = node->definition;
    float *memory = sn_stamp(u, sn_header_of(node, u->flow.frame));
    float weight = sn_snap_weight(*memory = sn_read_direct(u, &over->weight.value));
    sn_below below = {u->voice_count, u->read_count};
    sn_run_node(u, over->base);
    if (weight == 0 || u->state->view.lod > node->max_lod) return;
    sinew_op op = {kind, over->op.flags, weight, 0, over->op.source};
    sn_shares outer = begin_over(u, &op, kind == SINEW_OP_LAYER ? over->cover : 0, below);
    sn_run_node(u, over->top);
    end_over(u, &op, outer);
}

static void layer_shortcut(sinew_update *u, const sinew_node *node) {
    shortcut(u, node, SINEW_OP_LAYER);
}

static void add_shortcut(sinew_update *u, const sinew_node *node) {
    shortcut(u, node, SINEW_OP_ADD);
}

void sn_over_build(sinew_build *b, sn_over *over) {
    over->cover = cover_of(b->graph, &over->op);
    if (over->weight.is_plain && !over->weight.value.code && !over->reset)
        b->at.node->run = over->op.kind == SINEW_OP_LAYER ? layer_shortcut : add_shortcut;
}
