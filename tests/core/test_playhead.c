#include "check.h"

#include <math.h>

static sinew_playhead advanced(sinew_playhead playhead, double duration, double step, bool loop) {
    expect_ok(sinew_playhead_advance(&playhead, duration, step, loop, &last_error));
    return playhead;
}

static void expect_playhead(sinew_playhead got, double time, int32_t laps, bool finished) {
    expect_near(got.time, time, 1e-7);
    assert_int_equal(got.laps, laps);
    assert_int_equal(got.finished, finished);
}

static void a_one_shot_finishes_at_the_end_it_moves_towards(void **state) {
    (void)state;
    sinew_playhead end = advanced((sinew_playhead){.time = 0.9}, 1, 0.3, false);
    expect_playhead(end, 1, 0, true);
    expect_playhead(advanced(end, 1, 0, false), 1, 0, true);
    expect_playhead(advanced(end, 1, -0.25, false), 0.75, 0, false);
    expect_playhead(advanced(end, 1, -2, false), 0, 0, true);
}

static void a_loop_counts_signed_laps(void **state) {
    (void)state;
    expect_playhead(advanced((sinew_playhead){.time = 0.9}, 1, 0.3, true), 0.2, 1, false);
    expect_playhead(advanced((sinew_playhead){.time = 0.1}, 1, -0.3, true), 0.8, -1, false);
    expect_playhead(advanced((sinew_playhead){.time = 0.25}, 1, 3.5, true), 0.75, 3, false);
    expect_playhead(advanced((sinew_playhead){.time = 0.5}, 1, 0.5, true), 0, 1, false);
    expect_playhead(advanced((sinew_playhead){0}, 1, 1e12, true), 0, INT32_MAX, false);
}

static void rounded_steps_land_on_the_ends(void **state) {
    (void)state;
    sinew_playhead once = {0}, loop = {0}, back = {.time = 0.25};
    for (int i = 0; i < 25; i++) {
        once = advanced(once, 0.25, 0.01f, false);
        loop = advanced(loop, 0.25, 0.01f, true);
    }
    for (int i = 0; i < 5; i++) back = advanced(back, 1, -0.05f, true);
    expect_playhead(once, 0.25, 0, true);
    expect_playhead(loop, 0, 1, false);
    expect_playhead(back, 0, 0, false);
}

static void tiny_steps_add_up_either_way(void **state) {
    (void)state;
    sinew_playhead forward = {0}, back = {0};
    for (int i = 0; i < 1000; i++) {
        forward = advanced(forward, 1, 1e-6, true);
        back = advanced(back, 1, -1e-6, true);
    }
    expect_playhead(forward, 0.001, 0, false);
    expect_playhead(back, 0.999, -1, false);
}

static void a_clip_of_no_length_finishes_on_its_first_step(void **state) {
    (void)state;
    expect_playhead(advanced((sinew_playhead){0}, 0, 0, true), 0, 0, false);
    expect_playhead(advanced((sinew_playhead){0}, 0, 5, true), 0, 0, true);
}

static void a_bad_step_changes_nothing(void **state) {
    (void)state;
    sinew_playhead playhead = {.time = 0.5};
    expect_error(sinew_playhead_advance(&playhead, 1, NAN, true, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "step");
    expect_playhead(playhead, 0.5, 0, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_one_shot_finishes_at_the_end_it_moves_towards),
        cmocka_unit_test(a_loop_counts_signed_laps),
        cmocka_unit_test(rounded_steps_land_on_the_ends),
        cmocka_unit_test(tiny_steps_add_up_either_way),
        cmocka_unit_test(a_clip_of_no_length_finishes_on_its_first_step),
        cmocka_unit_test(a_bad_step_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
