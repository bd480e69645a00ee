/* Sizes a character's state and plan, so that no update can run out of either. */
#include "graph/build/compiler.h"
#include "graph/montage/montage.h"
#include "graph/run/live.h"

enum { MOST_STATE_BYTES = 16 << 20, MOST_OPS = 1 << 16, MOST_SLOTS = 0xffff };

uint32_t sn_sum_of(uint32_t a, uint64_t b) {
    return b < UINT32_MAX - a ? a + (uint32_t)b : UINT32_MAX;
}

void sn_room_add(sn_room *room, sn_room more, uint32_t times) {
    room->ops = sn_sum_of(room->ops, (uint64_t)more.ops * times);
    room->argument_bytes = sn_sum_of(room->argument_bytes, (uint64_t)more.argument_bytes * times);
    room->voices = sn_sum_of(room->voices, (uint64_t)more.voices * times);
    room->reads = sn_sum_of(room->reads, (uint64_t)more.reads * times);
    room->events = sn_sum_of(room->events, (uint64_t)more.events * times);
}

sn_room sn_room_for_fade(const sinew_graph *graph) {
    if (!graph->profile_count) return (sn_room){0};
    return (sn_room){.ops = 2, .argument_bytes = sn_mix_argument_bytes(graph)};
}

static uint32_t place(sn_layout *layout, uint64_t count, size_t item_size) {
    uint32_t offset = layout->size;
    layout->size = sn_sum_of(offset, (count * item_size + 7) / 8 * 8);
    return offset;
}

void sn_lay_out(sinew_build *b, uint32_t max_activations) {
    sinew_graph *graph = b->graph;
    sn_layout *layout = &graph->layout;
    const sinew_item *top = graph->source.tree.top;
    if (max_activations && max_activations < b->frame.slots) {
        sn_refuse(b, sinew_item_get(top, "max_activations"), SINEW_ERROR_BAD_DATA,
                  "%u machines can run at once, and each needs one", b->frame.slots);
        return;
    }
    if (graph->machine_count)
        layout->spare_slots =
            max_activations ? max_activations - b->frame.slots : b->frame.spare_slots;
    layout->slot_count = sn_sum_of(b->frame.slots, layout->spare_slots);
    layout->slot_size = sn_sum_of(sizeof(sn_activation), b->largest_state.size);

    place(layout, 1, sizeof(sn_state) + graph->float_count * sizeof(float));
    layout->overrides = place(layout, graph->take_count, sizeof(uint16_t));
    layout->targets = place(layout, graph->targets.count, sizeof(sn_warp_target));
    layout->curves = place(layout, graph->curves.count, sizeof(float));
    layout->groups = place(layout, graph->sync_groups.count, sizeof(sn_sync_group));
    layout->commands = place(layout, graph->machine_count, sizeof(sn_command));
    layout->latched = place(layout, b->latched_size, 1);
    layout->live = place(layout, graph->live_sources.count, sn_live_size(graph));
    layout->stage = place(layout, graph->max_montages > 0,
                          sizeof(sn_stage) + graph->slots.count * sizeof(sn_slot_use));
    layout->frame = place(layout, b->frame.size, 1);
    layout->slots = place(layout, layout->slot_count, layout->slot_size);

    layout->windows = place(layout, graph->max_windows > 0,
                            sizeof(uint32_t) + graph->max_windows * sizeof(sn_window));
    layout->show_size =
        (uint32_t)(sizeof(sn_show) + sn_round_up(sn_max_u32(graph->most_sections, 1), 8));
    layout->shows = place(layout, graph->max_montages, layout->show_size);
    layout->waiting =
        place(layout, graph->max_montages ? sn_most_waiting(graph) : 0, sizeof(sn_event));

    /* A window may end, and another begin and tick. A montage may blend in, blend out and end. */
    graph->room = b->frame.room;
    sn_room_add(&graph->room, (sn_room){.events = 3}, graph->max_windows + graph->max_montages);
    sn_room_add(&graph->room, (sn_room){.events = sn_most_waiting(graph)}, graph->max_montages > 0);
    sn_room_add(&graph->room, b->largest_state.room, layout->slot_count);
    if (layout->size > MOST_STATE_BYTES || layout->slot_count > MOST_SLOTS ||
        graph->machine_count > MOST_SLOTS || graph->room.ops > MOST_OPS ||
        graph->room.argument_bytes > MOST_STATE_BYTES) {
        sn_refuse(b, top, SINEW_ERROR_LIMIT,
                  "a character would need more than the limits of %d MiB of state and %d "
                  "operations; lower \"max_activations\"",
                  MOST_STATE_BYTES >> 20, MOST_OPS);
    }
}
