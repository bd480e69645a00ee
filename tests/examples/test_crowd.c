/* Runs examples/crowd.c, and holds its table against the scene's geometry and crowd.json. */
#include "check.h"
#include "program.h"

#include <stdlib.h>
#include <string.h>

enum { PEOPLE = 1024, BONES = 52, FRAMES = 120 };

typedef struct row {
    double updates, poses, bones, footsteps;
} row;

static row row_of(const char *name) {
    char *at = strstr(printed, name);
    assert_non_null(at);
    at += strlen(name);
    double numbers[4];
    for (int i = 0; i < 4; i++) numbers[i] = strtod(at, &at);
    return (row){numbers[0], numbers[1], numbers[2], numbers[3]};
}

static void in_full_every_bone_moves_in_every_frame(void **state) {
    (void)state;
    row full = row_of("in full");
    expect_near(full.updates, PEOPLE, 0);
    expect_near(full.poses, PEOPLE, 0);
    expect_near(full.bones, PEOPLE * BONES, 0);
}

/* A quarter are in view, at rates of 1 to 4, and the rest update once in 6 frames. */
static void the_hidden_get_no_pose_and_the_far_few_bones(void **state) {
    (void)state;
    row less = row_of("by detail");
    assert_true(less.poses > PEOPLE / 16.0 && less.poses < PEOPLE / 4.0);
    expect_near(less.updates - less.poses, 0.75 * PEOPLE / 6, 10);
    assert_true(less.bones / less.poses < BONES / 2.0);
}

/* It has room for 160 runs, but all run in their first frame. */
static void the_budget_is_kept_and_used(void **state) {
    (void)state;
    expect_near(row_of("on a budget").updates, 160 + (double)PEOPLE / FRAMES, 5);
}

/* Two seconds hold two steps for each lap, and a lap takes from 0.7 to 1.07 s. */
static void no_footstep_is_lost(void **state) {
    (void)state;
    double footsteps = row_of("in full").footsteps;
    assert_true(footsteps > 3 * PEOPLE && footsteps < 6 * PEOPLE);
    expect_near(row_of("by detail").footsteps, footsteps, 0);
    expect_near(row_of("on a budget").footsteps, footsteps, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_full_every_bone_moves_in_every_frame),
        cmocka_unit_test(the_hidden_get_no_pose_and_the_far_few_bones),
        cmocka_unit_test(the_budget_is_kept_and_used),
        cmocka_unit_test(no_footstep_is_lost),
    };
    return cmocka_run_group_tests(tests, run_example, NULL);
}
