/* The open windows are a list in the state, brought up to date here before any handler runs. An End
 * is sent only when a window leaves that list, so each Begin gets exactly one. */
#include "graph/montage/montage.h"
#include "graph/run/notifies.h"

#include <string.h>

static bool is_about(const sn_event *event, uint32_t playhead, bool of_montage, uint32_t source,
                     uint32_t index) {
    return event->playhead == playhead && event->of_montage == of_montage &&
           event->source == source && event->index == index;
}

static int32_t find_record(const sn_instance *instance, const sn_event *event) {
    const sn_window *windows = sn_windows(instance);
    for (uint32_t i = 0; i < *sn_window_count(instance); i++) {
        if (is_about(event, windows[i].playhead, windows[i].of_montage, windows[i].source,
                     windows[i].index))
            return (int32_t)i;
    }
    return SINEW_NONE;
}

/* How far into the step the window is first overlapped; negative if it never is. */
static double entry_into(const sn_sweep *sweep, const sn_notify *window) {
    double a = window->time, b = a + window->duration, from = sweep->from, to = sweep->to,
           laps = fabs(sweep->laps);
    if (!sn_is_forward(sweep)) {
        a = sweep->length - b;
        b = a + window->duration;
        from = sweep->length - from;
        to = sweep->length - to;
    }
    if (from < b - SN_TIME_EPSILON && (laps > 0 || to > a + SN_TIME_EPSILON))
        return sn_max(0, a - from);
    return laps > 1 || (laps == 1 && to > a + SN_TIME_EPSILON) ? sweep->length - from + a : -1;
}

static sn_crossing *find_begin(const sn_collector *c, const sn_event *event) {
    for (sn_crossing *begin = c->begins.items; begin < c->begins.items + c->begins.count; begin++) {
        if (is_about(&begin->event, event->playhead, event->of_montage, event->source,
                     event->index))
            return begin;
    }
    return NULL;
}

void sn_sight_windows(sn_collector *c, const sn_sweep *sweep) {
    const sn_instance *instance = c->u->instance;
    sn_event event = sweep->origin;
    for (event.index = sweep->marks->instant_count; event.index < sweep->marks->notify_count;
         event.index++) {
        const sn_notify *window = &sweep->marks->notifies[event.index];
        double entry = entry_into(sweep, window);
        int32_t record = find_record(instance, &event);
        if (entry < 0 && record == SINEW_NONE) continue;
        sn_sighting seen = {entry < 0                                ? SN_OUTSIDE
                            : sn_passes_filters(c->u, sweep, window) ? SN_ACTIVE
                                                                     : SN_FILTERED,
                            event.weight,
                            sweep->to <= window->time + SN_TIME_EPSILON ||
                                sweep->to >= window->time + window->duration - SN_TIME_EPSILON};
        if (record != SINEW_NONE && seen.status >= c->sightings[record].status)
            c->sightings[record] = seen;
        if (seen.status != SN_ACTIVE ||
            (record != SINEW_NONE && sn_windows(instance)[record].status != SN_WINDOW_WON))
            continue;
        sn_crossing *begin = find_begin(c, &event);
        if (begin) begin->left = seen.left;
        if (!begin) sn_add_crossing(c, &c->begins, sweep, window, entry, seen.left);
    }
}

static void send_end(sinew_update *u, const sn_window *window, float weight, sinew_reason reason) {
    sn_event event = sn_window_event(window, SINEW_EVENT_END, weight);
    event.reason = (uint8_t)reason;
    sn_send(u, event);
}

static void forget(sn_collector *c, uint32_t index) {
    sn_window *windows = sn_windows(c->u->instance);
    uint32_t count = --*sn_window_count(c->u->instance);
    memmove(&windows[index], &windows[index + 1], (count - index) * sizeof *windows);
    memmove(&c->sightings[index], &c->sightings[index + 1], (count - index) * sizeof *c->sightings);
    memset(&windows[count], 0, sizeof *windows);
}

/* A window that was drawn for stays on record while it is overlapped, so that it is not drawn
 * again. */
