/* What goes on while a character is hidden. */
#include "figure.h"

/* A walk of 2 m a second under a montage that moves 1 m, each with a window and a notify. */
static sinew_montage start_busy(sinew_when_hidden option) {
    start("clips: {walk: {loop: true, root_motion: true, notifies: [{name: n, time: 0.25}, "
          "{name: w, time: 0, duration: 0.9}]}}, "
          "montages: {m: {slot: body, clip: ramp, blend_in: 1, blend_out: 0, notifies: [{name: p, "
          "time: 0.25}, "
          "{name: q, time: 0, duration: 0.9}]}}, root: " SLOT(
              "{type: clip, clip: walk, name: legs}"));
    pace(hero, .when_hidden = option);
    sinew_montage montage = perform("m", NULL);
    expect_notifies(0.1, "begin q, begin w, tick q, tick w");
    take_motion();
    show(hero, false);
    return montage;
}

static void expect_activity(bool updated, bool evaluated) {
    assert_int_equal(sinew_character_get_activity(hero).updated, updated);
    assert_int_equal(sinew_character_get_activity(hero).evaluated, evaluated);
}

/* The montage is at 0.3 with weight 0.3, over a hip that rests at 100. */
#define SHOWN_AT(time) ((time) * (time) + (1 - (time)) * 100)

static void by_default_everything_goes_on(void **state) {
    (void)state;
    start_busy(SINEW_HIDDEN_EVALUATE);
    step(0.2);
    assert_int_equal(count_events(SINEW_EVENT_NOTIFY), 2);
    expect_x(SHOWN_AT(0.3));
    expect_activity(true, true);
    assert_false(sinew_character_get_activity(hero).visible);
}

static void updating_alone_keeps_the_last_pose(void **state) {
    (void)state;
    start_busy(SINEW_HIDDEN_UPDATE);
    uint64_t revision = sinew_character_revision(hero);
    step(0.2);
    assert_int_equal(count_events(SINEW_EVENT_NOTIFY), 2);
    expect_time("legs", 0.3);
    expect_near(take_motion().translation.z, 0.7 * 0.4, 1e-4);
    expect_x(SHOWN_AT(0.1));
    expect_activity(true, false);
    assert_int_equal(sinew_character_revision(hero), revision);
    expect_ok(sinew_character_evaluate(hero, &last_error));
    expect_x(SHOWN_AT(0.3));
    assert_true(sinew_character_revision(hero) > revision);
}

static void with_montages_alone_the_graph_loses_the_time(void **state) {
    (void)state;
    sinew_montage montage = start_busy(SINEW_HIDDEN_MONTAGES);
    expect_notifies(0.1, "end w interrupted, tick q", "p, tick q");
    expect_position(montage, 0.3);
    expect_time("legs", 0.1);
    expect_x(SHOWN_AT(0.1));
    expect_place(take_motion(), 0, 0, 0, 0);
    show(hero, true);
    expect_notifies(0.1, "begin w, tick q, tick w");
    expect_time("legs", 0.2);
    expect_x(SHOWN_AT(0.4));
}

static void with_montages_alone_their_motion_comes_and_triggers_expire(void **state) {
    (void)state;
    start(PARAMS "clips: {sprint: {root_motion: true}}, root: " SLOT(
        MACHINE("states: {a: @x0, b: @x1}, transitions: [{from: a, to: b, when: go}]")));
    pace(hero, .when_hidden = SINEW_HIDDEN_MONTAGES);
    step(0.1);
    show(hero, false);
    perform("sprint", OPTIONS(CUTS));
    trigger("go");
    expect_strides(0.4, 1.2, 1.2, 0.6, 0);
    show(hero, true);
    step(0.1);
    expect_state("a");
}

static void a_pause_ends_the_windows_and_stops_every_clock(void **state) {
    (void)state;
    sinew_montage montage = start_busy(SINEW_HIDDEN_PAUSE);
    expect_notifies(0.2, "end q interrupted, end w interrupted", "");
    expect_activity(false, false);
    expect_position(montage, 0.1);
    expect_place(take_motion(), 0, 0, 0, 0);
    expect_x(SHOWN_AT(0.1));
    show(hero, true);
    expect_notifies(0.1, "begin q, begin w, tick q, tick w");
    expect_time("legs", 0.2);
    expect_x(SHOWN_AT(0.2));
}

