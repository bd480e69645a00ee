/* Adds to the harness what tests of notifies, montages, sync groups and root motion share.
 *
 * TIMELINE_TEST gives the model these clips too, each of 1 s, which move the root:
 *
 *     stroll, walk, sprint    1, 2 and 3 m along +Z
 *     turn                    90 degrees on the spot
 *     arc                     a quarter circle of radius 1 towards +X, facing along it */
#ifndef SINEW_TESTS_GRAPH_TIMELINE_H
#define SINEW_TESTS_GRAPH_TIMELINE_H

#include "harness.h"

#define TIMELINE_TEST(test) cmocka_unit_test_setup_teardown(test, timeline_open, stage_close)

#define SLOT(input) "{type: slot, name: body, input: " input "}"
#define NO_FADES "blend_in: 0, blend_out: 0"
#define OPTIONS(...) (&(sinew_montage_options){__VA_ARGS__})
#define CUTS .blend_in = SINEW_INSTANT, .blend_out = SINEW_INSTANT

int timeline_open(void **state);
/* Replaces the world, which must be empty. Its events still go to `stage.handler`. */
void reopen_world(sinew_world_desc desc);

/* Kinds of event, to or together. */
enum { NOTIFIES = 1, STATES = 2, MONTAGES = 4, EVERYTHING = 7 };

/* Adds an event to a list, if it is of those kinds. A notify is its name; a window's events are
 * "begin w", "tick w" and "end w passed"; a montage's are "start m", "section m.b", "in m",
 * "out m stopped" and "done m stopped"; and a state's are as the harness has them. */
void append_news(char *text, size_t size, const sinew_event *event, int kinds);
const char *news(int kinds);                   /* Polls the world. */
sinew_event next_event(sinew_event_type type); /* Polls up to one, which must be there. */
uint32_t count_events(sinew_event_type type);  /* Polls them all. */

sinew_montage perform(const char *name, const sinew_montage_options *options);
sinew_montage_info info_of(sinew_montage montage);
bool has_ended(sinew_montage montage);
void stop(sinew_montage montage, double fade);

void seek(double time);
void reload(const sinew_graph *graph);
void set_motion_mode(sinew_motion_mode mode);
void aim_at(const char *target, float x, float y, float z, double degrees);
sinew_transform take_motion(void);

#define LIST_OF(type, ...) (type[]){__VA_ARGS__}, COUNT(((type[]){__VA_ARGS__}))

/* Each of these steps once for each value, and checks that step's outcome. */
#define expect_news(kinds, dt, ...) \
    check_news(kinds, dt, LIST_OF(const char *const, __VA_ARGS__), __FILE__, __LINE__)
#define expect_notifies(dt, ...) expect_news(NOTIFIES, dt, __VA_ARGS__)
/* Metres along +Z, with nothing to the side. */
#define expect_strides(dt, ...) \
    check_strides(dt, LIST_OF(const double, __VA_ARGS__), __FILE__, __LINE__)

#define expect_place(got, x, y, z, degrees) check_place(got, x, y, z, degrees, __FILE__, __LINE__)
#define expect_position(montage, want) expect_near(info_of(montage).time, want, 1e-4)

void check_news(int kinds, double dt, const char *const *lists, uint32_t count, const char *file,
                int line);
void check_strides(double dt, const double *strides, uint32_t count, const char *file, int line);
void check_place(sinew_transform got, double x, double y, double z, double degrees,
                 const char *file, int line);

#endif
