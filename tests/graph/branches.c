/* Branching points, which act in the middle of a montage's step. */
#include "timeline.h"

static sinew_montage start_before(const char *point) {
    start(PARAMS "montages: {m: {slot: body, segments: [ramp2, fast], blend_in: 0, blend_out: 0.2, "
                 "sections: [{name: a, time: 0}, {name: b, time: 1}, {name: c, time: 2}], "
                 "notifies: [{name: before, time: 0.47}, {name: point, time: 0.5, %s}, {name: "
                 "after, time: 0.52}, "
                 "  {name: there, time: 2}]}}, root: " SLOT("@x0"),
          point);
    sinew_montage m = perform("m", OPTIONS(.start = 0.45));
    step(0);
    return m;
}

static sinew_branch answer;
static int calls;

static void decide(const sinew_event *notify, sinew_branch *branch, void *user) {
    assert_ptr_equal(user, &stage);
    assert_string_equal(notify->name, "point");
    assert_string_equal(notify->source, "m");
    assert_int_not_equal(notify->montage, 0);
    calls++;
    float rate = branch->rate * answer.rate;
    *branch = answer;
    branch->rate = rate;
}

static bool refuse(const sinew_event *notify, void *user) {
    (void)notify;
    (void)user;
    return false;
}

/* The answer's rate is a factor. */
static sinew_montage start_asking(sinew_branch with) {
    sinew_character_destroy(hero);
    reopen_world((sinew_world_desc){.on_branch = decide});
    answer = with;
    calls = 0;
    return start_before("branch: {ask: true}");
}

static void the_rest_of_the_step_plays_from_where_it_jumps_to(void **state) {
    (void)state;
    sinew_montage m = start_before("branch: {jump: c}");
    expect_news(EVERYTHING, 0.1, "before, point, there, section m.c");
    expect_position(m, 2.05);
    expect_x(0.5);
}

static void jump_on_point(const sinew_event *event, void *user) {
    (void)user;
    if (strcmp(event->name, "point") == 0)
        expect_ok(sinew_montage_jump((sinew_montage){event->character, event->montage}, "c",
                                     &last_error));
}

static void the_same_jump_from_a_handler_comes_after_the_step(void **state) {
    (void)state;
    sinew_montage m = start_before("chance: 1");
    stage.handler = jump_on_point;
    expect_notifies(0.1, "before, point, after");
    expect_x(0.55);
    expect_position(m, 2);
}

static void a_step_that_ends_on_the_point_leaves_it_for_the_next(void **state) {
    (void)state;
    sinew_montage m = start_before("branch: {jump: c}");
    expect_notifies(0.05, "before");
    expect_notifies(0, "");
    expect_notifies(0.05, "point, there");
    expect_position(m, 2.05);
}

static void a_condition_decides_and_the_event_comes_either_way(void **state) {
    (void)state;
    sinew_montage m = start_before("branch: {jump: c, when: go}");
    expect_notifies(0.1, "before, point, after");
    expect_position(m, 0.55);
    m = perform("m", OPTIONS(.start = 0.45));
    trigger("go");
    step(0.1);
    expect_position(m, 2.05);
}

static void a_trigger_is_spent_by_the_first_point_that_takes_it(void **state) {
    (void)state;
    sinew_montage m = start_before("branch: {jump: a, when: go}");
    trigger("go");
    step(0.65);
    expect_position(m, 0.6);
}

static void a_point_can_relink_and_change_the_rate(void **state) {
    (void)state;
    sinew_montage m = start_before("branch: {next: c, rate: 4}");
    expect_notifies(0.2, "before, point, after, there");
    expect_position(m, 2.1);
    expect_near(info_of(m).rate, 4, 0);
}

static void the_montages_own_rate_multiplies_a_points(void **state) {
    (void)state;
    start("montages: {m: {slot: body, clip: ramp2, rate: 0.5, notifies: [{name: p, time: 0.1, "
          "branch: {rate: 2}}]}}, root: " SLOT("@x0"));
    sinew_montage m = perform("m", NULL);
    step(0.5);
    expect_position(m, 0.4);
}