static void end_inactive(sn_collector *c) {
    sinew_update *u = c->u;
    for (uint32_t i = 0; i < *sn_window_count(u->instance); i++) {
        sn_window *window = &sn_windows(u->instance)[i];
        const sn_sighting *seen = &c->sightings[i];
        sn_event tick = sn_window_event(window, SINEW_EVENT_TICK, seen->weight);
        if (window->status == SN_WINDOW_OPEN &&
            (seen->status != SN_ACTIVE || !sn_host_allows(u, &tick))) {
            send_end(u, window, seen->weight,
                     window->left || seen->status == SN_OUTSIDE ? SINEW_REASON_PASSED
                                                                : SINEW_REASON_INTERRUPTED);
            window->status = SN_WINDOW_WON;
        }
        window->left = seen->left;
        bool drawn =
            sn_notify_of(u->instance, window->of_montage, window->source, window->index)->chance <
            1;
        if (window->status != SN_WINDOW_OPEN && (!drawn || seen->status < SN_FILTERED))
            forget(c, i--);
    }
}

static void begin_new(sn_collector *c) {
    sinew_update *u = c->u;
    uint32_t *count = sn_window_count(u->instance);
    for (sn_crossing *begin = c->begins.items; begin < c->begins.items + c->begins.count; begin++) {
        sn_event *event = &begin->event;
        event->type = SINEW_EVENT_BEGIN;
        if (!sn_host_allows(u, event)) continue;
        int32_t record = find_record(u->instance, event);
        if (record != SINEW_NONE) forget(c, (uint32_t)record);
        if (*count == u->graph->max_windows) {
            sn_count_dropped(u->state, 1);
            continue;
        }
        bool opens = record != SINEW_NONE || sn_wins_draw(u, begin->notify);
        c->sightings[*count].weight = event->weight;
        sn_windows(u->instance)[(*count)++] = (sn_window){event->playhead,
                                                          event->source,
                                                          event->index,
                                                          event->of_montage,
                                                          event->in_show,
                                                          begin->left,
                                                          opens ? SN_WINDOW_OPEN : SN_WINDOW_LOST};
        if (opens) sn_send(u, *event);
    }
}

void sn_settle_windows(sn_collector *c) {
    end_inactive(c);
    begin_new(c);
    for (uint32_t i = 0; i < *sn_window_count(c->u->instance); i++) {
        const sn_window *window = &sn_windows(c->u->instance)[i];
        if (window->status == SN_WINDOW_OPEN)
            sn_send(c->u, sn_window_event(window, SINEW_EVENT_TICK, c->sightings[i].weight));
    }
}

void sn_close_windows(sinew_update *u, sinew_reason reason) {
    uint32_t count = sn_windows_on_record(u->instance);
    const sn_window *windows = sn_windows(u->instance);
    for (uint32_t i = 0; i < count; i++) {
        if (windows[i].status == SN_WINDOW_OPEN) send_end(u, &windows[i], 0, reason);
    }
    if (count) memset(sn_window_count(u->instance), 0, sizeof count + count * sizeof *windows);
}

/* Of several of one name, the one in the same place among them. */
static int32_t same_window(const sn_marks *marks, const sn_notify *old_first, uint32_t old_index) {
    const sn_notify *old = old_first + old_index;
    uint32_t earlier = 0;
    for (const sn_notify *other = old_first; other < old; other++)
        earlier += other->duration > 0 && other->id == old->id;
    for (uint32_t i = marks->instant_count; i < marks->notify_count; i++) {
        if (marks->notifies[i].id == old->id && earlier-- == 0) return (int32_t)i;
    }
    return SINEW_NONE;
}

void sn_migrate_windows(sinew_update *to, sinew_update *from) {
    const sinew_graph *graph = to->graph;
    for (uint32_t i = 0; i < sn_windows_on_record(from->instance) &&
                         sn_windows_on_record(to->instance) < graph->max_windows;
         i++) {
        sn_window *before = &sn_windows(from->instance)[i], moved = *before;
        const char *name = sn_source_name(from->instance, moved.of_montage, moved.source);
        int32_t source = moved.of_montage
                             ? sn_names_find(&SN_NAMES(graph->montages, graph->montage_count), name)
                             : sn_same_take(to->instance, from->instance, moved.source);
        if (source == SINEW_NONE) continue;
        int32_t index = same_window(
            moved.of_montage ? &graph->montages[source].marks : &graph->takes[source].marks,
            sn_notify_of(from->instance, moved.of_montage, moved.source, 0), moved.index);
        if (index == SINEW_NONE) continue;
        moved.source = (uint16_t)source;
        moved.index = (uint16_t)index;
        sn_windows(to->instance)[(*sn_window_count(to->instance))++] = moved;

        /* So that winding the old state down does not end it. */
        before->status = SN_WINDOW_LOST;
    }
}
