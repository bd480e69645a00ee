/* Seeded random models, graphs and inputs, for tests of what must hold for every graph. A seed
 * gives the same case on every platform. A call that the library refuses fails the test. */
#ifndef SINEW_TESTS_GENERATOR_H
#define SINEW_TESTS_GENERATOR_H

#include "rigs.h"

#include <stdio.h>

enum { GEN_BONES = 11, GEN_CURVES = 3, GEN_MOVING_CLIPS = 6, GEN_STILL_CLIPS = 6 };
enum { GEN_FLOATS = 3, GEN_BOOLS = 2, GEN_TRIGGERS = 2, GEN_MOST_STATES = 64, GEN_NAME = 16 };
enum { GEN_MONTAGES = 4, GEN_SECTIONS = 4, GEN_SLOTS = 3, GEN_WINDOWS = 4, GEN_TARGETS = 2 };

/* Bones "bone0"..., morphs "curve0"..., and clips "moving0"... and "still0"... The last two moving
 * clips are compressed. `allocator` may be NULL. */
sinew_model *generate_model(uint64_t seed, const sinew_allocator *allocator);

typedef struct generated_state {
    char machine[GEN_NAME], name[GEN_NAME];
    bool takes_offset;
} generated_state;

typedef struct generated_graph {
    sinew_graph *graph; /* Yours to release. */
    generated_state playable[GEN_MOST_STATES];
    uint32_t playable_count;
} generated_graph;

/* Its parameters are the floats "f0"..., the bools "b0"..., the triggers "t0"..., the int "n" and
 * the quaternion "turn". With `settled` it keeps to cases in which the rules leave no choice, so
 * that another implementation must agree. Without, it is any valid graph. */
void generate_graph(const sinew_model *model, uint64_t seed, bool settled, generated_graph *out);

/* Any valid graph, which also has notifies, filters, markers, sync groups, root motion, and:
 * - windows "window0"..., of which no clip or montage has two with one name;
 * - "montage0"..., each with "section0" and perhaps more, which play in "slot0"...;
 * - warps to "target0"...
 * All such graphs use these names, so a reload from one to another carries much over. */
void generate_eventful_graph(const sinew_model *model, uint64_t seed, generated_graph *out);

/* The same graph, in which each node also calls a function that adds 1 to `*updates`. */
void generate_watched_graph(const sinew_model *model, uint64_t seed, uint64_t *updates,
                            generated_graph *out);

/* Makes one random call on a character with an eventful graph: to a montage, a warp target, an
 * override or its clock. One of its montages may come to follow one of `other`'s. Gives the play
 * that it started, if any. It allocates only if `outside_clips` lets it use the model's clips. */
sinew_montage make_random_call(rng *r, sinew_character character, sinew_character other,
                               bool outside_clips);

/* 0, tiny, ordinary, or many loops long. */
double generate_step(rng *r);

/* What a game does before one update. Start from zero: values persist from frame to frame. */
typedef struct generated_frame {
    double dt;
    float floats[GEN_FLOATS];
    bool bools[GEN_BOOLS], triggers[GEN_TRIGGERS];
    int32_t n;
    sinew_quat turn;
    sinew_transform place;
    const generated_state *play; /* NULL: no command. */
    sinew_play_options options;
    uint32_t number; /* From 1. */
} generated_frame;

void generate_frame(const generated_graph *graph, rng *r, generated_frame *frame);
/* Everything but the step. */
void apply_frame(const generated_frame *frame, sinew_character character);

/* To report a failure. The graph comes out as JSON. */
void print_item(FILE *file, const sinew_item *item);
void print_frame(FILE *file, const generated_frame *frame);

typedef struct short_name {
    char text[GEN_NAME];
} short_name;

short_name numbered(const char *stem, uint32_t number);

static inline bool one_in(rng *r, uint32_t count) {
    return rng_below(r, count) == 0;
}

#endif