static void a_point_that_stops_still_fires_with_what_came_before(void **state) {
    (void)state;
    sinew_montage m = start_before("branch: {stop: true}");
    expect_news(EVERYTHING, 0.1, "before, point, out m stopped");
    expect_near(info_of(m).weight, 0.75, 1e-4);
}

static void a_point_that_turns_the_montage_round_fires_once(void **state) {
    (void)state;
    sinew_montage m = start_asking((sinew_branch){.rate = -1});
    expect_notifies(0.15, "before, point, before");
    expect_position(m, 0.4);
    assert_int_equal(calls, 1);
}

static void a_point_works_in_reverse(void **state) {
    (void)state;
    start_before("branch: {jump: b}");
    sinew_montage m = perform("m", OPTIONS(.start = 0.55, .rate = -1));
    expect_notifies(0.1, "after, point");
    expect_position(m, 1.95);
}

static void no_filter_holds_a_point_back(void **state) {
    (void)state;
    reopen_world((sinew_world_desc){.filter = refuse});
    sinew_montage m = start_before("branch: {jump: c}, chance: 0, when: on");
    expect_notifies(0.1, "point");
    expect_position(m, 2.05);
}

static void an_interrupted_montage_does_not_branch(void **state) {
    (void)state;
    sinew_montage m = start_before("branch: {jump: c}");
    stop(m, 1);
    expect_notifies(0.1, "");
    expect_position(m, 0.55);
}

static void the_host_can_decide(void **state) {
    (void)state;
    sinew_montage m = start_asking((sinew_branch){.jump = "c", .rate = 2});
    expect_notifies(0.1, "before, point, there");
    expect_position(m, 2.1);
    assert_int_equal(calls, 1);

    start_asking((sinew_branch){.no_next = true, .rate = 1});
    expect_news(MONTAGES, 0.55, "out m completed, done m completed");

    m = start_asking((sinew_branch){.rate = 0});
    expect_notifies(0.1, "before, point", "");
    expect_position(m, 0.5);
}

static void a_bad_answer_is_counted_and_changes_nothing(void **state) {
    (void)state;
    sinew_montage m = start_asking((sinew_branch){.jump = "nowhere", .rate = NAN});
    step(0.1);
    expect_position(m, 0.55);
    assert_int_equal(sinew_character_get_warnings(hero).bad_branches, 1);
}

static void with_no_host_function_the_keys_decide(void **state) {
    (void)state;
    sinew_montage m = start_before("branch: {ask: true, jump: c}");
    step(0.1);
    expect_position(m, 2.05);
}

static void a_point_that_jumps_onto_itself_cannot_hang(void **state) {
    (void)state;
    start("montages: {m: {slot: body, clip: ramp, sections: [{name: a, time: 0}], "
          "notifies: [{name: p, time: 0, branch: {jump: a}}]}}, root: " SLOT("@x0"));
    sinew_montage m = perform("m", NULL);
    step(0.1);
    expect_position(m, 0);
    expect_near(info_of(m).weight, 0.4, 1e-4);
    assert_int_equal(sinew_character_get_warnings(hero).cut_steps, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(the_rest_of_the_step_plays_from_where_it_jumps_to),
        TIMELINE_TEST(the_same_jump_from_a_handler_comes_after_the_step),
        TIMELINE_TEST(a_step_that_ends_on_the_point_leaves_it_for_the_next),
        TIMELINE_TEST(a_condition_decides_and_the_event_comes_either_way),
        TIMELINE_TEST(a_trigger_is_spent_by_the_first_point_that_takes_it),
        TIMELINE_TEST(a_point_can_relink_and_change_the_rate),
        TIMELINE_TEST(the_montages_own_rate_multiplies_a_points),
        TIMELINE_TEST(a_point_that_stops_still_fires_with_what_came_before),
        TIMELINE_TEST(a_point_that_turns_the_montage_round_fires_once),
        TIMELINE_TEST(a_point_works_in_reverse),
        TIMELINE_TEST(no_filter_holds_a_point_back),
        TIMELINE_TEST(an_interrupted_montage_does_not_branch),
        TIMELINE_TEST(the_host_can_decide),
        TIMELINE_TEST(a_bad_answer_is_counted_and_changes_nothing),
        TIMELINE_TEST(with_no_host_function_the_keys_decide),
        TIMELINE_TEST(a_point_that_jumps_onto_itself_cannot_hang),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
