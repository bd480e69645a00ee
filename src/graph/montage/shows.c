/* Starting, stopping and describing the plays of montages. */
#include "graph/montage/montage.h"

#include <string.h>

const sn_montage *sn_montage_of_clip(const sn_instance *instance, const sn_show *show,
                                     sn_montage_room *room) {
    const sinew_graph *graph = instance->graph;

    const sn_take *take = sn_take_numbered(instance, show->source);
    double rate = take->rate != 0 ? take->rate : 1, length = sn_length_as_montage(take);
    room->segment = (sn_segment){{show->source}, 0, take->length, rate, 1, 0, length, take->length};
    room->track = (sn_track){&room->segment, 1, show->slot};
    room->section = (sn_section){"", 0, length, NULL, SN_THE_END};
    room->montage =
        (sn_montage){take->name,     length,    &room->track,
                     &room->section, 1,         1,
                     .trigger = -1,  .rate = 1, .group = graph->slot_groups[show->slot]};
    if (rate == 1)
        room->montage.marks = (sn_marks){.markers = take->marks.markers,
                                         .marker_names = take->marks.marker_names,
                                         .marker_count = take->marks.marker_count};
    return &room->montage;
}

sn_show *sn_find_show(const sn_instance *instance, uint32_t id) {
    for (uint32_t i = 0; i < sn_show_count(instance); i++) {
        if (sn_show_at(instance, i)->id == id) return sn_show_at(instance, i);
    }
    return NULL;
}

int32_t sn_find_section(const sn_montage *montage, const char *name) {
    return sn_names_find(&SN_NAMES(montage->sections, montage->section_count), name);
}

uint32_t sn_section_at(const sn_montage *montage, double time) {
    uint32_t section = montage->section_count - 1;
    while (section > 0 && time < montage->sections[section].time - SN_TIME_EPSILON) section--;
    return section;
}

sn_fade sn_show_fade(const sinew_graph *graph, const sn_fade_use *use) {
    sn_fade fade = {.curve.easing = use->easing, .profile = SINEW_NONE};
    if (use->montage != SN_NO_INDEX)
        fade = graph->montages[use->montage].fades[use->flags & SN_FADE_OUT];
    fade.inertial = use->flags & SN_FADE_INERTIAL;
    fade.duration = sn_length_of_fade(use);
    return fade;
}

SN_RARE float alpha_in_fade(const sinew_graph *graph, const sn_show *show, int out,
                            int32_t bone_class) {
    sn_fade fade = sn_show_fade(graph, &show->fades[out]);
    return bone_class == SINEW_NONE
               ? sn_fade_alpha(&fade, show->elapsed[out])
               : sn_fade_alpha_in_class(graph, &fade, show->elapsed[out], (uint32_t)bone_class);
}

SN_INLINE float alpha_of(const sinew_graph *graph, const sn_show *show, int out,
                         int32_t bone_class) {
    return sn_fade_is_over(show->elapsed[out], show->fades[out].duration)
               ? 1
               : alpha_in_fade(graph, show, out, bone_class);
}

float sn_show_weight(const sinew_graph *graph, const sn_show *show, int32_t bone_class) {
    float weight = alpha_of(graph, show, 0, bone_class) * show->kept;
    return sn_snap_weight(show->flags & SN_SHOW_BLENDING_OUT
                              ? weight * (1 - alpha_of(graph, show, 1, bone_class))
                              : weight);
}

sinew_montage_info sn_describe_show(const sn_instance *instance, const sn_show *show) {
    sn_montage_room room;
    const sn_montage *montage = sn_montage_of(instance, show, &room);
    sinew_montage_phase phase = show->flags & SN_SHOW_BLENDING_OUT ? SINEW_MONTAGE_BLENDING_OUT
                                : show->flags & SN_SHOW_BLENDED_IN ? SINEW_MONTAGE_PLAYING
                                                                   : SINEW_MONTAGE_BLENDING_IN;
    return (sinew_montage_info){montage->name,
                                montage->sections[show->section].name,
                                show->position,
                                montage->length,
                                sn_show_weight(instance->graph, show, SINEW_NONE),
                                show->rate,
                                phase,
                                show->flags & SN_SHOW_PAUSED,
                                .interrupted = show->reason > SINEW_REASON_COMPLETED};
}

static sn_event *waiting_events(const sn_instance *instance) {
    return sn_part(instance->state, instance->graph->layout.waiting);
}

void sn_send_waiting(sn_instance *instance) {
    sn_stage *stage = sn_stage_of(instance);
    if (!instance->graph->max_montages || !stage->waiting) return;
    sinew_update u = sn_update_at_rest(instance);
    for (uint32_t i = 0; i < stage->waiting; i++) sn_send(&u, waiting_events(instance)[i]);
    memset(waiting_events(instance), 0, stage->waiting * sizeof(sn_event));
    stage->waiting = 0;
}

void sn_make_waiting_room(sn_instance *instance) {
    const sn_stage *stage = sn_stage_of(instance);
    if (stage->waiting + stage->count + 2 > sn_most_waiting(instance->graph))
        sn_send_waiting(instance);
}

