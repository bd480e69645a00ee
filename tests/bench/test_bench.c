/* The benchmark must notice a library that is fast because it is wrong. */
#include "race.h"
#include "rows.h"

#include "check.h"
#include "mannequin.h"

#include <math.h>
#include <string.h>

static subject mannequin;

static int create_mannequin(void **state) {
    (void)state;
    sinew_model *model;
    expect_ok(mannequin_create(&model, &last_error));
    mannequin = subject_create(model, "mannequin");
    sinew_model_release(model);
    return 0;
}

static int destroy_mannequin(void **state) {
    (void)state;
    subject_destroy(&mannequin);
    return 0;
}

/* One round of a row, cut down to a few items. */
static bool passes(const row *full, const contender *ours, const contender *peer) {
    row small = *full;
    small.desc.items = 24;
    if (small.desc.kind == CROWD || small.desc.kind == GAME) small.desc.outputs = small.desc.items;
    bench b = {&mannequin, ours, peer, SINEW_ISA_BEST, 1, {.peer = "peer"}};
    return small.measure(&b, &small);
}

static bool is_timed(const row *r) {
    return r->desc.playback != SWEEP;
}

static void every_row_passes_with_the_real_library(void **state) {
    (void)state;
    for (const row *r = rows; r->name; r++) assert_true(passes(r, &sinew_contender, NULL));
}

static float damage;

/* The first floats are a translation, a matrix's top row or a position. */
static void read_damaged(void *job, uint32_t item, void *out) {
    sinew_contender.read(job, item, out);
    *(float *)out += damage;
}

static void a_wrong_output_fails_every_timed_row(void **state) {
    (void)state;
    contender wrong = sinew_contender;
    wrong.read = read_damaged;
    const float damages[] = {0.05f, NAN};
    for (uint32_t i = 0; i < COUNT(damages); i++) {
        damage = damages[i];
        for (const row *r = rows; r->name; r++)
            if (is_timed(r)) assert_false(passes(r, &wrong, NULL));
        assert_false(passes(&rows[0], &sinew_contender, &wrong));
    }
}

static uint32_t frames_left;

static void seek_for_a_while(void *job) {
    if (frames_left == 0) return;
    frames_left--;
    sinew_contender.seek(job);
}

static void repeating_an_earlier_frame_fails(void **state) {
    (void)state;
    contender stale = sinew_contender;
    stale.seek = seek_for_a_while;
    for (const row *r = rows; r->name; r++) {
        frames_left = 3;
        if (strstr(r->name, "sample") || strstr(r->name, "crowd"))
            assert_false(passes(r, &stale, NULL));
    }
}

static void run_for_a_while(void *job, uint32_t first, uint32_t count) {
    if (frames_left == 0) return;
    frames_left--;
    sinew_contender.run(job, first, count);
}

static void a_world_that_misses_a_step_fails(void **state) {
    (void)state;
    contender lazy = sinew_contender;
    lazy.run = run_for_a_while;
    const row *r = rows;
    while (r->name && r->desc.playback != STEPPED) r++;
    assert_non_null(r->name);
    frames_left = 4;
    assert_true(passes(r, &lazy, NULL));
    frames_left = 3;
    assert_false(passes(r, &lazy, NULL));
}

static void run_and_allocate(void *job, uint32_t first, uint32_t count) {
    sinew_contender.run(job, first, count);
    sinew_free(&counting_allocator, sinew_allocate(&counting_allocator, 1, 1));
}

static void allocating_in_a_steady_frame_fails(void **state) {
    (void)state;
    contender wasteful = sinew_contender;
    wasteful.run = run_and_allocate;
    for (const row *r = rows; r->name; r++)
        if (is_timed(r)) assert_false(passes(r, &wasteful, NULL));
}

static void the_ratio_is_the_median_of_each_rounds_ratio(void **state) {
    (void)state;
    race r = {.rounds = 3};
    runner fast = {.times = (double[]){4, 1, 2}}, slow = {.times = (double[]){8, 9, 10}};
    expect_near(race_ratio(&r, &slow, &fast), 5, 0); /* The ratio of the medians is 4.5. */
    expect_near(race_median(&r, &fast), 2, 0);
    expect_near(race_best(&r, &fast), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_passes_with_the_real_library),
        cmocka_unit_test(a_wrong_output_fails_every_timed_row),
        cmocka_unit_test(repeating_an_earlier_frame_fails),
        cmocka_unit_test(a_world_that_misses_a_step_fails),
        cmocka_unit_test(allocating_in_a_steady_frame_fails),
        cmocka_unit_test(the_ratio_is_the_median_of_each_rounds_ratio),
    };
    return cmocka_run_group_tests(tests, create_mannequin, destroy_mannequin);
}
