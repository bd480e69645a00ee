#include "graph/run/copy.h"

#include "base/hash.h"
#include "graph/montage/montage.h"

#include <string.h>

/* The lists come last in a state, in this order. */
enum { SLOTS, WINDOWS, SHOWS, WAITING, LISTS };

static void measure(const sinew_graph *graph, const sn_state *state, uint32_t sizes[LISTS]) {
    const sn_layout *layout = &graph->layout;
    const sn_stage *stage = graph->max_montages ? sn_part(state, layout->stage) : &(sn_stage){0};
    sizes[SLOTS] = state->slots_in_use * layout->slot_size;
    sizes[WINDOWS] =
        graph->max_windows
            ? (uint32_t)(sizeof(uint32_t) +
                         *(const uint32_t *)sn_part(state, layout->windows) * sizeof(sn_window))
            : 0;
    sizes[SHOWS] = stage->count * layout->show_size;
    sizes[WAITING] = (uint32_t)(stage->waiting * sizeof(sn_event));
}

void sn_copy_state(const sinew_graph *graph, sn_state *to, const sn_state *from) {
    const sn_layout *layout = &graph->layout;
    const uint32_t starts[LISTS] = {layout->slots, layout->windows, layout->shows, layout->waiting};
    uint32_t old[LISTS], sizes[LISTS];
    measure(graph, to, old);
    measure(graph, from, sizes);
    memcpy(to, from, layout->slots + sizes[SLOTS]);
    for (int i = 0; i < LISTS; i++) {
        if (i != SLOTS && sizes[i])
            memcpy(sn_part(to, starts[i]), sn_part(from, starts[i]), sizes[i]);
        if (old[i] > sizes[i]) memset(sn_part(to, starts[i] + sizes[i]), 0, old[i] - sizes[i]);
    }
}

uint64_t sn_hash_state(const sinew_graph *graph, const sn_state *state) {
    size_t first = offsetof(sn_state, world);
    return sn_hash(graph->hash, sn_part(state, (uint32_t)first), graph->layout.size - first);
}

static void visit_if_guest(uint16_t *number, sn_guest_fn visit, void *context) {
    if (*number >= SN_FIRST_GUEST) visit(number, context);
}

void sn_each_guest(const sinew_graph *graph, sn_state *state, sn_guest_fn visit, void *context) {
    const sn_instance instance = {.graph = graph, .state = state};
    uint16_t *overrides = sn_overrides(&instance);
    for (uint16_t *override = overrides; override < overrides + graph->take_count; override++) {
        if (*override <= SN_FIRST_GUEST) continue;
        --*override;
        visit(override, context);
        ++*override;
    }
    for (uint32_t i = 0; i < sn_show_count(&instance); i++)
        visit_if_guest(&sn_show_at(&instance, i)->source, visit, context);
    sn_event *waiting = sn_part(state, graph->layout.waiting);
    for (uint32_t i = 0; graph->max_montages && i < sn_stage_of(&instance)->waiting; i++)
        visit_if_guest(&waiting[i].source, visit, context);
    sn_sync_group *groups = sn_part(state, graph->layout.groups);
    for (uint32_t i = 0; i < graph->sync_groups.count; i++)
        visit_if_guest(&groups[i].source, visit, context);
}
