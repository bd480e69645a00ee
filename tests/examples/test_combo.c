/* Runs examples/combo.c, and holds what it prints against the timelines of combo.json. */
#include "check.h"
#include "program.h"

#include <stdlib.h>
#include <string.h>

#define STEP 0.02
#define SLACK (STEP + 1e-6) /* A window opens in the step that crosses its edge. */

/* Of the first line that has the words. */
static double time_of(const char *words) {
    const char *at = strstr(printed, words);
    assert_non_null(at);
    while (at > printed && at[-1] != '\n') at--;
    return strtod(at, NULL);
}

/* A montage has already played one step when its start is reported. */
static double start_of(const char *words) {
    return time_of(words) - STEP;
}

static void the_lunge_ends_within_reach_of_a_walking_foe(void **state) {
    (void)state;
    expect_near(time_of("lands the lunge") - start_of("lunge starts"), 0.58, 1e-6);
    assert_int_equal(times_printed("lands the lunge from 0.780 m"), 1);
}

static void an_attack_waits_for_the_cancel_window(void **state) {
    (void)state;
    double lunge = start_of("lunge starts"), combo = start_of("combo starts");
    assert_int_equal(times_printed("too busy"), 1);
    assert_true(time_of("too busy") - lunge < 0.85 && combo - lunge > 0.85);
    expect_near(time_of("lunge ends: replaced") - combo, 0.1, SLACK);
}

static void three_blows_land_once_each_in_their_windows(void **state) {
    (void)state;
    double combo = start_of("combo starts");
    assert_int_equal(times_printed("combo starts"), 1);
    assert_int_equal(times_printed("lands the"), 4);
    expect_near(time_of("lands the jab") - combo, 0.22, 0.06 + SLACK);
    expect_near(time_of("lands the cross") - combo, 0.5 + 0.27, 0.07 + SLACK);
    expect_near(time_of("lands the uppercut") - combo, 1.1 + 0.38, 0.08 + SLACK);
    expect_near(time_of("combo ends: completed") - combo, 2, SLACK);
    assert_int_equal(times_printed("rival has 50 left"), 1); /* 100 - 15 - 5 - 10 - 20 */
}

static void each_reaction_replaces_the_one_before(void **state) {
    (void)state;
    assert_int_equal(times_printed("reel starts"), 4);
    assert_int_equal(times_printed("reel ends: replaced"), 3);
    expect_near(time_of("reel ends: completed") - time_of("lands the uppercut"), 1.2, SLACK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lunge_ends_within_reach_of_a_walking_foe),
        cmocka_unit_test(an_attack_waits_for_the_cancel_window),
        cmocka_unit_test(three_blows_land_once_each_in_their_windows),
        cmocka_unit_test(each_reaction_replaces_the_one_before),
    };
    return cmocka_run_group_tests(tests, run_example, NULL);
}
