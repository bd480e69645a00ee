/* Events as the host sees them, with names in place of indices, and the world's side of its
 * callbacks. */
#include "graph/machine/machine.h"
#include "graph/montage/montage.h"
#include "graph/run/notifies.h"
#include "world/world.h"

#include <string.h>

const char *sinew_event_type_name(sinew_event_type type) {
    static const char *const names[] = {NULL,
                                        "state_exited",
                                        "transition_started",
                                        "state_entered",
                                        "transition_ended",
                                        "notify",
                                        "end",
                                        "begin",
                                        "tick",
                                        "montage_start",
                                        "montage_section",
                                        "montage_blended_in",
                                        "montage_blend_out",
                                        "montage_end",
                                        "reduce_work",
                                        "restore_work"};
    return type < sizeof names / sizeof *names ? names[type] : NULL;
}

const char *sinew_reason_name(sinew_reason reason) {
    static const char *const names[] = {NULL,      "passed",   "interrupted", "completed",
                                        "stopped", "replaced", "reset",       "destroyed"};
    return reason < sizeof names / sizeof *names ? names[reason] : NULL;
}

static void expand_state_event(const sn_instance *instance, const sn_event *event,
                               sinew_event *out) {
    const sn_machine *machine = instance->graph->machines[event->source];
    out->name =
        machine->states[event->type == SINEW_EVENT_STATE_EXITED ? event->playhead : event->index]
            .name;
    out->id = sinew_id_of(out->name);
    out->machine = machine->node->name;
    out->reason = SINEW_REASON_NONE;
    if (event->type == SINEW_EVENT_TRANSITION_STARTED ||
        event->type == SINEW_EVENT_TRANSITION_ENDED)
        out->from = machine->states[event->playhead].name;
}

static void expand_notify(const sn_instance *instance, const sn_event *event, sinew_event *out) {
    const sn_notify *notify =
        sn_notify_of(instance, event->of_montage, event->source, event->index);
    out->name = notify->name;
    out->id = notify->id;
    out->source = sn_source_name(instance, event->of_montage, event->source);
    out->payload = notify->payload;
    out->playhead = event->playhead;
    out->weight = event->weight;
    out->time = notify->time;
    out->duration = notify->duration;
    if (event->in_show) out->montage = event->playhead;
    if (event->type == SINEW_EVENT_TICK) out->dt = instance->dt;
}

sinew_event sn_expand_event(const sn_instance *instance, const sn_event *event) {
    sinew_event out = {.type = event->type,
                       .reason = event->reason,
                       .character = sn_handle_at(sn_world_of(instance), instance->seat),
                       .character_user = instance->user};
    out.interrupted = event->reason != SINEW_REASON_NONE && event->reason != SINEW_REASON_PASSED &&
                      event->reason != SINEW_REASON_COMPLETED;
    if (event->type < SINEW_EVENT_NOTIFY) {
        expand_state_event(instance, event, &out);
    } else if (event->type < SINEW_EVENT_MONTAGE_START) {
        expand_notify(instance, event, &out);
    } else {
        out.name = sn_source_name(instance, event->of_montage, event->source);
        out.id = sinew_id_of(out.name);
        out.montage = event->playhead;
        out.section = event->of_montage
                          ? instance->graph->montages[event->source].sections[event->index].name
                          : "";
    }
    return out;
}

uint32_t sn_most_farewells(const sn_instance *instance) {
    const sinew_graph *graph = instance->graph;
    uint32_t fades = 0;
    for (uint32_t i = 0; instance->state->spare_used && i < graph->machine_count; i++)
        fades = sn_max_u32(fades, (uint32_t)graph->machines[i]->max_active);
    return instance->event_count + sn_windows_on_record(instance) + 2 * sn_show_count(instance) +
           (graph->max_montages ? sn_stage_of(instance)->waiting : 0) +
           fades * instance->state->spare_used;
}

static bool ask_filter(const sn_instance *instance, const sn_event *event) {
    const sinew_world *world = sn_world_of(instance);
    sinew_event notify = sn_expand_event(instance, event);
    return world->filter(&notify, world->user);
}

static void ask_branch(const sn_instance *instance, const sn_event *event, sinew_branch *branch) {
    const sinew_world *world = sn_world_of(instance);
    sinew_event notify = sn_expand_event(instance, event);
    world->on_branch(&notify, branch, world->user);
}

static const sn_instance *find_instance(const sn_instance *instance, uint32_t seat,
                                        uint32_t generation) {
    const sn_character *character =
        sn_character_of((sinew_character){sn_world_of(instance), seat, generation});
    return character ? &character->instance : NULL;
}

void sn_connect_host(sinew_world *world) {
    world->host.filter = world->filter ? ask_filter : NULL;
    world->host.branch = world->on_branch ? ask_branch : NULL;
    world->host.find = find_instance;
}

uint32_t sinew_character_open_windows(sinew_character character, const char *name,
                                      sinew_event *windows, uint32_t capacity) {
    sn_character *own;
    uint32_t count = 0;
    for (uint32_t i = 0;
         !sn_character_get(character, &own, NULL) && i < sn_windows_on_record(&own->instance);
         i++) {
        const sn_window *window = &sn_windows(&own->instance)[i];
        sn_event begin = sn_window_event(window, SINEW_EVENT_BEGIN, 0);
        sinew_event event = sn_expand_event(&own->instance, &begin);
        if (window->status != SN_WINDOW_OPEN || (name && strcmp(name, event.name) != 0)) continue;
        if (windows && count < capacity) windows[count] = event;
        count++;
    }
    return count;
}

bool sinew_character_in_window(sinew_character character, const char *name) {
    return sinew_character_open_windows(character, name, NULL, 0) > 0;
}
