/* What happened in a frame: notifies, their windows, and the news of state machines and montages.
 */
#ifndef SINEW_EVENT_H
#define SINEW_EVENT_H

#include "clip.h"
#include "item.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_world sinew_world;

/* Pass it by value. Zero is no character. Using one that was destroyed is an error, not a crash,
 * for as long as its world lives. */
typedef struct sinew_character {
    sinew_world *world;
    uint32_t index, generation;
} sinew_character;

/* One play of a montage. Pass it by value. An id of 0 is none. */
typedef struct sinew_montage {
    sinew_character character;
    uint32_t id;
} sinew_montage;

/* A character's events of one update come in this order: notifies in time order, Ends, Begins,
 * Ticks, state machines' events, and montages'. */
typedef uint32_t sinew_event_type;
enum {
    /* A transition queues the first three in this order, and the fourth when its fade is over. */
    SINEW_EVENT_STATE_EXITED = 1,
    SINEW_EVENT_TRANSITION_STARTED = 2,
    SINEW_EVENT_STATE_ENTERED = 3,
    SINEW_EVENT_TRANSITION_ENDED = 4,

    /* Every Begin of a window gets exactly one End, whatever happens. */
    SINEW_EVENT_NOTIFY = 5,
    SINEW_EVENT_END = 6,
    SINEW_EVENT_BEGIN = 7,
    SINEW_EVENT_TICK = 8,

    SINEW_EVENT_MONTAGE_START = 9,
    SINEW_EVENT_MONTAGE_SECTION = 10,
    SINEW_EVENT_MONTAGE_BLENDED_IN = 11,
    SINEW_EVENT_MONTAGE_BLEND_OUT = 12,
    SINEW_EVENT_MONTAGE_END = 13,

    /* From the budget, with the name "budget". */
    SINEW_EVENT_REDUCE_WORK = 14,
    SINEW_EVENT_RESTORE_WORK = 15
};

/* Why a window or a montage ended. */
typedef uint32_t sinew_reason;
enum {
    SINEW_REASON_NONE = 0,
    SINEW_REASON_PASSED = 1,      /* The playhead left the window. */
    SINEW_REASON_INTERRUPTED = 2, /* The window's source stopped, or is now filtered. */
    SINEW_REASON_COMPLETED = 3,   /* The montage came to its own end. */
    SINEW_REASON_STOPPED = 4,
    SINEW_REASON_REPLACED = 5, /* By another in its group, or by a graph without it. */
    SINEW_REASON_RESET = 6,
    SINEW_REASON_DESTROYED = 7
};

/* Its pointers last until the world's next update. Fields that do not apply are zero. */
typedef struct sinew_event {
    sinew_event_type type;
    sinew_reason reason;
    uint32_t montage; /* The id of the play that it comes from. */
    bool interrupted; /* A transition, window or montage was cut short. */
    sinew_character character;
    void *character_user;
    const char *name; /* The notify, montage or state; for a transition, its target. */
    sinew_id id;      /* Of `name`. */

    /* Tells it from the character's other events, and is the same if its frame is run again. */
    uint64_t key;

    const char *machine; /* Of a state or transition. */
    const char *from;    /* A transition's source. */

    const char *section; /* Of a montage's event. */

    /* Of a notify or window. */
    const char *source;        /* The clip or montage that has it. */
    const sinew_item *payload; /* Whatever the graph gives it. */
    uint32_t playhead;         /* With the notify, this tells open windows apart. */
    float weight;
    double time, duration; /* As they were declared. */
    double dt;             /* Of a Tick. */
    uint64_t reserved[4];
} sinew_event;

/* Such as "state_entered" and "passed"; NULL for what is unknown. */
SINEW_API const char *sinew_event_type_name(sinew_event_type type);
SINEW_API const char *sinew_reason_name(sinew_reason reason);

/* Runs on the world's caller, once the frame's poses are ready. It may call anything but
 * sinew_world_destroy, _update, _finish, _begin and _end; docs/characters.md says what waits. */
typedef void (*sinew_event_fn)(const sinew_event *event, void *user);

/* The next two run on the world's caller in the middle of an update, and must not call the world.
 */

/* Whether a notify may fire, or a window be open in this update. */
typedef bool (*sinew_filter_fn)(const sinew_event *notify, void *user);

/* What a montage does at a branching point. The rest of the step plays from the result. */
typedef struct sinew_branch {
    const char *jump; /* A section to go to now. */
    const char *next; /* A section to follow the present one. */
    bool no_next;     /* Or the end. */
    bool stop;
    float rate; /* It comes filled in. */
    uint64_t reserved[4];
} sinew_branch;

typedef void (*sinew_branch_fn)(const sinew_event *notify, sinew_branch *branch, void *user);

#ifdef __cplusplus
}
#endif
#endif
