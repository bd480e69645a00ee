/* Notify windows: each Begin, its Ticks, and its one End. */
#include "timeline.h"

#define OPENS "begin w, tick w"
#define CLIP(times) PARAMS "clips: {ramp: {notifies: [{name: w, " times "}]}}, "
#define MIDDLE CLIP("time: 0.2, duration: 0.2")
#define WHOLE CLIP("time: 0, duration: 1")
#define ATTACK(keys, fade)                    \
    CLIP("time: 0.4, duration: 0.2" keys)     \
    "root: {type: inertial, input: " MACHINE( \
        "states: {a: @ramp, b: @x0}, transitions: [{from: a, to: b, " fade "}]") "}"

static void a_window_begins_ticks_and_ends(void **state) {
    (void)state;
    start(MIDDLE "root: @ramp");
    expect_notifies(0.125, "", OPENS, "tick w", "tick w", "end w passed", "");
    start(MIDDLE "root: {type: clip, clip: ramp, rate: -1, start: 0.6}");
    expect_notifies(0.125, "", OPENS, "tick w", "tick w", "end w passed", "");
}

static void touching_an_edge_is_no_overlap(void **state) {
    (void)state;
    start(MIDDLE "root: @ramp");
    expect_notifies(0.2f, "", OPENS, "end w passed");
}

static void a_window_inside_one_step_ends_in_the_next(void **state) {
    (void)state;
    start(MIDDLE "root: @ramp");
    expect_notifies(0.5, OPENS, "end w passed");
}

static void the_end_of_a_clip_closes_a_window_that_runs_to_it(void **state) {
    (void)state;
    start(WHOLE "root: @ramp");
    expect_notifies(0, "");
    expect_notifies(0.6, OPENS, "tick w", "end w passed", "");
}

static void starting_or_seeking_inside_opens_it_and_resting_keeps_it_open(void **state) {
    (void)state;
    start(MIDDLE "root: {type: clip, clip: ramp, rate: 0, start: 0.3}");
    expect_events("");
    expect_notifies(0.1, OPENS, "tick w");
    seek(0.4);
    expect_notifies(0, "end w passed");
    seek(0.25);
    expect_notifies(0, OPENS, "tick w");
}

static void a_window_stays_open_over_a_wrap(void **state) {
    (void)state;
    start(WHOLE "root: " LOOP);
    expect_notifies(0.5, OPENS, "tick w", "tick w");
    expect_notifies(7.3, "tick w");
}

static void each_lap_of_a_step_is_tested(void **state) {
    (void)state;
    for (int rate = -1; rate <= 1; rate += 2) {
        start(CLIP("time: 0.4, duration: 0.2") "root: {type: clip, clip: ramp, loop: true, rate: "
                                               "%d, start: %g}",
              rate, 0.5 + 0.2 * rate);
        expect_notifies(0.6, "");
        expect_notifies(0.4, OPENS);
        expect_notifies(0.1, "end w passed");
        expect_notifies(1.4, OPENS);
        expect_notifies(0.1, "end w passed");
        sinew_character_destroy(hero);
    }
}

static void begins_are_in_time_order_and_ticks_and_ends_follow_them(void **state) {
    (void)state;
    start("clips: {ramp: {notifies: [{name: a, time: 0.1, duration: 0.5}, "
          "{name: b, time: 0.2, duration: 0.6}, {name: c, time: 0.3, duration: 0.4}]}}, "
          "root: {type: clip, clip: ramp, rate: -1}");
    expect_notifies(0.35, "begin b, begin c, tick b, tick c");
    expect_notifies(0.6, "begin a, tick b, tick c, tick a",
                    "end b passed, end c passed, end a passed");
}

static void its_events_carry_the_duration_the_dt_and_the_payload(void **state) {
    (void)state;
    start(CLIP("time: 0.2, duration: 0.3, payload: axe") "root: {type: clip, clip: ramp, rate: 2}");
    step(0.125);
    sinew_event begin = next_event(SINEW_EVENT_BEGIN), tick = next_event(SINEW_EVENT_TICK);
    expect_near(begin.time, 0.2, 0);
    expect_near(begin.duration, 0.3, 0);
    expect_near(begin.weight, 1, 0);
    expect_near(tick.dt, 0.125, 0);
    steps(2, 0.125);
    sinew_event end = next_event(SINEW_EVENT_END);
    assert_false(end.interrupted);
    assert_int_equal(end.playhead, begin.playhead);
    assert_string_equal(end.source, "ramp");
    assert_string_equal(sinew_item_text(end.payload), "axe");
}

static void two_players_have_a_window_each(void **state) {
    (void)state;
    start(WHOLE "root: {type: blend, alpha: '0.5 + v', inputs: [@ramp, @ramp]}");
    expect_notifies(0.1, "begin w, begin w, tick w, tick w");
    sinew_event open[2] = {0};
    assert_int_equal(sinew_character_open_windows(hero, "w", open, 1), 2);
    assert_null(open[1].name);
    assert_int_equal(sinew_character_open_windows(hero, NULL, open, 2), 2);
    assert_int_equal(sinew_character_open_windows(hero, "other", open, 2), 0);
    assert_int_not_equal(open[0].playhead, open[1].playhead);
    set("v", 1);
    step(0.1);
    sinew_event end = next_event(SINEW_EVENT_END);
    assert_int_equal(end.playhead, open[0].playhead);
    assert_true(end.interrupted && end.reason == SINEW_REASON_INTERRUPTED);
    assert_int_equal(next_event(SINEW_EVENT_TICK).playhead, open[1].playhead);
}

