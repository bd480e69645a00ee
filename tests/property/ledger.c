#include "ledger.h"

#include <math.h>
#include <string.h>

char complaint[512];

static void complain_of(const sinew_event *e, const char *fault) {
    COMPLAIN("%s of \"%s\" (playhead %u, play %u) on character %u: %s",
             sinew_event_type_name(e->type), e->name, e->playhead, e->montage, e->character.index,
             fault);
}

static open_window window_of(const sinew_event *e) {
    return (open_window){e->playhead, sinew_id_of(e->source), e->id};
}

/* The count, if it is not open. */
static uint32_t find_window(const ledger *l, const sinew_event *e) {
    open_window want = window_of(e);
    const open_window *w = l->windows;
    while (w < l->windows + l->window_count &&
           (w->playhead != want.playhead || w->source != want.source || w->name != want.name))
        w++;
    return (uint32_t)(w - l->windows);
}

static void add_window_event(ledger *l, const sinew_event *e) {
    uint32_t at = find_window(l, e);
    bool open = at < l->window_count;
    if (open == (e->type == SINEW_EVENT_BEGIN)) {
        complain_of(e, open ? "it is open already" : "it is not open");
    } else if (e->type == SINEW_EVENT_BEGIN) {
        assert_true(at < LEDGER_WINDOWS);
        l->windows[l->window_count++] = window_of(e);
    } else if (e->type == SINEW_EVENT_END) {
        if (!e->reason) complain_of(e, "it has no reason");
        memmove(&l->windows[at], &l->windows[at + 1],
                (--l->window_count - at) * sizeof(open_window));
    }
}

static uint32_t find_play(const ledger *l, uint32_t id) {
    uint32_t at = 0;
    while (at < l->play_count && l->plays[at].id != id) at++;
    return at;
}

void ledger_add_play(ledger *l, uint32_t id) {
    if (find_play(l, id) < l->play_count) COMPLAIN("two plays have the id %u", id);
    assert_true(l->play_count < LEDGER_PLAYS);
    l->plays[l->play_count++] = (known_play){.id = id};
}

static bool may_follow(sinew_event_type type, sinew_event_type last) {
    switch (type) {
    case SINEW_EVENT_MONTAGE_START:
        return !last;
    case SINEW_EVENT_MONTAGE_BLENDED_IN:
        return last == SINEW_EVENT_MONTAGE_START;
    case SINEW_EVENT_MONTAGE_BLEND_OUT:
        return last && last != SINEW_EVENT_MONTAGE_BLEND_OUT;
    case SINEW_EVENT_MONTAGE_END:
        return last == SINEW_EVENT_MONTAGE_BLEND_OUT;
    default:
        return last != 0;
    }
}

static void add_montage_event(ledger *l, const sinew_event *e) {
    known_play *play = &l->plays[find_play(l, e->montage)];
    if (play == l->plays + l->play_count) {
        complain_of(e, "it was never played, or has ended");
        return;
    }
    if (!may_follow(e->type, play->last)) complain_of(e, "it is out of turn");
    if (e->type != SINEW_EVENT_MONTAGE_SECTION) play->last = e->type;
    if (e->type == SINEW_EVENT_MONTAGE_BLEND_OUT) play->reason = e->reason;
    if (e->type != SINEW_EVENT_MONTAGE_END) return;
    if (e->reason < SINEW_REASON_COMPLETED || e->reason != play->reason)
        complain_of(e, "its reason is missing, or is not its blend-out's");
    *play = l->plays[--l->play_count];
}

void ledger_add_event(ledger *l, const sinew_event *e) {
    if (!(e->weight >= 0 && e->weight <= 1.0001f && isfinite(e->time + e->duration + e->dt)))
        complain_of(e, "a number is out of range");
    if (e->type >= SINEW_EVENT_MONTAGE_START) {
        add_montage_event(l, e);
    } else if (e->type > SINEW_EVENT_NOTIFY) {
        add_window_event(l, e);
    }
}

static uint32_t rank_of(sinew_event_type type) {
    if (type >= SINEW_EVENT_MONTAGE_START) return SINEW_EVENT_TICK + 2;
    return type < SINEW_EVENT_NOTIFY ? SINEW_EVENT_TICK + 1 : type;
}

void ledger_check_update(const ledger *l, const sinew_event *events, uint32_t count,
                         uint32_t max_events) {
    uint32_t ticks = 0, notifies = 0;
    for (const sinew_event *e = events; e < events + count; e++) {
        if (e > events && rank_of(e->type) < rank_of(e[-1].type))
            complain_of(e, "it comes after a later type");
        if (e->type == SINEW_EVENT_TICK && find_window(l, e) != ticks++)
            complain_of(e, "the Ticks are not in the order of their Begins");
        if (e->type == SINEW_EVENT_NOTIFY && ++notifies > max_events)
            complain_of(e, "it is beyond max_events");
        for (const sinew_event *earlier = events; earlier < e; earlier++) {
            if (earlier->key == e->key) complain_of(e, "its key is another's");
        }
    }
    if (count && ticks != l->window_count)
        COMPLAIN("%u Ticks for %u open windows", ticks, l->window_count);
}

void ledger_check_queries(const ledger *l, sinew_character c) {
    if (!sinew_character_exists(c) && l->window_count + l->play_count)
        COMPLAIN("character %u is gone, and owes %u Ends of windows and %u of plays", c.index,
                 l->window_count, l->play_count);
    uint32_t count = sinew_character_open_windows(c, NULL, NULL, 0);
    if (count != l->window_count)
        COMPLAIN("character %u has %u windows open, but by its events %u", c.index, count,
                 l->window_count);
    static const char *const names[GEN_WINDOWS] = {"window0", "window1", "window2", "window3"};
    for (uint32_t i = 0; i < GEN_WINDOWS; i++) {
        sinew_id name = sinew_id_of(names[i]);
        bool open = false;
        for (uint32_t k = 0; k < l->window_count; k++) open |= l->windows[k].name == name;
        if (sinew_character_in_window(c, names[i]) != open)
            COMPLAIN("in_window(\"%s\") disagrees with character %u's events", names[i], c.index);
    }
    uint32_t newest = sinew_montage_find(c, NULL).id;
    if (newest && find_play(l, newest) == l->play_count)
        COMPLAIN("play %u of character %u goes on after its end", newest, c.index);
}
