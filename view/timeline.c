#include "timeline.h"

#include "describe/describe.h"

#include <stdlib.h>

enum { MOST_MARKS = 2048, MOST_AT_ONCE = 64 };

typedef struct sv_mark {
    sv_mark_kind kind;
    char *track, *name;
    uint64_t key; /* Tells apart spans of one name: a play's id, or a window's playhead. */
    double age;   /* Of a state, when it was last seen. A younger one has been entered again. */
    sv_clock start, end;
    bool pending, open, seen;
} mark;

static void free_mark(mark *m) {
    free(m->track);
    free(m->name);
}

void sv_timeline_free(sv_timeline *timeline) {
    for (uint32_t i = 0; i < timeline->count; i++) free_mark(&timeline->marks[i]);
    free(timeline->marks);
}

static void remove_where(sv_timeline *timeline, bool (*goes)(const mark *m, uint64_t frame),
                         uint64_t frame) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < timeline->count; i++) {
        if (goes(&timeline->marks[i], frame)) {
            free_mark(&timeline->marks[i]);
        } else {
            timeline->marks[kept++] = timeline->marks[i];
        }
    }
    timeline->count = kept;
}

static bool ended_before(const mark *m, uint64_t frame) {
    return !m->open && !m->pending && m->end.frame < frame;
}

static bool began_after(const mark *m, uint64_t frame) {
    return m->pending || m->start.frame > frame;
}

void sv_timeline_forget_before(sv_timeline *timeline, uint64_t frame) {
    remove_where(timeline, ended_before, frame);
}

void sv_timeline_forget_after(sv_timeline *timeline, uint64_t frame) {
    remove_where(timeline, began_after, frame);
    for (uint32_t i = 0; i < timeline->count; i++) {
        mark *m = &timeline->marks[i];
        m->open |= m->end.frame > frame;
        m->age = 0;
    }
    timeline->changed = true;
}

static bool make_room(sv_timeline *timeline) {
    if (timeline->count == MOST_MARKS)
        sv_timeline_forget_before(timeline, timeline->marks[MOST_MARKS / 8].start.frame);
    if (timeline->count < timeline->capacity) return true;
    uint32_t capacity = timeline->capacity ? 2 * timeline->capacity : 64;
    mark *marks = capacity > MOST_MARKS ? NULL : realloc(timeline->marks, capacity * sizeof *marks);
    if (!marks) return false;
    timeline->marks = marks;
    timeline->capacity = capacity;
    return true;
}

static mark *add(sv_timeline *timeline, sv_mark_kind kind, const char *track, const char *name) {
    mark m = {kind, sv_copy(track), sv_copy(name), .pending = true};
    if (!m.track || !m.name || !make_room(timeline)) {
        free_mark(&m);
        return NULL;
    }
    timeline->marks[timeline->count] = m;
    return &timeline->marks[timeline->count++];
}

void sv_timeline_add_instant(sv_timeline *timeline, sv_mark_kind kind, const char *track,
                             const char *name) {
    add(timeline, kind, track, name);
}

static mark *find_open(const sv_timeline *timeline, sv_mark_kind kind, const char *track,
                       const char *name, uint64_t key) {
    for (uint32_t i = timeline->count; i-- > 0;) {
        mark *m = &timeline->marks[i];
        if (m->open && m->kind == kind && m->key == key && strcmp(m->name, name) == 0 &&
            strcmp(m->track, track) == 0)
            return m;
    }
    return NULL;
}

void sv_timeline_note_event(sv_timeline *timeline, const sinew_event *event) {
    if (event->type == SINEW_EVENT_NOTIFY) {
        add(timeline, SV_MARK_NOTIFY, event->source, event->name);
    } else if (event->type == SINEW_EVENT_MONTAGE_SECTION) {
        add(timeline, SV_MARK_SECTION, event->name, event->section);
    } else if (event->type == SINEW_EVENT_END &&
               !find_open(timeline, SV_MARK_WINDOW, "", event->name, event->playhead)) {
        add(timeline, SV_MARK_WINDOW, "", event->name); /* It opened and shut within one frame. */
    }
}

static void see(sv_timeline *timeline, sv_mark_kind kind, const char *track, const char *name,
                uint64_t key, double age) {
    mark *m = find_open(timeline, kind, track, name, key);
    if (!m || age < m->age) m = add(timeline, kind, track, name);
    if (!m) return;
    m->open = m->seen = true;
    m->key = key;
    m->age = age;
}

static void see_states(sv_timeline *timeline, sinew_character character) {
    const sinew_graph *graph = sinew_character_graph(character);
    sinew_node_info node;
    for (uint32_t i = 0; (node = sinew_graph_get_node(graph, i)).type; i++) {
        sinew_state_info state;
        if (sv_node_is(node, "state_machine") &&
            !sinew_character_get_state(character, node.name, NULL, &state, NULL) && state.name)
            see(timeline, SV_MARK_STATE, node.name, state.name, 0, state.time);
    }
}

static void see_montages_and_windows(sv_timeline *timeline, sinew_character character) {
    sinew_montage plays[MOST_AT_ONCE];
    uint32_t count = sinew_character_montages(character, plays, MOST_AT_ONCE);
    for (uint32_t i = 0; i < count && i < MOST_AT_ONCE; i++) {
        sinew_montage_info info;
        if (!sinew_montage_get_info(plays[i], &info, NULL))
            see(timeline, SV_MARK_MONTAGE, "", info.name, plays[i].id, 0);
    }
    sinew_event windows[MOST_AT_ONCE];
    count = sinew_character_open_windows(character, NULL, windows, MOST_AT_ONCE);
    for (uint32_t i = 0; i < count && i < MOST_AT_ONCE; i++)
        see(timeline, SV_MARK_WINDOW, "", windows[i].name, windows[i].playhead, 0);
}

void sv_timeline_observe(sv_timeline *timeline, sinew_character character, sv_clock clock) {
    see_states(timeline, character);
    see_montages_and_windows(timeline, character);
    for (uint32_t i = 0; i < timeline->count; i++) {
        mark *m = &timeline->marks[i];
        timeline->changed |= m->pending || m->open != m->seen;
        if (m->pending) m->start = clock;
        if (m->pending || m->open) m->end = clock;
        m->open = m->seen;
        m->pending = m->seen = false;
    }
}

json_t *sv_describe_timeline(const sv_timeline *timeline) {
    static const char *const kinds[] = {"state",   "montage", "window", "notify",
                                        "section", "trigger", "reload"};
    json_t *marks = json_array();
    for (uint32_t i = 0; i < timeline->count; i++) {
        const mark *m = &timeline->marks[i];
        if (m->pending) continue;
        sv_append(marks, json_pack("{ss so so sI so so}", "kind", kinds[m->kind], "track",
                                   sv_text(m->track), "name", sv_text(m->name), "frame",
                                   (json_int_t)m->start.frame, "start", sv_number(m->start.time),
                                   "end", m->open ? json_null() : sv_number(m->end.time)));
    }
    return json_pack("{ss so}", "type", "timeline", "marks", marks);
}
