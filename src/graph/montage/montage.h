/* Montages as a graph holds them, and their plays in a character's state. */
#ifndef SN_GRAPH_MONTAGE_MONTAGE_H
#define SN_GRAPH_MONTAGE_MONTAGE_H

#include "graph/run/fade.h"

#include <sinew/montage.h>

enum { SN_MOST_SECTIONS = 250, SN_MOST_SECTION_CHANGES = 1024, SN_THE_END = 0xfe };

typedef struct sn_segment {
    sinew_graph_clip clip; /* For a lone clip, any take's number. */
    double start, end;     /* In the clip. */
    double rate;
    int32_t repeat;
    double at, span;    /* On the timeline: where it starts, and how long one repeat takes. */
    double clip_length; /* Of its own clip; an override is stretched to fit. */
} sn_segment;

typedef struct sn_track {
    const sn_segment *segments;
    uint32_t count, slot;
} sn_track;

typedef struct sn_section {
    const char *name;
    double time, end;
    const char *next_name;
    uint32_t next; /* Or SN_THE_END. */
} sn_section;

struct sn_montage {
    const char *name;
    double length;
    const sn_track *tracks;
    const sn_section *sections; /* At least one. */
    uint32_t track_count, section_count;
    sn_marks marks;
    sn_fade fades[2];
    double trigger; /* Of the automatic blend-out. Negative: its duration. */
    double rate;
    uint32_t group, sync; /* `sync` is a group plus 1. */
    bool holds, branches;
};

enum { SN_FADE_OUT = 1, SN_FADE_INERTIAL = 2 };

/* A fade that takes its curve and profile from a montage's, or with none, has just an easing. */
typedef struct sn_fade_use {
    float duration;
    uint16_t montage;
    uint8_t easing, flags;
} sn_fade_use;

enum {
    SN_SHOW_PAUSED = 1 << 0,
    SN_SHOW_HOLDS = 1 << 1,
    SN_SHOW_BLENDED_IN = 1 << 2,
    SN_SHOW_BLENDING_OUT = 1 << 3,
    SN_SHOW_SILENT = 1 << 4, /* It was stopped or replaced, even if late in its own blend-out. */
    SN_SHOW_AT_END = 1 << 5,
    SN_SHOW_ENDED = 1 << 6,  /* It stays for the rest of the update. */
    SN_SHOW_ASKS = 1 << 7,   /* For an inertial blend, in this update. */
    SN_SHOW_STEPPED = 1 << 8 /* In this update. */
};

/* One play. */
typedef struct sn_show {
    uint32_t id;
    uint16_t source; /* A montage, or if it has a slot of its own, a take's number. */
    uint16_t slot;
    uint16_t flags;
    uint8_t section, reason;
    float rate;
    double position, elapsed[2];
    sn_fade_use fades[2]; /* In and out. */
    float kept;           /* Of its weight, when an earlier blend-out was replaced. */
    uint16_t sync;
    uint8_t began_section, unused;
    double began; /* Where its last step started, for followers. */
    /* With no generation, the leader is one of the character's own. */
    uint32_t leader_seat, leader_generation, leader_id, unused_too;
    uint8_t links[]; /* Per section: 0 as authored, or else the next plus 1. */
} sn_show;

typedef struct sn_slot_use {
    float weight, motion;
    uint32_t relevant;
} sn_slot_use;

/* The start of the montages' part of the state. Events of calls between updates wait here. */
typedef struct sn_stage {
    uint32_t count, waiting;
} sn_stage;

/* A stretch of a montage's timeline that was played in one piece. */
struct sn_stretch {
    double from, to;
    double when, pace; /* The share of the update at `from`, and for each second of the timeline. */
    uint16_t show, section;
    bool reaches_edge; /* Of its section. */
    bool forward, silent;
    float weight; /* At its start, if the step may end the play with a cut. */
};

/* A lone clip is played as a montage that is made on the spot. */
typedef struct sn_montage_room {
    sn_montage montage;
    sn_track track;
    sn_segment segment;
    sn_section section;
} sn_montage_room;

static inline sn_stage *sn_stage_of(const sn_instance *instance) {
    return sn_part(instance->state, instance->graph->layout.stage);
}

static inline uint32_t sn_show_count(const sn_instance *instance) {
    return instance->graph->max_montages ? sn_stage_of(instance)->count : 0;
}

static inline sn_show *sn_show_at(const sn_instance *instance, uint32_t index) {
    const sn_layout *layout = &instance->graph->layout;
    return sn_part(instance->state, layout->shows + index * layout->show_size);
}

