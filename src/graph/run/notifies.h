/* From the steps of players and montages to notifies and windows. */
#ifndef SN_GRAPH_RUN_NOTIFIES_H
#define SN_GRAPH_RUN_NOTIFIES_H

#include "graph/run/update.h"

/* One playhead's step along one clip or montage. */
typedef struct sn_sweep {
    const sn_marks *marks;
    double length, from, to, laps;
    double when, pace; /* The share of the update at `from`, and for each second after it. */
    double limit;      /* Notifies from here on belong to the next section. */
    sn_event origin;   /* Its source, playhead and weight. */
    bool loop, placed, reaches_end, follows, cancelled;
} sn_sweep;

/* A notify that was crossed, or a window that would begin. */
typedef struct sn_crossing {
    double when;
    const sn_notify *notify;
    sn_event event;
    bool left;
} sn_crossing;

/* The earliest so far, in order. Ties stay in the order in which they came. */
typedef struct sn_crossings {
    sn_crossing *items;
    uint32_t count, capacity;
} sn_crossings;

/* What this update found out about a window that is on record. */
typedef struct sn_sighting {
    enum { SN_UNSEEN, SN_OUTSIDE, SN_FILTERED, SN_ACTIVE } status;
    float weight;
    bool left;
} sn_sighting;

typedef struct sn_collector {
    sinew_update *u;
    sn_crossings instants, begins;
    sn_sighting *sightings;
} sn_collector;

size_t sn_notify_scratch_size(const sinew_graph *graph, uint32_t max_events);
void sn_collect_notifies(sinew_update *u, void *scratch);

static inline bool sn_is_forward(const sn_sweep *sweep) {
    return sweep->laps != 0 ? sweep->laps > 0 : sweep->to >= sweep->from;
}

/* The filters that need neither the host nor a random number. */
bool sn_passes_filters(const sinew_update *u, const sn_sweep *sweep, const sn_notify *notify);
bool sn_host_allows(const sinew_update *u, const sn_event *event);
bool sn_wins_draw(sinew_update *u, const sn_notify *notify);

/* `distance` is from the sweep's start. False if it is too late to be kept. */
bool sn_add_crossing(sn_collector *c, sn_crossings *list, const sn_sweep *sweep,
                     const sn_notify *notify, double distance, bool left);

void sn_count_dropped(sn_state *state, double count);

/* windows.c */
void sn_sight_windows(sn_collector *c, const sn_sweep *sweep);
void sn_settle_windows(sn_collector *c);
void sn_close_windows(sinew_update *u, sinew_reason reason);
void sn_migrate_windows(sinew_update *to, sinew_update *from);

static inline uint32_t *sn_window_count(const sn_instance *instance) {
    return sn_part(instance->state, instance->graph->layout.windows);
}

static inline sn_window *sn_windows(const sn_instance *instance) {
    return (sn_window *)(sn_window_count(instance) + 1);
}

static inline uint32_t sn_windows_on_record(const sn_instance *instance) {
    return instance->graph->max_windows ? *sn_window_count(instance) : 0;
}

static inline sn_event sn_window_event(const sn_window *window, sinew_event_type type,
                                       float weight) {
    return (sn_event){window->playhead, weight, window->source,     window->index,
                      (uint8_t)type,    0,      window->of_montage, window->in_show};
}

const sn_notify *sn_notify_of(const sn_instance *instance, bool of_montage, uint32_t source,
                              uint32_t index);
const char *sn_source_name(const sn_instance *instance, bool of_montage, uint32_t source);

#endif