static void an_unseen_character_lives_as_its_twin_does(void **state) {
    (void)state;
    start("clips: {walk: {loop: true, root_motion: true, notifies: [{name: n, time: 0.5}]}}, "
          "root: @walk");
    sinew_character twin = character_of(sinew_character_graph(hero));
    pace(hero, .when_hidden = SINEW_HIDDEN_UPDATE);
    show(hero, false);
    uint64_t revision = sinew_character_revision(hero);
    int notifies = 0;
    for (int i = 0; i < 600; i++) {
        step(1.0 / 60);
        for (sinew_event event; sinew_world_poll(stage.world, &event);)
            notifies += event.character.index == hero.index;
    }
    assert_int_equal(notifies, 10);
    assert_int_equal(sinew_character_revision(hero), revision);
    expect_near(take_motion().translation.z, 20, 1e-3);
    sinew_player_info own = player(NULL);
    hero = twin;
    expect_near(own.time, player(NULL).time, 0);
    assert_int_equal(own.laps, player(NULL).laps);
}

static void expect_a_run_on_being_shown(sinew_when_hidden option) {
    start("root: @fast");
    pace(hero, .rate = 100, .when_hidden = option);
    step(0.1);
    expect_ok(sinew_character_set_turn(hero, 1, &last_error));
    show(hero, false);
    steps(2, 0.1);
    show(hero, true);
    step(0.1);
    expect_activity(true, true);
    if (option != SINEW_HIDDEN_MONTAGES) expect_x(option == SINEW_HIDDEN_PAUSE ? 2 : 4);
    step(0.1);
    expect_activity(false, false);
}

static void the_first_visible_frame_runs_whatever_the_rate(void **state) {
    (void)state;
    for (sinew_when_hidden option = SINEW_HIDDEN_UPDATE; option <= SINEW_HIDDEN_PAUSE; option++)
        expect_a_run_on_being_shown(option);
}

static void the_first_visible_frame_runs_with_the_default_option_too(void **state) {
    (void)state;
    expect_a_run_on_being_shown(SINEW_HIDDEN_EVALUATE);
}

static void windows_end_in_the_first_hidden_frame_whatever_the_rate(void **state) {
    (void)state;
    start("clips: {ramp: {notifies: [{name: w, time: 0, duration: 1}]}}, root: " SLOT("@ramp"));
    pace(hero, .rate = 4, .when_hidden = SINEW_HIDDEN_MONTAGES);
    expect_notifies(0.01, "begin w, tick w");
    show(hero, false);
    expect_notifies(0.01, "end w interrupted");
}

static void a_hidden_spell_or_a_teleport_clears_inertial_history(void **state) {
    (void)state;
    for (int cause = 0; cause < 3; cause++) {
        start(PARAMS "root: {type: inertial, input: {type: select, index: on, inertial: true, "
                     "duration: 0.2, inputs: [@x1, @ramp]}}");
        pace(hero, .when_hidden = SINEW_HIDDEN_UPDATE);
        step(0.05);
        show(hero, cause != 1);
        step(0.05);
        show(hero, true);
        move_to(5, cause == 2);
        set("on", 1);
        expect_xs(0.05, cause ? 0.05 : 0.05 + 0.95 * 0.896484);
    }
}

static void a_character_that_starts_hidden_has_a_pose_and_can_be_reset_and_reloaded(void **state) {
    (void)state;
    start("root: @fast");
    pace(hero, .when_hidden = SINEW_HIDDEN_PAUSE);
    show(hero, false);
    expect_xs(0.1, 0, 0);
    expect_ok(sinew_character_reset(hero, &last_error));
    reload(graph_of("root: {type: clip, clip: fast, rate: 2}"));
    expect_xs(0.1, 0, 0);
    assert_false(sinew_character_get_activity(hero).visible);
    show(hero, true);
    expect_xs(0.1, 2, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIGURE_TEST(by_default_everything_goes_on),
        FIGURE_TEST(updating_alone_keeps_the_last_pose),
        FIGURE_TEST(with_montages_alone_the_graph_loses_the_time),
        FIGURE_TEST(with_montages_alone_their_motion_comes_and_triggers_expire),
        FIGURE_TEST(a_pause_ends_the_windows_and_stops_every_clock),
        FIGURE_TEST(an_unseen_character_lives_as_its_twin_does),
        FIGURE_TEST(the_first_visible_frame_runs_whatever_the_rate),
        FIGURE_TEST(the_first_visible_frame_runs_with_the_default_option_too),
        FIGURE_TEST(windows_end_in_the_first_hidden_frame_whatever_the_rate),
        FIGURE_TEST(a_hidden_spell_or_a_teleport_clears_inertial_history),
        FIGURE_TEST(a_character_that_starts_hidden_has_a_pose_and_can_be_reset_and_reloaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
