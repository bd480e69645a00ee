/* A cached pose is updated after its readers, but has to be computed before them. So each part of
 * the plan but the last is written aside, and they are put after that one in reverse. */
#include "graph/run/walk.h"

#include "graph/montage/montage.h"
#include "graph/run/players.h"

static float up_to_one(float share) {
    return share < 1 ? share : 1;
}

/* False if nothing read it. It is muted, leaving or cancelled only if all of them are. */
static bool gather_reads(sinew_update *u, uint32_t cache, bool *first) {
    float weight = 0, motion = 0;
    uint8_t flags = UINT8_MAX;
    for (const sn_cache_read *read = u->reads; read < u->reads + u->read_count; read++) {
        if (read->cache != cache) continue;
        weight += read->weight;
        motion += read->motion;
        flags &= read->flags;
        *first |= read->first;
    }
    u->flow = (sn_flow){
        up_to_one(weight), 1, 1, -1, up_to_one(motion), sn_root_frame(u), .sink = (int8_t)cache,
        .flags = flags};
    return flags != UINT8_MAX;
}

static void weigh_slots(const sinew_update *u) {
    sn_slot_use *uses = sn_slot_uses(u->instance);
    for (uint32_t slot = 0; slot < u->graph->slots.count; slot++) {
        sn_slot_use use = {0, 0, false};
        for (const sn_cache_read *read = u->reads; read < u->reads + u->read_count; read++) {
            if (read->cache == SN_FIRST_SLOT_READ + slot)
                use = (sn_slot_use){use.weight + read->weight, use.motion + read->motion, true};
        }
        uses[slot] = (sn_slot_use){up_to_one(use.weight), up_to_one(use.motion), use.relevant};
    }
}

/* A pose that is only the start of the whole needs no storing. */
static bool is_only_read_first(const sinew_op *first, const sinew_op *end, uint32_t cache) {
    bool only =
        first < end && first->kind == SINEW_OP_LOAD && first->flags == cache && first->weight == 1;
    for (const sinew_op *op = first + 1; op < end; op++)
        only &= op->kind != SINEW_OP_LOAD || op->flags != cache;
    return only;
}

static void write_to(sinew_update *u, sinew_op *ops, size_t room) {
    u->first_op = u->next_op = ops;
    u->ops_end = ops + room;
}

/* Gives how many parts are aside. Each runs from its own start to the next one's. */
static uint32_t update_caches(sinew_update *u, sinew_op **starts) {
    const sinew_graph *graph = u->graph;
    uint32_t parts = 0;
    starts[parts++] = u->first_op;
    starts[parts] = u->next_op;
    for (uint32_t i = 0; i < graph->cache_count; i++) {
        uint32_t cache = graph->cache_order[i];
        bool first = false, is_read = gather_reads(u, cache, &first);
        bool in_place = is_read && parts == 1 && is_only_read_first(starts[0], u->next_op, cache);
        starts[0] += in_place;
        u->first_op = u->next_op;
        bool is_last = i + 1 == graph->cache_count;
        if (is_last) write_to(u, u->instance->ops, (size_t)(u->ops_end - u->next_op));
        if (!is_read) continue;
        if (first) sinew_update_reset_idle(u, graph->caches[cache].node);
        if (!in_place) sn_emit(u, sinew_op_begin());
        sn_run_node(u, graph->caches[cache].node);
        if (!in_place) sn_emit(u, sinew_op_store((uint16_t)cache));
        if (!is_last) starts[++parts] = u->next_op;
    }
    return parts;
}

void sn_walk(sinew_update *u) {
    const sinew_graph *graph = u->graph;
    write_to(u, graph->cache_count ? u->spare_ops : u->instance->ops, graph->room.ops);
    sn_run_node(u, graph->root);
    sinew_op *starts[SINEW_MAX_STORED_POSES + 1];
    uint32_t parts = graph->cache_count ? update_caches(u, starts) : 0;
    if (graph->max_montages) weigh_slots(u);
    sn_advance_players(u);
    sinew_op *to = u->next_op;
    while (parts-- > 0) {
        for (const sinew_op *op = starts[parts], *end = starts[parts + 1]; op != end; op++)
            *to++ = *op;
    }
    u->instance->op_count = (uint32_t)(to - u->instance->ops);
}
