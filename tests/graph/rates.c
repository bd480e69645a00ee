/* Update rates: who runs when, the time that is owed, and interpolation. */
#include "figure.h"

static bool ran(sinew_character character) {
    return sinew_character_get_activity(character).updated;
}

static void a_crowd_takes_turns_after_its_first_frame(void **state) {
    (void)state;
    const sinew_graph *graph = graph_of("root: @ramp");
    sinew_character crowd[8];
    for (uint32_t i = 0; i < COUNT(crowd); i++) {
        crowd[i] = character_of(graph);
        pace(crowd[i], .rate = 4);
    }
    for (uint32_t frame = 0; frame < 10; frame++) {
        step(0.01);
        for (uint32_t i = 0; i < COUNT(crowd); i++)
            assert_int_equal(ran(crowd[i]), frame == 0 || (frame + i) % 4 == 0);
    }
}

static void the_pose_holds_and_skipped_time_is_added_up(void **state) {
    (void)state;
    start("clips: {fast: {notifies: [{name: w, time: 0, duration: 1}, {name: n, time: 0.02}]}}, "
          "root: @fast");
    pace(hero, .rate = 4);
    step(0.01);
    uint64_t revision = sinew_character_revision(hero);
    expect_notifies(0.01, "", "", "");
    expect_x(0.1);
    assert_int_equal(sinew_character_revision(hero), revision);
    step(0.01);
    assert_string_equal(next_event(SINEW_EVENT_NOTIFY).name, "n");
    expect_near(next_event(SINEW_EVENT_TICK).dt, 0.04, 1e-9);
    expect_x(0.5);
}

static void no_time_notify_or_motion_is_lost_as_the_rate_changes(void **state) {
    (void)state;
    start("clips: {walk: {loop: true, root_motion: true, notifies: [{name: n, time: 0.5}]}}, "
          "root: @walk");
    rng r = {7};
    uint32_t notifies = 0;
    for (int i = 0; i < 500; i++) {
        pace(hero, .rate = i == 499 ? 1 : 1 + rng_below(&r, 9));
        step(0.02);
        notifies += count_events(SINEW_EVENT_NOTIFY);
    }
    assert_int_equal(notifies, 10);
    expect_near(take_motion().translation.z, 20, 1e-3);
}

static void time_that_is_owed_outlasts_a_pause(void **state) {
    (void)state;
    start("root: @fast");
    pace(hero, .rate = 4);
    steps(3, 0.01);
    expect_ok(sinew_character_pause(hero, true, &last_error));
    steps(2, 0.01);
    expect_ok(sinew_character_pause(hero, false, &last_error));
    steps(4, 0.01);
    expect_x(0.7);
}

static void a_trigger_waits_through_skipped_frames(void **state) {
    (void)state;
    start(PARAMS "root: " MACHINE("states: {a: @x0, b: @x1}, "
                                  "transitions: [{from: a, to: b, when: go, duration: 0}]"));
    pace(hero, .rate = 3);
    step(0.1);
    trigger("go");
    expect_xs(0.1, 0, 0, 1);
}

static void the_rate_comes_from_hiding_or_the_pacing_or_the_level(void **state) {
    (void)state;
    start("lods: [{}, {rate: 2}], root: @fast");
    set_lod(1);
    expect_xs(0.01, 0.1, 0.1, 0.3, 0.3, 0.5, 0.5);
    pace(hero, .rate = 3, .hidden_rate = 5);
    expect_xs(0.01, 0.7, 0.7, 0.7, 1);
    assert_int_equal(sinew_character_get_activity(hero).rate, 3);
    show(hero, false);
    expect_xs(0.01, 1.1, 1.1, 1.1, 1.1, 1.1, 1.6);
    assert_int_equal(sinew_character_get_activity(hero).rate, 5);
}

static void a_turn_can_be_set_and_a_refresh_takes_none(void **state) {
    (void)state;
    start("root: @fast");
    pace(hero, .rate = 4);
    step(0.01);
    expect_ok(sinew_character_set_turn(hero, 3, &last_error));
    expect_xs(0.01, 0.1, 0.3, 0.3);
    expect_ok(sinew_character_refresh(hero, 0.1, &last_error));
    expect_x(1.4);
    expect_xs(0.01, 1.4, 1.4, 1.7);
}

