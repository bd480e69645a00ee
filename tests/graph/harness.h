/* A stage for tests of graphs: a tiny model, a world, and one character to look at.
 *
 * The bones are root > hip > spine > head > hand, and hip > tail. Each is 1 above its parent, and
 * the hip rests at x = 100, so that the reference pose stands out. The mesh has the morphs "smile"
 * and "frown", and a socket "grip" 1 in front of the hand.
 *
 * These clips give every bone but the root a local x:
 *
 *     x0, x1, x2, x3, x10, x20           that x, for 1 s
 *     ramp, ramp06, ramp08, ramp2        x = t, for 1, 0.6, 0.8 and 2 s
 *     fast                               x = 10 t, for 1 s
 *     point                              x = 3, from one key, so it has no length
 *
 * Graphs are JSON without the outer braces and the version, and with lighter quoting:
 *
 *     word        "word"                 'a > 1'     "a > 1", in which ` stands for '
 *     @walk       {"type": "clip", "clip": "walk"}
 *
 * Whatever these functions make is freed after the test, which fails if anything leaks. */
#ifndef SINEW_TESTS_GRAPH_HARNESS_H
#define SINEW_TESTS_GRAPH_HARNESS_H

#include "rigs.h"

#include <sinew/io.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define GRAPH_TEST(test) cmocka_unit_test_setup_teardown(test, stage_open, stage_close)
#define FORMAT(at) __attribute__((format(printf, at, (at) + 1)))

#define PARAMS "params: {v: 0, w: 0, on: false, go: trigger, hit: trigger}, "
#define LOOP "{type: clip, clip: ramp, loop: true}"
#define MACHINE(keys) "{type: state_machine, name: main, " keys "}"

enum { ROOT, HIP, SPINE, HEAD, HAND, TAIL, BONE_COUNT };

typedef struct test_stage {
    tally memory; /* Of the assets and the world. */
    sinew_allocator allocator;
    sinew_mesh *mesh;
    sinew_world *world;
    sinew_extensions extensions; /* For the graphs that are loaded next. */
    sinew_event_fn handler;      /* Optional. */
    char problems[4096];         /* Of the last load: a line for each error and warning. */
} test_stage;

extern test_stage stage;
extern sinew_character hero;

int stage_open(void **state);
int stage_close(void **state);

/* Adds to the model, so it must come before the first graph. */
const sinew_clip *add_clip(const char *name, const sinew_track *tracks, uint32_t count);
/* One that holds a bone's rotation, and the hip at x = 0. */
const sinew_clip *add_turn(const char *name, const char *bone, sinew_quat rotation);
const sinew_model *stage_model(void);

/* Real JSON for a value in the light form. It lasts until the next call. */
const char *json(const char *text);

sinew_graph *keep_graph(sinew_graph *graph);
sinew_result try_graph(const char *text, sinew_graph **out);
sinew_result try_graph_on(const sinew_model *model, const char *text, sinew_graph **out);
FORMAT(1) sinew_graph *graph_of(const char *format, ...);
sinew_character character_of(const sinew_graph *graph);
/* Makes `hero` a new character. Earlier ones stay in the world. */
FORMAT(1) void start(const char *format, ...);
/* A builder that starts from the hero's graph. */
sinew_builder *edit_of_hero(void);

void step(double dt);
void steps(int count, double dt);

/* The rest is about the hero. */
void set(const char *param, float value); /* Of any type that has one value. */
void trigger(const char *param);
void play(const char *state, double fade);

double hip_x(void); /* From the matrices. */
sinew_vec3 model_position(int bone);
sinew_quat model_rotation(int bone);
sinew_transform local(int bone); /* From the plan. */
double curve(const char *name);  /* NaN if it is absent. */
sinew_player_info player(const char *name);
sinew_state_info state_of(const char *machine, const char *state);
const char *current(const char *machine); /* "" if it is not running. */
const char *dump(void);

/* Fails the first allocation of `attempt`, then the second, and so on until it needs no more. A
 * failure must change neither the hero's dump nor the number of characters. `check`, which may be
 * NULL, looks at more. */
void fail_each_allocation(sinew_result (*attempt)(void), void (*check)(void));

/* One of "exit a", "start a>b", "enter b" and "end a>b", with a "!" if it was interrupted. */
void append_event(char *text, size_t size, const sinew_event *event);
/* Polls the world, and joins the events with ", ". */
const char *events(void);

sinew_quat pitch(double degrees);

#define expect_x(want) expect_near(hip_x(), want, 1e-4)
#define expect_time(name, want) expect_near(player(name).time, want, 1e-4)
#define expect_weight(state, want) expect_near(state_of(NULL, state).weight, want, 1e-4)
#define expect_state(want) assert_string_equal(current(NULL), want)
#define expect_events(want) assert_string_equal(events(), want)

/* Steps once for each value, which the hip's x must then have. */
#define expect_xs(dt, ...)                                                                        \
    check_xs(dt, (const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__})), __FILE__, \
             __LINE__)
/* To within 0.01 degrees. */
#define expect_rotation(got, want) check_rotation(got, want, __FILE__, __LINE__)
#define expect_text(text, part) check_text(text, part, __FILE__, __LINE__)

void check_xs(double dt, const double *xs, uint32_t count, const char *file, int line);
void check_rotation(sinew_quat got, sinew_quat want, const char *file, int line);
void check_text(const char *text, const char *part, const char *file, int line);

#endif