static inline sn_slot_use *sn_slot_uses(const sn_instance *instance) {
    return (sn_slot_use *)(sn_stage_of(instance) + 1);
}

static inline uint32_t sn_next_section(const sn_montage *montage, const sn_show *show,
                                       uint32_t section) {
    return show->links[section] ? show->links[section] - 1u : montage->sections[section].next;
}

/* An inertial fade is a cut. */
static inline double sn_length_of_fade(const sn_fade_use *use) {
    return use->flags & SN_FADE_INERTIAL ? 0 : use->duration;
}

static inline uint32_t sn_most_waiting(const sinew_graph *graph) {
    return graph->max_montages + 4;
}

static inline const sn_take *sn_take_of_segment(const sn_instance *instance,
                                                const sn_segment *segment) {
    uint32_t number = segment->clip.index;
    return number < SN_FIRST_GUEST ? sn_take_for(instance, number)
                                   : sn_take_numbered(instance, number);
}

static inline double sn_length_as_montage(const sn_take *take) {
    return take->rate != 0 ? take->length / fabsf(take->rate) : take->length;
}

/* shows.c */
const sn_montage *sn_montage_of_clip(const sn_instance *instance, const sn_show *show,
                                     sn_montage_room *room);

static inline const sn_montage *sn_montage_of(const sn_instance *instance, const sn_show *show,
                                              sn_montage_room *room) {
    return show->slot == SN_NO_INDEX ? &instance->graph->montages[show->source]
                                     : sn_montage_of_clip(instance, show, room);
}

sn_show *sn_find_show(const sn_instance *instance, uint32_t id);
int32_t sn_find_section(const sn_montage *montage, const char *name);
uint32_t sn_section_at(const sn_montage *montage, double time);
sn_fade sn_show_fade(const sinew_graph *graph, const sn_fade_use *use);
/* With SINEW_NONE for the class, its plain weight. */
float sn_show_weight(const sinew_graph *graph, const sn_show *show, int32_t bone_class);
sinew_montage_info sn_describe_show(const sn_instance *instance, const sn_show *show);

/* Each of these may send events. At rest they wait in the state, which has room for those of one
 * call once sn_make_waiting_room has been called. */
void sn_announce(sinew_update *u, const sn_show *show, sinew_event_type type);
void sn_begin_blend_out(sinew_update *u, sn_show *show, sn_fade_use fade, sinew_reason reason);
void sn_move_show(sinew_update *u, sn_show *show, uint32_t section, double position);
void sn_jump(sinew_update *u, const sn_montage *montage, sn_show *show, uint32_t section);
/* Ends a play at once, and removes it. */
void sn_cut_show(sinew_update *u, uint32_t index, sinew_reason reason);
bool sn_has_room_for(const sn_instance *instance, const sn_show *show);
/* There must be room. */
void sn_start_show(sinew_update *u, const sn_show *show, uint8_t first_link);
void sn_send_waiting(sn_instance *instance);
void sn_make_waiting_room(sn_instance *instance);

/* step.c */
#define SN_MOST_STRETCHES (2 * (SN_MOST_SECTION_CHANGES + 2)) /* Of one play in one update. */
void sn_step_shows(sinew_update *u);
void sn_remove_ended_shows(sinew_update *u);

/* segments.c: a piece of one repeat of a segment, in the time of the clip that plays. */
typedef struct sn_piece {
    const sn_take *take;
    uint32_t take_number;
    double from, to;
    double entered,
        scale;        /* The timeline's time at `from`, and clip seconds for each of its own. */
    double range_end; /* Of the segment, in the direction that the clip is played. */
    bool reaches_clip_end;
} sn_piece;

typedef void (*sn_piece_fn)(const sn_piece *piece, void *context);

/* `instance` may be NULL, for no overrides. False in a gap. */
bool sn_piece_at(const sinew_graph *graph, const sn_instance *instance, const sn_track *track,
                 double time, sn_piece *piece);
void sn_each_piece(const sinew_graph *graph, const sn_instance *instance, const sn_track *track,
                   double from, double to, sn_piece_fn visit, void *context);

/* The clip that a play has in a slot now, and its time; or NULL. */
const sn_take *sn_take_in_slot(const sn_instance *instance, const sn_show *show, uint32_t slot,
                               double *time);

/* migrate.c */
void sn_migrate_shows(sinew_update *to, sinew_update *from);

#endif
