/* Carries plays over to another graph, by the names of their montages, clips, slots and sections.
 */
#include "graph/montage/montage.h"

#include <string.h>

static uint16_t same_montage(const sinew_graph *graph, const sinew_graph *old, uint32_t index) {
    if (index == SN_NO_INDEX) return SN_NO_INDEX;
    return (uint16_t)sn_names_find(&SN_NAMES(graph->montages, graph->montage_count),
                                   old->montages[index].name);
}

static bool find_source(const sinew_update *to, const sinew_update *from, sn_show *show) {
    if (show->slot == SN_NO_INDEX)
        return (show->source = same_montage(to->graph, from->graph, show->source)) != SN_NO_INDEX;
    show->slot = (uint16_t)sn_same_name(&to->graph->slots, &from->graph->slots, show->slot);
    show->source = (uint16_t)sn_same_take(to->instance, from->instance, show->source);
    return show->slot != SN_NO_INDEX && show->source != SN_NO_INDEX;
}

/* It keeps its time within its section, if that is still there. */
static void find_place(sn_show *show, const sn_montage *montage, const sn_show *before,
                       const sn_montage *old) {
    const sn_section *was = &old->sections[before->section];
    int32_t section = sn_find_section(montage, was->name);
    double position = sn_min(before->position, montage->length);
    show->section =
        section == SINEW_NONE ? (uint8_t)sn_section_at(montage, position) : (uint8_t)section;
    const sn_section *own = &montage->sections[show->section];
    if (section != SINEW_NONE && own->time != was->time)
        position = own->time + before->position - was->time;
    show->position = sn_clamp(position, own->time, own->end);
    if (before->began_section != before->section || show->section != before->section ||
        own->time != was->time) {
        show->began = show->position;
        show->began_section = show->section;
    }
    for (uint32_t i = 0; i < old->section_count; i++) {
        uint32_t next = sn_next_section(old, before, i);
        int32_t link = sn_find_section(montage, old->sections[i].name);
        int32_t own_next =
            next == SN_THE_END ? SN_THE_END : sn_find_section(montage, old->sections[next].name);
        if (before->links[i] && link != SINEW_NONE && own_next != SINEW_NONE)
            show->links[link] = (uint8_t)(own_next + 1);
    }
}

void sn_migrate_shows(sinew_update *to, sinew_update *from) {
    sn_send_waiting(from->instance);
    for (uint32_t i = 0; to->graph->max_montages && i < to->graph->slots.count; i++) {
        int32_t old = sn_same_name(&from->graph->slots, &to->graph->slots, i);
        if (old != SINEW_NONE) sn_slot_uses(to->instance)[i] = sn_slot_uses(from->instance)[old];
    }
    for (uint32_t i = 0; i < sn_show_count(from->instance); i++) {
        sn_show *before = sn_show_at(from->instance, i), moved;
        memcpy(&moved, before, sizeof moved);
        if (sn_show_count(to->instance) == to->graph->max_montages ||
            !find_source(to, from, &moved))
            continue;
        sn_show *show = memcpy(sn_show_at(to->instance, sn_stage_of(to->instance)->count++), &moved,
                               sizeof moved);
        for (int k = 0; k < 2; k++)
            show->fades[k].montage = same_montage(to->graph, from->graph, show->fades[k].montage);
        if (show->sync)
            show->sync = (uint16_t)(sn_same_name(&to->graph->sync_groups, &from->graph->sync_groups,
                                                 show->sync - 1u) +
                                    1);
        sn_montage_room room, old_room;
        find_place(show, sn_montage_of(to->instance, show, &room), before,
                   sn_montage_of(from->instance, before, &old_room));

        /* So that winding the old state down does not end it. */
        before->flags |= SN_SHOW_ENDED;
    }
}
