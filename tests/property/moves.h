/* What a game does to a character between two frames, drawn so that a frame can be run again. */
#ifndef SINEW_TESTS_MOVES_H
#define SINEW_TESTS_MOVES_H

#include "generator.h"

enum { REPERTOIRE = 2 };

/* Kinds of call, to or together. Each seed has only some, so that none hides another's faults. */
enum {
    MOVE_TIMELINES = 1 << 0, /* Montages, overrides, warps and the clock. */
    MOVE_DETAIL = 1 << 1,    /* Level of detail and visibility. */
    MOVE_PACING = 1 << 2,    /* Rates and interpolation. */
    MOVE_POSES = 1 << 3,     /* Teleports, snapshots and evaluating out of turn. */
    MOVE_GRAPHS = 1 << 4,    /* Resets and reloads. */
    MOVE_MORPHS = 1 << 5,
    MOVE_PINS = 1 << 6,
    MOVE_KINDS = 1 << 7
};

typedef struct repertoire {
    generated_graph graphs[REPERTOIRE];
    uint64_t seed;
    uint32_t kinds;
    bool traces; /* Print each call. */
} repertoire;

void repertoire_create(repertoire *out, const sinew_model *model, uint64_t seed);
void repertoire_release(repertoire *own);

/* The same stream for the same arguments, and an unrelated one for any others. */
rng dice_for(uint64_t seed, uint32_t frame, uint32_t actor);

/* They depend on nothing but the dice and the two characters' states. A montage may come to follow
 * one of `other`'s, which may be zero. */
void make_moves(const repertoire *own, rng *r, sinew_character character, sinew_character other);

#endif
