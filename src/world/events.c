/* The world's queue of events, with names in place of indices. */
#include "graph/machine/machine.h"
#include "world/world.h"

#include <string.h>

const char *sinew_event_type_name(sinew_event_type type) {
    static const char *const names[] = {NULL, "state_exited", "transition_started", "state_entered",
                                        "transition_ended"};
    return type < sizeof names / sizeof *names ? names[type] : NULL;
}

static void expand(const sn_instance *instance, const sn_event *event, sinew_event *out) {
    const sn_machine *machine = instance->graph->machines[event->machine];
    out->type = event->type;
    out->interrupted = event->interrupted;
    out->name =
        machine->states[event->type == SINEW_EVENT_STATE_EXITED ? event->from : event->to].name;
    out->id = sinew_id_of(out->name);
    out->machine = machine->node->name;
    if (event->type == SINEW_EVENT_TRANSITION_STARTED ||
        event->type == SINEW_EVENT_TRANSITION_ENDED)
        out->from = machine->states[event->from].name;
}

void sn_gather_events(sinew_world *world, uint32_t seat, sn_instance *instance) {
    sn_queue *queue = &world->queue;
    if (sn_world_reserve(world, &queue->events, &queue->capacity,
                         queue->count + instance->event_count, sizeof(sinew_event), NULL)) {
        instance->state->dropped_events += instance->event_count;
        instance->event_count = 0;
    }
    for (uint32_t i = 0; i < instance->event_count; i++) {
        sinew_event *event = &queue->events[queue->count++];
        *event =
            (sinew_event){.character = sn_handle_at(world, seat), .character_user = instance->user};
        expand(instance, &instance->events[i], event);
    }
    instance->event_count = 0;
    world->seats[seat].has_events = false;
}

void sn_forget_events(sinew_world *world) {
    sn_queue *queue = &world->queue;
    uint32_t gone = sn_max_u32(queue->polled, queue->forgettable);
    queue->count -= gone;
    memmove(queue->events, queue->events + gone, queue->count * sizeof(sinew_event));
    queue->delivered = queue->count;
    queue->polled = queue->forgettable = 0;
}

bool sinew_world_poll(sinew_world *world, sinew_event *event) {
    if (!world || !event || world->phase == SN_WORKING || world->queue.polled == world->queue.count)
        return false;
    *event = world->queue.events[world->queue.polled++];
    return true;
}
