/* What a game can know of one character from its events alone, and whether that makes sense. */
#ifndef SINEW_TESTS_LEDGER_H
#define SINEW_TESTS_LEDGER_H

#include "generator.h"

enum { LEDGER_WINDOWS = 64, LEDGER_PLAYS = 128 };

/* The first thing that was wrong. */
extern char complaint[512];

#define COMPLAIN(...) ((void)(complaint[0] || snprintf(complaint, sizeof complaint, __VA_ARGS__)))

typedef struct open_window {
    uint32_t playhead;
    sinew_id source, name;
} open_window;

typedef struct known_play {
    uint32_t id;
    sinew_event_type last; /* Apart from sections. 0 until it starts. */
    sinew_reason reason;
} known_play;

typedef struct ledger {
    open_window windows[LEDGER_WINDOWS]; /* In the order of their Begins. */
    known_play plays[LEDGER_PLAYS];
    uint32_t window_count, play_count;
} ledger;

void ledger_add_play(ledger *l, uint32_t id);
void ledger_add_event(ledger *l, const sinew_event *event);

/* The character's events of one update, which the ledger has had already. */
void ledger_check_update(const ledger *l, const sinew_event *events, uint32_t count,
                         uint32_t max_events);

/* For when the ledger has had every event that was sent. */
void ledger_check_queries(const ledger *l, sinew_character character);

#endif
