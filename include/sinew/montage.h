/* A montage is a timeline that the game plays over the graph, through the graph's "slot" nodes.
 * Every play sends one SINEW_EVENT_MONTAGE_START, one _BLEND_OUT and one _END. */
#ifndef SINEW_MONTAGE_H
#define SINEW_MONTAGE_H

#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For a fade where 0 means the default. */
#define SINEW_INSTANT 1e-9

/* For a fade that is given as an argument: the montage's own. */
#define SINEW_OWN_FADE (-1.0)

typedef struct sinew_montage_options {
    float rate;          /* 0: 1. Negative plays in reverse, by default from the end. */
    double start;        /* Seconds into the montage, or into `section`. */
    const char *section; /* To start in. */

    /* Seconds. 0: the montage's own; for a clip 0.25, or half of it if that is less. */
    double blend_in, blend_out;
    sinew_easing easing; /* For fades that are set here, and for a clip's. */
    bool inertial;       /* Both fades are cuts, for an inertial node to smooth. */
    bool hold;           /* Keep the last pose until it is stopped. */

    /* For a clip. */
    bool loop;
    bool root_motion;       /* Extract it from a clip that the graph has no entry for. */
    const char *slot;       /* NULL: the graph's first. */
    const char *sync;       /* A sync group for it to lead. */
    const sinew_clip *clip; /* Any clip that fits the mesh, in place of a name. */
    uint64_t reserved[6];
} sinew_montage_options;

/* `name` is one of the graph's montages, or else a clip of the graph's or of the model's. It
 * interrupts whatever plays in its slot's group. `options` and `out` may be NULL. */
SINEW_API sinew_result sinew_montage_play(sinew_character character, const char *name,
                                          const sinew_montage_options *options, sinew_montage *out,
                                          sinew_error *error);

/* The newest play of that name, or with NULL of any, that has not ended. Otherwise its id is 0. */
SINEW_API sinew_montage sinew_montage_find(sinew_character character, const char *name);

/* Counts its plays, and writes as many as fit, oldest first. */
SINEW_API uint32_t sinew_character_montages(sinew_character character, sinew_montage *montages,
                                            uint32_t capacity);

/* These fail with SINEW_ERROR_NOT_FOUND once the play has ended. */

/* It fades from its present weight, and fires no more notifies. */
SINEW_API sinew_result sinew_montage_stop(sinew_montage montage, double fade, sinew_error *error);

/* Jumps pass nothing on the way, and cancel no blend-out. In reverse, a jump goes to the end. */
SINEW_API sinew_result sinew_montage_jump(sinew_montage montage, const char *section,
                                          sinew_error *error);
SINEW_API sinew_result sinew_montage_seek(sinew_montage montage, double time, sinew_error *error);

/* Sets what follows a section in this play. `next` NULL: the end. */
SINEW_API sinew_result sinew_montage_link(sinew_montage montage, const char *section,
                                          const char *next, sinew_error *error);

/* Neither changes the speed of its fades. */
SINEW_API sinew_result sinew_montage_set_rate(sinew_montage montage, float rate,
                                              sinew_error *error);
SINEW_API sinew_result sinew_montage_pause(sinew_montage montage, bool paused, sinew_error *error);

/* Keeps it in the leader's section, at the leader's time and rate, until either stops. The leader
 * may be another character's in the same world, and both then update on the caller's thread. A
 * leader with id 0 ends the tie. */
SINEW_API sinew_result sinew_montage_follow(sinew_montage montage, sinew_montage leader,
                                            sinew_error *error);

typedef uint32_t sinew_montage_phase;
enum { SINEW_MONTAGE_BLENDING_IN = 1, SINEW_MONTAGE_PLAYING = 2, SINEW_MONTAGE_BLENDING_OUT = 3 };

typedef struct sinew_montage_info {
    const char *name;
    const char *section; /* "" if it has none. */
    double time, duration;
    float weight, rate;
    sinew_montage_phase phase;
    bool paused, interrupted;
    uint64_t reserved[4];
} sinew_montage_info;

SINEW_API sinew_result sinew_montage_get_info(sinew_montage montage, sinew_montage_info *out,
                                              sinew_error *error);

/* One of a graph's montages as it would start; past the last, the name is NULL. */
SINEW_API sinew_montage_info sinew_graph_get_montage(const sinew_graph *graph, uint32_t index);

/* The weight that a slot's nodes had in the graph in the last update. */
SINEW_API sinew_result sinew_character_slot_weight(sinew_character character, const char *slot,
                                                   float *weight, sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
