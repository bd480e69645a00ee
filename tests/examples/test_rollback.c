/* Runs examples/rollback.c. The rival's buttons change in frames 10, 30 and 120, and come 6 late.
 */
#include "check.h"
#include "program.h"

#include <string.h>

static void each_change_of_buttons_is_one_rollback(void **state) {
    (void)state;
    assert_int_equal(times_printed("was wrong; back 6 frames"), 3);
    assert_int_equal(times_printed(" 16  the guess for frame 10 "), 1);
    assert_int_equal(times_printed(" 36  the guess for frame 30 "), 1);
    assert_int_equal(times_printed("126  the guess for frame 120 "), 1);
}

static void the_client_differs_only_while_it_guesses_wrong(void **state) {
    (void)state;
    assert_int_equal(times_printed("\n18 frames were drawn from a wrong guess; 194 of 194 agree"),
                     1);
    const char *client = strstr(printed, "\nclient "), *server = strstr(printed, "\nserver ");
    assert_true(client && server);
    assert_memory_equal(client + 8, server + 8, 16);
}

/* The hero attacks in frames 24 and 124, and the second is inside a rollback. */
static void no_sound_plays_twice(void **state) {
    (void)state;
    assert_int_equal(times_printed("sound of the hero's combo"), 2);
    assert_int_equal(times_printed("frame 124 again: the hero's combo has been heard"), 1);
    assert_int_equal(times_printed("frame 120: sound of the rival's combo"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_change_of_buttons_is_one_rollback),
        cmocka_unit_test(the_client_differs_only_while_it_guesses_wrong),
        cmocka_unit_test(no_sound_plays_twice),
    };
    return cmocka_run_group_tests(tests, run_example, NULL);
}