static void start_easing(void) {
    start(PARAMS LODS "root: {type: set_curve, curves: {smile: v}, input: " AT_V "}");
    pace(hero, .rate = 4, .interpolate = true);
    steps(4, 0.01);
    set("v", 4);
}

static void interpolation_reaches_each_pose_as_the_next_is_due(void **state) {
    (void)state;
    start_easing();
    for (int x = 1; x <= 4; x++) {
        expect_xs(0.01, x);
        expect_morph(hero, SMILE, x);
        expect_near(curve("smile"), x, 1e-4);
        expect_near(local(TAIL).translation.x, x, 1e-4);
        assert_true(sinew_character_get_activity(hero).interpolating);
        set("v", 2);
    }
    expect_xs(0.01, 3.5, 3, 2.5, 2, 2);
}

static void an_interpolated_pose_lags_but_its_events_do_not(void **state) {
    (void)state;
    start("lods: [{rate: 4, interpolate: true}], "
          "clips: {fast: {notifies: [{name: n, time: 0.045}]}}, root: @fast");
    expect_xs(0.01, 0.1, 0.1, 0.1, 0.1);
    expect_notifies(0.01, "n");
    expect_x(0.2);
    expect_xs(0.01, 0.3, 0.4, 0.5, 0.6, 0.7);
}

static void interpolation_is_in_local_space(void **state) {
    (void)state;
    start(PARAMS "root: {type: modify_bone, input: @x0, bone: hip, rotation: [v, 0, 0]}");
    pace(hero, .rate = 2, .interpolate = true);
    steps(2, 0.01);
    set("v", 90);
    step(0.01);
    expect_vec3(model_position(SPINE), 0, 1 + HALF_ROOT_2, HALF_ROOT_2, 1e-5);
}

static void evaluating_twice_moves_an_interpolated_pose_once(void **state) {
    (void)state;
    start_easing();
    for (int x = 1; x <= 4; x++) {
        expect_ok(sinew_world_update(stage.world, 0.01, &last_error));
        for (int i = 0; i < 2; i++) expect_ok(sinew_world_evaluate(stage.world, &last_error));
        expect_ok(sinew_world_finish(stage.world, &last_error));
        expect_x(x);
    }
}

static void a_hidden_spell_a_teleport_or_a_request_shows_the_pose_at_once(void **state) {
    (void)state;
    start_easing();
    expect_xs(0.01, 1);
    move_to(9, true);
    expect_xs(0.01, 4, 4, 4, 4, 4, 4, 4);
    set("v", 8);
    expect_xs(0.01, 5);
    expect_ok(sinew_character_evaluate(hero, &last_error));
    expect_x(8);
    pace(hero, .rate = 4, .interpolate = true, .when_hidden = SINEW_HIDDEN_UPDATE);
    show(hero, false);
    set("v", 0);
    expect_xs(0.01, 8, 8, 8, 8);
    show(hero, true);
    expect_xs(0.01, 0, 0);
}

static void expect_the_hand_to_come_back_at_once(void) {
    expect_xs(0.01, 1);
    expect_bone_x(hero, HEAD, 3);
    expect_bone_x(hero, HAND, 3 + 4);
}

static void a_bone_that_comes_back_is_not_interpolated(void **state) {
    (void)state;
    start_easing();
    set("v", 0);
    set_lod(1);
    steps(4, 0.01);
    set("v", 4);
    set_lod(0);
    expect_the_hand_to_come_back_at_once();
}

static void a_bone_that_is_pinned_is_not_interpolated_from_rest(void **state) {
    (void)state;
    start_easing();
    set("v", 0);
    set_lod(1);
    steps(4, 0.01);
    set("v", 4);
    pin(hero, "hand", true);
    expect_the_hand_to_come_back_at_once();
}

static void interpolation_goes_on_through_a_reload_and_ends_at_a_reset_or_a_new_mesh(void **state) {
    (void)state;
    start_easing();
    expect_xs(0.01, 1);
    reload(graph_of(PARAMS "root: " AT_V));
    expect_xs(0.01, 2, 3, 4);
    set("v", 8);
    expect_xs(0.01, 5);
    expect_ok(sinew_character_reset(hero, &last_error));
    expect_x(8);
    expect_xs(0.01, 8, 8, 8);
    set("v", 0);
    expect_xs(0.01, 6);
    reload(graph_on(coat, PARAMS "root: " AT_V));
    expect_x(0);
    expect_xs(0.01, 0, 0, 0);
    set("v", 4);
    expect_xs(0.01, 1, 2, 3, 4);
}

