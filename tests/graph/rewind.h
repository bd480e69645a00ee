/* Adds to the timeline's harness what tests of saves and recordings share. */
#ifndef SINEW_TESTS_GRAPH_REWIND_H
#define SINEW_TESTS_GRAPH_REWIND_H

#include "digest.h"
#include "timeline.h"

#define REWIND_TEST(test) cmocka_unit_test_setup_teardown(test, timeline_open, rewind_close)
#define TICK (1.0 / 60)

int rewind_close(void **state);

/* A graph with a machine, a random player, inertia, a snapshot, windows, a montage and a warp. */
extern const char duel[];

/* The orders of one tick, from 0. After 100 ticks the hero is in a fade, with the montage "slash"
 * playing and its window "blade" open. Then comes an inertial switch. */
void give_orders(uint32_t tick);
/* Gives the orders of those ticks and steps the hero. `out` gets one for each, and may be NULL. */
void run_ticks(uint32_t from, uint32_t to, digest *out);

/* These are freed after the test. */
sinew_save *new_save(void);
sinew_save *save_hero(uint32_t flags);
sinew_world *new_world(void);

sinew_character character_in(sinew_world *world, sinew_character_desc desc);
void restore(const sinew_save *save, uint32_t flags);

typedef struct saved_bytes {
    size_t size;
    uint8_t bytes[1 << 15];
} saved_bytes;

void write_bytes(const sinew_save *save, saved_bytes *out);

#define expect_digests(got, want, count) check_digests(got, want, count, __FILE__, __LINE__)
void check_digests(const digest *got, const digest *want, uint32_t count, const char *file,
                   int line);

#endif