void sn_announce(sinew_update *u, const sn_show *show, sinew_event_type type) {
    sn_event event = {.playhead = show->id,
                      .source = show->source,
                      .index = show->section,
                      .type = (uint8_t)type,
                      .reason = type >= SINEW_EVENT_MONTAGE_BLEND_OUT ? show->reason : 0,
                      .of_montage = show->slot == SN_NO_INDEX};
    sn_stage *stage = sn_stage_of(u->instance);
    if (u->holds_events && stage->waiting < sn_most_waiting(u->graph)) {
        waiting_events(u->instance)[stage->waiting++] = event;
    } else if (type == SINEW_EVENT_MONTAGE_SECTION &&
               u->section_events >= (u->instance->max_events + 1) / 2) {
        u->state->dropped_events++;
    } else {
        u->section_events += type == SINEW_EVENT_MONTAGE_SECTION;
        sn_send(u, event);
    }
}

void sn_begin_blend_out(sinew_update *u, sn_show *show, sn_fade_use fade, sinew_reason reason) {
    if (reason != SINEW_REASON_COMPLETED) {
        show->flags |= SN_SHOW_SILENT;
        show->leader_id = show->leader_seat = show->leader_generation = 0;
    }
    if (show->flags & SN_SHOW_BLENDING_OUT) {
        double left = sn_length_of_fade(&show->fades[1]) - show->elapsed[1];
        if (sn_length_of_fade(&fade) >= left - SN_TIME_EPSILON) return;
        show->kept *= 1 - alpha_of(u->graph, show, 1, SINEW_NONE);
    } else {
        show->flags |= SN_SHOW_BLENDING_OUT;
        show->reason = (uint8_t)reason;
        sn_announce(u, show, SINEW_EVENT_MONTAGE_BLEND_OUT);
    }
    show->fades[1] = fade;
    show->elapsed[1] = 0;
    if (fade.flags & SN_FADE_INERTIAL) show->flags |= SN_SHOW_ASKS;
}

void sn_move_show(sinew_update *u, sn_show *show, uint32_t section, double position) {
    show->section = (uint8_t)section;
    show->position = position;
    show->flags &= (uint16_t)~SN_SHOW_AT_END;
    sn_announce(u, show, SINEW_EVENT_MONTAGE_SECTION);
}

void sn_jump(sinew_update *u, const sn_montage *montage, sn_show *show, uint32_t section) {
    const sn_section *own = &montage->sections[section];
    sn_move_show(u, show, section, (show->rate < 0) != (u->state->rate < 0) ? own->end : own->time);
}

void sn_cut_show(sinew_update *u, uint32_t index, sinew_reason reason) {
    sn_show *show = sn_show_at(u->instance, index);
    if (!(show->flags & SN_SHOW_ENDED)) {
        sn_begin_blend_out(u, show, (sn_fade_use){.montage = SN_NO_INDEX}, reason);
        sn_announce(u, show, SINEW_EVENT_MONTAGE_END);
    }
    uint32_t count = --sn_stage_of(u->instance)->count, size = u->graph->layout.show_size;
    memmove(show, sn_show_at(u->instance, index + 1), (size_t)(count - index) * size);
    memset(sn_show_at(u->instance, count), 0, size);
}

static uint32_t group_of(const sinew_graph *graph, const sn_show *show) {
    return show->slot == SN_NO_INDEX ? graph->montages[show->source].group
                                     : graph->slot_groups[show->slot];
}

/* Of those that are fading out, or are about to. */
static int32_t lightest_leaving(const sn_instance *instance, uint32_t group) {
    int32_t lightest = SINEW_NONE;
    float least = 2;
    for (uint32_t i = 0; i < sn_show_count(instance); i++) {
        const sn_show *show = sn_show_at(instance, i);
        float weight = sn_show_weight(instance->graph, show, SINEW_NONE);
        if (weight >= least ||
            (!(show->flags & SN_SHOW_BLENDING_OUT) && group_of(instance->graph, show) != group))
            continue;
        least = weight;
        lightest = (int32_t)i;
    }
    return lightest;
}

bool sn_has_room_for(const sn_instance *instance, const sn_show *show) {
    return sn_show_count(instance) < instance->graph->max_montages ||
           lightest_leaving(instance, group_of(instance->graph, show)) != SINEW_NONE;
}

void sn_start_show(sinew_update *u, const sn_show *show, uint8_t first_link) {
    sn_stage *stage = sn_stage_of(u->instance);
    uint32_t group = group_of(u->graph, show);
    if (stage->count == u->graph->max_montages) {
        int32_t dropped = lightest_leaving(u->instance, group);
        u->state->early_drops +=
            sn_show_weight(u->graph, sn_show_at(u->instance, (uint32_t)dropped), SINEW_NONE) > 0;
        sn_cut_show(u, (uint32_t)dropped, SINEW_REASON_REPLACED);
    }
    for (uint32_t i = 0; i < stage->count; i++) {
        sn_show *other = sn_show_at(u->instance, i);
        if (group_of(u->graph, other) == group)
            sn_begin_blend_out(u, other, show->fades[0], SINEW_REASON_REPLACED);
    }
    sn_show *added = memcpy(sn_show_at(u->instance, stage->count++), show, sizeof *show);
    added->id = sn_next_serial(u->state);
    added->links[0] = first_link;
    u->state->view.montages_stay = false;
    if (show->fades[0].flags & SN_FADE_INERTIAL) added->flags |= SN_SHOW_ASKS;
    sn_announce(u, added, SINEW_EVENT_MONTAGE_START);
}