static void throttling_only_evaluation_keeps_events_and_motion_on_time(void **state) {
    (void)state;
    start("clips: {walk: {root_motion: true, notifies: [{name: n, time: 0.15}]}}, "
          "root: {type: blend, alpha: 0.5, inputs: [@walk, @fast]}");
    pace(hero, .rate = 4, .evaluation_only = true);
    expect_strides(0.1, 0.1, 0.1);
    assert_string_equal(news(NOTIFIES), "n");
    assert_true(ran(hero) && !sinew_character_get_activity(hero).evaluated);
    expect_xs(0.1, 50.5, 50.5, 52.5);
}

static void a_montage_with_motion_updates_in_every_frame_unless_told_not_to(void **state) {
    (void)state;
    start("clips: {walk: {root_motion: true}}, root: " SLOT("@x0"));
    pace(hero, .rate = 3);
    perform("walk", OPTIONS(CUTS));
    expect_strides(0.1, 0.2, 0.2, 0.2, 0.2);
    pace(hero, .rate = 3, .skip_in_montages = true);
    expect_strides(0.1, 0, 0, 0.6);
    pace(hero, .rate = 3);
    perform("x1", OPTIONS(CUTS));
    steps(4, 0.1);
    assert_false(ran(hero));
}

static void a_bad_pacing_is_refused_and_the_last_one_stays(void **state) {
    (void)state;
    start("root: @x0");
    pace(hero, .rate = 255, .hidden_rate = 7, .when_hidden = SINEW_HIDDEN_MONTAGES,
         .interpolate = true, .never_skip = true);
    expect_error(sinew_character_set_pacing(hero, &(sinew_pacing){.hidden_rate = 256}, &last_error),
                 SINEW_ERROR_LIMIT, "255");
    expect_error(sinew_character_set_pacing(hero, &(sinew_pacing){.when_hidden = 4}, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "when_hidden");
    assert_true(sinew_character_set_pacing(hero, &(sinew_pacing){.reserved = {1}}, NULL));
    assert_true(sinew_character_set_pacing(hero, NULL, NULL));
    sinew_pacing got = sinew_character_get_pacing(hero);
    assert_true(got.rate == 255 && got.hidden_rate == 7 &&
                got.when_hidden == SINEW_HIDDEN_MONTAGES);
    assert_true(got.interpolate && got.never_skip && !got.evaluation_only && !got.skip_in_montages);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIGURE_TEST(a_crowd_takes_turns_after_its_first_frame),
        FIGURE_TEST(the_pose_holds_and_skipped_time_is_added_up),
        FIGURE_TEST(no_time_notify_or_motion_is_lost_as_the_rate_changes),
        FIGURE_TEST(time_that_is_owed_outlasts_a_pause),
        FIGURE_TEST(a_trigger_waits_through_skipped_frames),
        FIGURE_TEST(the_rate_comes_from_hiding_or_the_pacing_or_the_level),
        FIGURE_TEST(a_turn_can_be_set_and_a_refresh_takes_none),
        FIGURE_TEST(interpolation_reaches_each_pose_as_the_next_is_due),
        FIGURE_TEST(an_interpolated_pose_lags_but_its_events_do_not),
        FIGURE_TEST(interpolation_is_in_local_space),
        FIGURE_TEST(evaluating_twice_moves_an_interpolated_pose_once),
        FIGURE_TEST(a_hidden_spell_a_teleport_or_a_request_shows_the_pose_at_once),
        FIGURE_TEST(a_bone_that_comes_back_is_not_interpolated),
        FIGURE_TEST(a_bone_that_is_pinned_is_not_interpolated_from_rest),
        FIGURE_TEST(interpolation_goes_on_through_a_reload_and_ends_at_a_reset_or_a_new_mesh),
        FIGURE_TEST(throttling_only_evaluation_keeps_events_and_motion_on_time),
        FIGURE_TEST(a_montage_with_motion_updates_in_every_frame_unless_told_not_to),
        FIGURE_TEST(a_bad_pacing_is_refused_and_the_last_one_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