static void a_restart_is_a_new_playhead(void **state) {
    (void)state;
    start(WHOLE "root: " MACHINE("states: {a: @ramp}"));
    step(0.1);
    for (int i = 0; i < 2; i++) {
        play("a", 0.5 * i);
        expect_notifies(0.1, "end w interrupted, " OPENS, "tick w");
    }
}

static void an_attack_that_is_cancelled_early_never_opens_its_window(void **state) {
    (void)state;
    start(ATTACK("", "when: go, duration: 0.2"));
    step(0.35);
    trigger("go");
    expect_notifies(0.05, "", "", "", "", "", "");
}

static void cancelling_an_attack_ends_its_window_at_once(void **state) {
    (void)state;
    static const char *const graphs[] = {
        ATTACK("", "when: go, duration: 0.2"), ATTACK("", "when: go"),
        ATTACK(", while_fading: true", "when: go, duration: 0.2, inertial: true")};
    for (uint32_t i = 0; i < COUNT(graphs); i++) {
        start("%s", graphs[i]);
        expect_notifies(0.5, OPENS);
        trigger("go");
        expect_notifies(0.05, "end w interrupted", "", "", "", "");
    }
}

static void a_window_may_ask_to_outlast_a_cancel(void **state) {
    (void)state;
    start(ATTACK(", while_fading: true", "when: go, duration: 0.5"));
    step(0.35);
    trigger("go");
    expect_notifies(0.15, OPENS, "tick w", "end w passed");
}

static void a_state_that_plays_out_keeps_its_windows(void **state) {
    (void)state;
    start(ATTACK("", "at_end: true, duration: 0.7"));
    expect_notifies(0.15, "", "", OPENS);
    expect_state("b");
    expect_notifies(0.15, "tick w", "end w passed");
}

static void an_override_ends_the_old_clips_windows(void **state) {
    (void)state;
    start("clips: {ramp: {notifies: [{name: w, time: 0, duration: 1}]}, ramp2: {notifies: ["
          "{name: skipped, time: 0.75}, {name: w2, time: 0.9, duration: 0.5}]}}, root: @ramp");
    step(0.5);
    expect_ok(sinew_character_override(hero, &(sinew_override){.clip = "ramp", .with = "ramp2"}, 1,
                                       &last_error));
    expect_notifies(0, "end w interrupted, begin w2, tick w2");
    expect_time(NULL, 1);
    expect_ok(sinew_character_override(hero, &(sinew_override){.clip = "ramp"}, 1, &last_error));
    expect_notifies(0, "end w2 interrupted, " OPENS);
}

static void the_game_can_ask_whether_a_window_is_open(void **state) {
    (void)state;
    start(MIDDLE "root: @ramp");
    for (int i = 0; i < 6; i++) {
        assert_int_equal(sinew_character_in_window(hero, "w"), i >= 2 && i <= 4);
        assert_false(sinew_character_in_window(hero, "other"));
        step(0.125);
    }
    assert_false(sinew_character_in_window((sinew_character){0}, "w"));
}

static void a_transition_can_wait_for_a_window(void **state) {
    (void)state;
    start(ATTACK("", "when: 'go && in_window(`w`)'"));
    trigger("go");
    step(0.45);
    expect_state("a");
    trigger("go");
    expect_notifies(0.05, "end w interrupted");
    expect_state("b");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(a_window_begins_ticks_and_ends),
        TIMELINE_TEST(touching_an_edge_is_no_overlap),
        TIMELINE_TEST(a_window_inside_one_step_ends_in_the_next),
        TIMELINE_TEST(the_end_of_a_clip_closes_a_window_that_runs_to_it),
        TIMELINE_TEST(starting_or_seeking_inside_opens_it_and_resting_keeps_it_open),
        TIMELINE_TEST(a_window_stays_open_over_a_wrap),
        TIMELINE_TEST(each_lap_of_a_step_is_tested),
        TIMELINE_TEST(begins_are_in_time_order_and_ticks_and_ends_follow_them),
        TIMELINE_TEST(its_events_carry_the_duration_the_dt_and_the_payload),
        TIMELINE_TEST(two_players_have_a_window_each),
        TIMELINE_TEST(a_restart_is_a_new_playhead),
        TIMELINE_TEST(an_attack_that_is_cancelled_early_never_opens_its_window),
        TIMELINE_TEST(cancelling_an_attack_ends_its_window_at_once),
        TIMELINE_TEST(a_window_may_ask_to_outlast_a_cancel),
        TIMELINE_TEST(a_state_that_plays_out_keeps_its_windows),
        TIMELINE_TEST(an_override_ends_the_old_clips_windows),
        TIMELINE_TEST(the_game_can_ask_whether_a_window_is_open),
        TIMELINE_TEST(a_transition_can_wait_for_a_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
