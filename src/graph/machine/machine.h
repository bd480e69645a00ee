/* A state machine. Each entry into a state makes an activation, with a frame of its own, which
 * fades in over all those before it. That is what lets a state fade into itself. */
#ifndef SN_GRAPH_MACHINE_MACHINE_H
#define SN_GRAPH_MACHINE_MACHINE_H

#include "base/text.h"
#include "graph/run/fade.h"

enum { SN_MOST_CHAINED = 16, SN_MOST_ACTIVE = 64, SN_MOST_CONDUITS = 256 };

typedef enum sn_interruption {
    SN_BY_TARGET,
    SN_BY_SOURCE,
    SN_BY_SOURCE_FIRST,
    SN_BY_TARGET_FIRST,
    SN_BY_NOBODY
} sn_interruption;

typedef struct sn_transition {
    sinew_input when;
    double exit_time;        /* Negative: none. */
    uint16_t source, target; /* The source is SN_NO_INDEX for any state. */
    bool at_end, reenter, relative, ordered;
    bool waits_for_clip;
    bool negated;
    uint32_t flag; /* If `when` is just a parameter or its negation: the offset of that, plus 1. */
    sn_fade fade;
    double offset; /* Negative: none. */
    uint32_t interruption;
    int32_t priority;
    const char *from, *to;
    const sinew_item *item;
} sn_transition;

/* Among a machine's transitions, which are sorted by source and then by rank. */
typedef struct sn_range {
    uint16_t first, end;
} sn_range;

typedef struct sn_state_info {
    const char *name;
    const sinew_node *node;
    const sinew_input *conduit; /* Its condition, if it is one. */
    sn_range ways_out;
    uint16_t conduit_index;
    bool resume, final;
} sn_state_info;

struct sn_machine {
    const sn_state_info *states;
    const sn_transition *transitions;
    sn_range from_any;
    uint16_t entry;
    bool keep_state, skip_first_fade;
    int32_t max_transitions, max_active;
    uint32_t index;
    uint32_t slots; /* That one activation takes, with one for each machine nested in it. */
    const sinew_node *node;
    sn_names state_names;

    /* As they were written. */
    sinew_list nodes, listed_transitions;
    const char *start;
};

enum {
    SN_ENTRY_FADING = 1 << 0, /* Its transition has not ended. */
    SN_ENTRY_SPENT = 1 << 1   /* It had its last update, at weight 0. */
};

/* An activation's fade-in. One that resumes has a second entry. */
typedef struct sn_entry_fade {
    double elapsed;
    float duration;
    uint16_t slot, from;
    uint16_t first_link,
        last_link; /* The transitions at the ends of a chain; none for a command. */
    uint8_t easing, flags;
    uint8_t unused[2];
} sn_entry_fade;

typedef struct sn_machine_state {
    uint32_t count, activations;
    sn_entry_fade entries[]; /* Oldest first. */
} sn_machine_state;

extern const sinew_node_type sn_machine_node, sn_conduit_node;

static inline const sn_machine *sn_machine_of(const sinew_node *node) {
    return node->type == &sn_machine_node ? node->definition : NULL;
}

static inline sn_activation *sn_activation_at(const sinew_update *u, const sn_machine_state *s,
                                              uint32_t entry) {
    return sn_slot(u->graph, u->state, s->entries[entry].slot);
}

static inline sn_activation *sn_current_activation(const sinew_update *u,
                                                   const sn_machine_state *s) {
    return s->count ? sn_activation_at(u, s, s->count - 1) : NULL;
}

static inline sn_command *sn_command_for(const sinew_update *u, const sn_machine *m) {
    return (sn_command *)sn_part(u->state, u->graph->layout.commands) + m->index;
}

static inline sn_event sn_machine_event(const sn_machine *m, sinew_event_type type, uint32_t from,
                                        uint16_t to, bool interrupted) {
    return (sn_event){.playhead = from,
                      .source = (uint16_t)m->index,
                      .index = to,
                      .type = (uint8_t)type,
                      .reason = interrupted ? SINEW_REASON_INTERRUPTED : 0};
}

/* activations.c */
sn_activation *sn_newest_activation(const sinew_update *u, const sn_machine_state *s,
                                    uint32_t state);
float sn_state_weight(const sinew_update *u, const sn_machine_state *s, uint32_t state);
bool sn_is_first_entry_of_slot(const sn_machine_state *s, uint32_t entry);
sn_fade sn_fade_of(const sn_machine *m, const sn_entry_fade *entry);

/* Adds an entry, dropping the oldest ones if there is no room. Its `slot` is one to resume, or
 * SN_NO_INDEX. Gives the activation. */
sn_activation *sn_machine_push(sinew_update *u, const sn_machine *m, sn_machine_state *s,
                               sn_entry_fade entry, uint32_t state);
void sn_machine_remove(sinew_update *u, const sn_machine *m, sn_machine_state *s, uint32_t entry);
/* Drops what lies under a fade that is over. */
void sn_machine_settle(sinew_update *u, const sn_machine *m, sn_machine_state *s);
void sn_machine_clear(sinew_update *u, const sn_machine *m, sn_machine_state *s);

/* timing.c: questions about an activation's heaviest player. It may be NULL. */
bool sn_is_at_end(const sn_activation *activation, double duration);
bool sn_has_reached(const sn_activation *activation, double lengths);
void sn_explain_timing(const sn_activation *activation, sn_text *text);

/* choose.c */
typedef struct sn_candidates {
    sn_range range;
    const sn_activation *source;
    uint32_t left_out;
} sn_candidates;

/* The lists of transitions that are tested now, in order; at most three. */
uint32_t sn_list_candidates(const sinew_update *u, const sn_machine *m, const sn_machine_state *s,
                            sn_candidates *lists);
double sn_duration_of(const sn_transition *transition, const sn_activation *source);
/* Whether it would fire now, through any conduits. Changes nothing. */
bool sn_would_fire(sinew_update *u, const sn_machine *m, const sn_machine_state *s,
                   const sn_activation *source, uint32_t transition);
void sn_machine_choose(sinew_update *u, const sn_machine *m, sn_machine_state *s);

/* update.c */
void sn_machine_update(sinew_update *u, const void *definition, void *state);
/* For one state, from which no transition can fire. */
void sn_machine_shortcut(sinew_update *u, const sinew_node *node);

/* explain.c: why a transition does not fire now. */
void sn_explain_transition(sinew_update *u, const sn_machine *m, const sn_machine_state *s,
                           uint32_t transition, sn_text *text);

#endif
