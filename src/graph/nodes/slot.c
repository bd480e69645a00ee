#include "graph/build/compiler.h"
#include "graph/montage/montage.h"
#include "graph/nodes/nodes.h"

typedef struct slot_node {
    const sinew_node *input;
    bool always_update;
    uint32_t slot;
} slot_node;

/* A play that has a clip in this slot. */
typedef struct guest {
    const sn_show *show;
    const sn_take *take;
    double time;
    float weight;
} guest;

#define OWNER slot_node
static const sinew_field fields[] = {FIELD(input, NODE, "The pose when no montage plays."),
                                     FIELD(always_update, FLAG,
                                           "Keep updating the input while montages hide it, so "
                                           "that a machine in it does not restart."),
                                     {0}};

static bool has_profile(const sinew_graph *graph, const sn_show *show) {
    return graph->profile_count && ((!(show->flags & SN_SHOW_BLENDED_IN) &&
                                     sn_show_fade(graph, &show->fades[0]).profile != SINEW_NONE) ||
                                    (show->flags & SN_SHOW_BLENDING_OUT &&
                                     sn_show_fade(graph, &show->fades[1]).profile != SINEW_NONE));
}

static void pass_on_request(sinew_update *u, const sn_show *show) {
    const sn_fade_use *use = &show->fades[(show->flags & SN_SHOW_BLENDING_OUT) != 0];
    if ((show->flags & SN_SHOW_ASKS) && (use->flags & SN_FADE_INERTIAL) && use->duration > 0)
        sn_request_inertia(u, use->duration, sn_show_fade(u->graph, use).profile);
}

/* The share of one full-pose guest, or with `which` at `count`, of the input. */
static float share_of(const sinew_update *u, const guest *guests, uint32_t count, uint32_t which,
                      int32_t bone_class) {
    float total = 0, own = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (guests[i].take->kind != SN_FULL_POSE) continue;
        float weight = bone_class == SINEW_NONE
                           ? guests[i].weight
                           : sn_show_weight(u->graph, guests[i].show, bone_class);
        total += weight;
        if (i == which) own = weight;
    }
    return which == count ? (total < 1 ? 1 - total : 0) : total > 1 ? own / total : own;
}

static bool enter(sinew_update *u, sn_mix *mix, const guest *guests, uint32_t count,
                  uint32_t which) {
    float *classes = sn_mix_classes(u, mix);
    for (uint32_t k = 0; classes && k < u->graph->class_count; k++)
        classes[k] = share_of(u, guests, count, which, (int32_t)k);
    return sn_mix_enter(u, mix, share_of(u, guests, count, which, SINEW_NONE), classes);
}

static void blend(sinew_update *u, const slot_node *node, const guest *guests, uint32_t count,
                  bool by_bone) {
    sn_mix mix;
    sn_mix_begin(u, &mix, by_bone);
    if (enter(u, &mix, guests, count, count) || node->always_update) sn_run_node(u, node->input);
    sn_mix_leave(u, &mix);
    for (uint32_t i = 0; i < count; i++) {
        if (guests[i].take->kind != SN_FULL_POSE) continue;
        if (enter(u, &mix, guests, count, i))
            sn_emit(u,
                    sinew_op_clip(sn_posed_clip(u, guests[i].take), guests[i].time, u->flow.share));
        sn_mix_leave(u, &mix);
    }
    for (const guest *g = guests; g < guests + count; g++) {
        if (g->take->kind == SN_FULL_POSE || g->weight == 0) continue;
        sinew_op add = sinew_op_add(NULL, g->weight);
        if (g->take->kind == SN_MODEL_ADDITIVE) add.flags = SINEW_OP_MODEL_SPACE;
        sn_emit(u, sinew_op_begin());
        sn_emit(u, sinew_op_clip(g->take->clip, g->time, 1));
        sn_emit(u, add);
    }
}

SN_INLINE bool find_guest(const sinew_update *u, const slot_node *node, const sn_show *show,
                          guest *out) {
    out->show = show;
    out->take = sn_take_in_slot(u->instance, show, node->slot, &out->time);
    out->weight = sn_show_weight(u->graph, show, SINEW_NONE);
    return out->take;
}

static void update(sinew_update *u, const void *definition, void *state) {
    const slot_node *node = definition;
    sn_note_read(u, SN_FIRST_SLOT_READ + node->slot, false);
    guest guests[SN_MOST_MONTAGES];
    uint32_t count = 0;
    bool by_bone = false;
    for (uint32_t i = 0; i < sn_show_count(u->instance); i++) {
        guest *g = &guests[count];
        if (!find_guest(u, node, sn_show_at(u->instance, i), g)) continue;
        count++;
        pass_on_request(u, g->show);
        by_bone |= g->take->kind == SN_FULL_POSE && has_profile(u->graph, g->show);
        if (g->take->kind != SN_FULL_POSE && g->weight > 0) sn_own_sum(u);
    }
    if (count) {
        blend(u, node, guests, count, by_bone);
    } else {
        sn_run_node(u, node->input);
    }
    (void)state;
}

/* For no play, or one of a full pose with a plain fade. */
static void shortcut(sinew_update *u, const sinew_node *own) {
    const slot_node *node = own->definition;
    uint32_t count = sn_show_count(u->instance);
    guest g;
    bool found = count == 1 && find_guest(u, node, sn_show_at(u->instance, 0), &g);
    if (count > 1 || (found && (g.take->kind != SN_FULL_POSE || (g.show->flags & SN_SHOW_ASKS) ||
                                has_profile(u->graph, g.show)))) {
        sn_run_in_full(u, own);
        return;
    }
    sn_stamp(u, sn_header_of(own, u->flow.frame));
    sn_note_read(u, SN_FIRST_SLOT_READ + node->slot, false);
    if (!found) {
        sn_run_node(u, node->input);
        return;
    }
    if (g.weight < 1) sinew_update_child(u, node->input, 1 - g.weight);
    float share = u->flow.share * g.weight;
    if (share > SN_WEIGHT_EPSILON)
        sn_emit(u, sinew_op_clip(sn_posed_clip(u, g.take), g.time, share));
}

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    sinew_graph *graph = b->graph;
    if (!b->at.node->name) sinew_build_fail(b, NULL, "\"name\" is missing");
    ((slot_node *)definition)->slot = sn_intern(b, &graph->slots, b->at.node->name);
    sn_room_add(&b->frame.room, (sn_room){.ops = 2, .reads = 1}, 1);
    sn_room_add(&b->frame.room, (sn_room){.ops = 3}, b->max_montages);
    sn_room_add(&b->frame.room, sn_room_for_fade(graph), b->max_montages + 2);
    if (!((slot_node *)definition)->always_update) b->at.node->run = shortcut;
    (void)needs;
}

const sinew_node_type sn_slot_node = {
    .name = "slot",
    .help = "Where montages play. It needs a name, which several slots may share.",
    .fields = fields,
    .definition_size = sizeof(slot_node),
    .flags = SINEW_NODE_BLENDS | SINEW_NODE_FULL | SN_NODE_OPENS_SUMS | SN_NODE_SHARES_NAME |
             SN_NODE_SLOT,
    .build = build,
    .update = update};
