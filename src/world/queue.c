/* The world's queue of events, which handlers and polling both read. */
#include "base/hash.h"
#include "world/world.h"

#include <string.h>

sinew_result sn_reserve_events(sinew_world *world, uint64_t count, sinew_error *error) {
    sn_queue *queue = &world->queue;
    count += queue->count;
    return sn_world_reserve(world, &queue->events, &queue->capacity,
                            count < UINT32_MAX ? (uint32_t)count : UINT32_MAX, sizeof(sinew_event),
                            error);
}

void sn_drop_events(sn_queue *queue, uint32_t count) {
    queue->count -= count;
    if (count) memmove(queue->events, queue->events + count, queue->count * sizeof(sinew_event));
    queue->delivered -= sn_min_u32(count, queue->delivered);
    queue->polled -= sn_min_u32(count, queue->polled);
    queue->forgettable -= sn_min_u32(count, queue->forgettable);
}

bool sn_find_room_for_events(sinew_world *world, uint32_t count) {
    sn_queue *queue = &world->queue;
    if (!sn_reserve_events(world, count, NULL)) return true;
    sn_drop_events(queue,
                   sn_min_u32(queue->delivered,
                              world->on_event && !queue->is_polled ? queue->count : queue->polled));
    return count <= queue->capacity - queue->count;
}

/* It leaves out the playhead, whose id depends on what else has started. */
static uint64_t key_of(const sn_instance *instance, const sinew_event *event,
                       const sinew_event *first) {
    uint64_t words[] = {instance->state->updates, event->type, event->id, 0};
    for (const sinew_event *earlier = first; earlier < event; earlier++)
        words[3] += earlier->type == event->type && earlier->id == event->id;
    return sn_hash(0, words, sizeof words);
}

static int rank_of(const sn_event *event) {
    return event->type < SINEW_EVENT_NOTIFY ? 1 : event->type < SINEW_EVENT_MONTAGE_START ? 0 : 2;
}

bool sn_gather_events(sinew_world *world, uint32_t seat, sn_instance *instance) {
    sn_queue *queue = &world->queue;
    if (sn_reserve_events(world, instance->event_count, NULL)) return false;
    const sinew_event *first = queue->events + queue->count;
    for (int rank = 0; rank < 3; rank++) {
        for (const sn_event *own = instance->events; own < instance->events + instance->event_count;
             own++) {
            if (rank_of(own) != rank) continue;
            sinew_event *event = &queue->events[queue->count++];
            *event = sn_expand_event(instance, own);
            event->key = key_of(instance, event, first);
        }
    }
    instance->event_count = 0;
    world->seats[seat].has_events = false;
    return true;
}

bool sn_queue_event(sinew_world *world, sinew_event event) {
    if (sn_reserve_events(world, 1, NULL)) return false;
    world->queue.events[world->queue.count++] = event;
    return true;
}

/* A host that has not polled yet may never do so, and its queue must not grow for nothing. */
bool sn_forget_events(sinew_world *world, uint64_t updates) {
    sn_queue *queue = &world->queue;
    bool keeps =
        !world->on_event && queue->polled < queue->forgettable &&
        (queue->is_polled || queue->count <= SN_LEAST_QUEUE / 2) &&
        queue->waited < (uint64_t)SINEW_EVENT_PATIENCE * sn_max_u32(world->character_count, 1);
    queue->waited = keeps ? queue->waited + updates : 0;
    uint32_t seen = sn_min_u32(queue->polled, world->on_event ? queue->delivered : queue->count);
    sn_drop_events(queue, sn_max_u32(seen, keeps ? 0 : queue->forgettable));
    return keeps;
}

bool sinew_world_poll(sinew_world *world, sinew_event *event) {
    if (!world || !event || world->phase == SN_WORKING) return false;
    world->queue.is_polled = true;
    if (world->queue.polled == world->queue.count) return false;
    *event = world->queue.events[world->queue.polled++];
    return true;
}
