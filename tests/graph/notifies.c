/* Instant notifies: when they fire, in what order, and what they carry. */
#include "timeline.h"

#define ENDS "{name: first, time: 0}, {name: last, time: 1}"
#define QUARTERS "{name: a, time: 0.25}, {name: b, time: 0.75}"

static void start_ramp(const char *notifies, const char *keys) {
    start(PARAMS "clips: {ramp: {notifies: [%s]}}, root: {type: clip, clip: ramp, %s}", notifies,
          keys);
}

static void a_notify_fires_in_the_step_that_leaves_it_or_reaches_the_end(void **state) {
    (void)state;
    start_ramp(ENDS ", {name: half, time: 0.5}", "rate: 1");
    expect_events("");
    expect_notifies(0, "");
    expect_notifies(0.25, "first", "", "half", "last", "", "");
}

static void in_reverse_it_is_the_same_from_the_other_end(void **state) {
    (void)state;
    start_ramp(ENDS ", {name: half, time: 0.5}", "rate: -1");
    expect_notifies(0.25, "last", "", "half", "first", "");
}

static void a_playhead_that_rests_on_a_notify_fires_it_when_it_leaves_either_way(void **state) {
    (void)state;
    start_ramp("{name: half, time: 0.5}", "start: 0.5, rate: v");
    expect_notifies(0.25, "", "");
    set("v", -1);
    expect_notifies(0.25, "half");
    set("v", 1);
    expect_notifies(0.25, "", "half");
}

static void rounded_steps_reach_a_notify_without_passing_it(void **state) {
    (void)state;
    start_ramp(QUARTERS, "rate: 1");
    expect_notifies(0.05f, "", "", "", "", "", "a", "");
}

static void steps_far_below_the_tolerance_fire_each_notify_once(void **state) {
    (void)state;
    start_ramp(ENDS, "loop: true, start: 0.9999");
    uint32_t count = 0;
    for (int i = 0; i < 200; i++) {
        step(1e-6);
        count += count_events(SINEW_EVENT_NOTIFY);
    }
    assert_int_equal(count, 2);
}

static void a_step_over_several_laps_fires_every_crossing(void **state) {
    (void)state;
    start_ramp(QUARTERS, "loop: true, start: 0.5, rate: 'on ? -1 : 1'");
    expect_notifies(2.5, "b, a, b, a, b");
    set("on", true);
    expect_notifies(2.5, "b, a, b, a, b");
}

static void one_step_and_many_give_the_same_notifies(void **state) {
    (void)state;
    static const char notifies[] = "{name: a, time: 0}, {name: b, time: 0.5}";
    start_ramp(notifies, "loop: true");
    expect_notifies(0.25, "a", "", "b", "", "a", "", "b", "", "a", "", "b");
    sinew_character_destroy(hero);
    start_ramp(notifies, "loop: true");
    expect_notifies(2.75, "a, b, a, b, a, b");
}

static void the_ends_of_a_loop_are_one_point_that_is_crossed_on_leaving(void **state) {
    (void)state;
    start_ramp(ENDS, "loop: true, rate: 'on ? -1 : 1'");
    expect_notifies(0.5, "first", "", "last, first", "");
    expect_notifies(1.25, "last, first, last, first");
    set("on", true);
    expect_notifies(0.25, "", "first, last");
    expect_notifies(2, "first, last, first, last");
}

static void a_playhead_put_on_the_seam_fires_only_the_side_that_it_plays_into(void **state) {
    (void)state;
    start_ramp(ENDS, "loop: true, rate: 'on ? 1 : -1'");
    expect_notifies(0.25, "last");
    for (int i = 0; i < 4; i++) {
        set("on", (float)(i >= 2));
        seek(i % 2);
        expect_notifies(0, "");
        expect_notifies(0.25, i >= 2 ? "first" : "last");
    }
}

static void a_seek_passes_nothing(void **state) {
    (void)state;
    start_ramp(QUARTERS, "start: 0.2");
    step(0);
    seek(0.3);
    expect_notifies(0.1, "");
    seek(0.2);
    expect_notifies(0.1, "a");
}

static void start_at_v(const char *keys) {
    start(PARAMS "clips: {ramp: {notifies: [" QUARTERS ", " ENDS "]}}, "
                 "root: {type: clip_at, clip: ramp, time: v, %s}",
          keys);
    set("v", 0.2f);
    expect_notifies(0.1, "");
}

static void a_given_time_jumps_unless_it_sweeps(void **state) {
    (void)state;
    start_at_v("sweep: false");
    set("v", 0.3f);
    expect_notifies(0.1, "");
    set("v", 1);
    expect_notifies(0.1, "");
    start_at_v("sweep: true");
    set("v", 0.3f);
    expect_notifies(0, "a", "");
    set("v", 1);
    expect_notifies(0.1, "b, last", "");
}

static void a_sweep_goes_the_shorter_way_round_a_loop(void **state) {
    (void)state;
    start_at_v("sweep: true, loop: true");
    set("v", 0.8f);
    expect_notifies(0.1, "first, last");
    set("v", 0.3f);
    expect_notifies(0.1, "last, first, a");
}

static void a_clip_with_no_length_fires_its_notifies_once(void **state) {
    (void)state;
    for (int loop = 0; loop < 2; loop++) {
        start("clips: {point: {loop: %s, notifies: [{name: a, time: 0}, {name: b, time: 0}]}}, "
              "root: @point",
              loop ? "true" : "false");
        expect_notifies(0, "");
        expect_notifies(5, "a, b", "");
    }
}

static void a_notify_at_the_very_end_fires_once_however_the_state_is_left(void **state) {
    (void)state;
    char names[20][16];
    for (int i = 0; i < 20; i++) {
        const float times[] = {0, (float)(i + 1) / 10};
        sinew_track track =
            track_of("hip", SINEW_CHANNEL_TRANSLATION, 2, times, FLOATS(0, 1, 0, 1, 1, 0));
        snprintf(names[i], sizeof names[i], "shot%d", i);
        add_clip(names[i], &track, 1);
    }
    static const char *const exits[] = {"when: false", "at_end: true",
                                        "at_end: true, duration: 0.05", "exit_time: 1"};
    for (int i = 0; i < 20; i++) {
        for (uint32_t k = 0; k < COUNT(exits); k++)
            start("clips: {shot: {name: %s, notifies: [{name: last, time: %g}]}}, root: " MACHINE(
                      "states: {a: @shot, b: @x0}, transitions: [{from: a, to: b, %s}]"),
                  names[i], (i + 1) / 10.0, exits[k]);
    }
    int fired[20 * COUNT(exits)] = {0};
    for (int frame = 0; frame < 130; frame++) {
        step(1.0f / 60);
        for (sinew_event event; sinew_world_poll(stage.world, &event);)
            fired[event.character.index] += event.type == SINEW_EVENT_NOTIFY;
    }
    for (uint32_t i = 0; i < COUNT(fired); i++) assert_int_equal(fired[i], 1);
}

static void an_event_carries_its_source_weight_and_payload(void **state) {
    (void)state;
    start(
        "clips: {swing: {name: ramp, notifies: [{name: hit, time: 0.25, payload: {with: axe}}]}}, "
        "root: {type: blend, alpha: 0.25, inputs: [@swing, @swing]}");
    step(0.5);
    sinew_event first = next_event(SINEW_EVENT_NOTIFY), second = next_event(SINEW_EVENT_NOTIFY);
    assert_string_equal(first.name, "hit");
    assert_true(first.id == sinew_id_of("hit"));
    assert_string_equal(first.source, "swing");
    assert_string_equal(sinew_item_text(sinew_item_get(first.payload, "with")), "axe");
    assert_memory_equal(&first.character, &hero, sizeof hero);
    expect_near(first.time, 0.25, 0);
    expect_near(first.duration + first.dt + first.montage + first.reason, 0, 0);
    expect_near(first.weight, 0.75, 1e-6);
    expect_near(second.weight, 0.25, 1e-6);
    assert_true(first.playhead != second.playhead && first.key != second.key);
}

static void notifies_come_in_the_order_in_which_they_were_crossed(void **state) {
    (void)state;
    start("clips: {ramp: {notifies: [{name: d, time: 0.4}, {name: a, time: 0.1}]}, "
          "  ramp2: {rate: 4, notifies: [{name: b, time: 0.8}]}, "
          "  ramp06: {rate: -1, notifies: [{name: c, time: 0.3}]}, "
          "  ramp08: {rate: 8, notifies: [{name: early, time: 0.4}]}}, "
          "root: {type: mix, weights: [1, 1, 1, 1], inputs: [@ramp, @ramp06, @ramp2, @ramp08]}");
    expect_notifies(0.5, "early, a, b, c, d");
}

static void ties_go_to_montages_then_the_graph_then_the_list(void **state) {
    (void)state;
    start("clips: {x1: {notifies: [{name: e, time: 0.5}]}, "
          "  x0: {notifies: [{name: c, time: 0.5}, {name: d, time: 0.5}]}}, "
          "montages: {m: {slot: body, clip: x2, blend_in: 9, notifies: [{name: b, time: 0.5}]}, "
          "  n: {slot: face, clip: x2, blend_in: 9, notifies: [{name: a, time: 0.5}]}}, "
          "root: " SLOT(
              "{type: slot, name: face, input: {type: blend, alpha: 0.9, inputs: [@x0, @x1]}}"));
    perform("n", NULL);
    perform("m", NULL);
    expect_notifies(0.6, "a, b, c, d, e");
}

static void notifies_at_one_time_keep_their_order_in_reverse(void **state) {
    (void)state;
    start_ramp("{name: b, time: 0.5}, {name: c, time: 0.5}, {name: a, time: 0.7}", "rate: -1");
    expect_notifies(1, "a, b, c");
}

static void the_kinds_of_event_have_a_fixed_order(void **state) {
    (void)state;
    start(PARAMS
          "clips: {x0: {notifies: [{name: old, time: 0, duration: 1}]}, "
          "  x1: {notifies: [{name: new, time: 0, duration: 1}, {name: n, time: 0.05}]}}, "
          "root: " SLOT(MACHINE(
              "states: {a: @x0, b: @x1}, transitions: [{from: a, to: b, when: go, duration: 1}]")));
    step(0.1);
    perform("x2", NULL);
    trigger("go");
    expect_news(
        EVERYTHING, 0.1,
        "n, end old interrupted, begin new, tick new, exit a, start a>b, enter b, start x2");
}

static void a_cached_pose_fires_once_with_its_readers_weights(void **state) {
    (void)state;
    start("clips: {ramp: {notifies: [" QUARTERS "]}}, poses: {p: @ramp}, root: {type: mix, "
          "weights: [1, 2, 1], inputs: [{type: cached, pose: p}, {type: cached, pose: p}, @x0]}");
    step(0.5);
    expect_near(next_event(SINEW_EVENT_NOTIFY).weight, 0.75, 1e-6);
    expect_events("");
}

static void start_gaits(const char *notifying) {
    start(PARAMS "clips: {ramp: {notifies: [{name: walk, time: 0.25}, {name: walk, time: 0.75}]}, "
                 "  ramp06: {notifies: [{name: run, time: 0.15}, {name: run, time: 0.45}]}}, "
                 "root: {type: blend, alpha: 0.5, inputs: [@x0, {type: blend_space, x: v, loop: "
                 "true, notifies: %s, "
                 "  samples: [{clip: x0, at: 0}, {clip: ramp, at: 1}, {clip: ramp06, at: 2}]}]}",
          notifying);
}

static void a_blend_space_fires_the_footsteps_of_its_heaviest_clip(void **state) {
    (void)state;
    start_gaits("null");
    expect_notifies(1, "", "", "", "", "");
    set("v", 1.5f);
    expect_notifies(0.8, "walk, walk");
    set("v", 1.75f);
    expect_notifies(0.7, "run, run");
    step(0.35);
    expect_near(next_event(SINEW_EVENT_NOTIFY).weight, 0.5 * 0.75, 1e-6);
}

static void a_blend_space_can_fire_those_of_all_its_clips_or_of_none(void **state) {
    (void)state;
    start_gaits("none");
    set("v", 1.5f);
    expect_notifies(0.8, "");
    start_gaits("all");
    set("v", 1.5f);
    expect_notifies(0.8, "walk, run, walk, run");
}

static void a_character_that_is_never_posed_still_fires_and_travels(void **state) {
    (void)state;
    start("clips: {walk: {loop: true, root_motion: true, notifies: [{name: n, time: 0.5}]}}, root: "
          "@walk");
    uint32_t count = 0;
    for (int i = 0; i < 600; i++) {
        expect_ok(sinew_world_update(stage.world, 1.0 / 60, &last_error));
        expect_ok(sinew_world_finish(stage.world, &last_error));
        count += count_events(SINEW_EVENT_NOTIFY);
    }
    assert_int_equal(count, 10);
    expect_place(take_motion(), 0, 0, 20, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(a_notify_fires_in_the_step_that_leaves_it_or_reaches_the_end),
        TIMELINE_TEST(in_reverse_it_is_the_same_from_the_other_end),
        TIMELINE_TEST(a_playhead_that_rests_on_a_notify_fires_it_when_it_leaves_either_way),
        TIMELINE_TEST(rounded_steps_reach_a_notify_without_passing_it),
        TIMELINE_TEST(steps_far_below_the_tolerance_fire_each_notify_once),
        TIMELINE_TEST(a_step_over_several_laps_fires_every_crossing),
        TIMELINE_TEST(one_step_and_many_give_the_same_notifies),
        TIMELINE_TEST(the_ends_of_a_loop_are_one_point_that_is_crossed_on_leaving),
        TIMELINE_TEST(a_playhead_put_on_the_seam_fires_only_the_side_that_it_plays_into),
        TIMELINE_TEST(a_seek_passes_nothing),
        TIMELINE_TEST(a_given_time_jumps_unless_it_sweeps),
        TIMELINE_TEST(a_sweep_goes_the_shorter_way_round_a_loop),
        TIMELINE_TEST(a_clip_with_no_length_fires_its_notifies_once),
        TIMELINE_TEST(a_notify_at_the_very_end_fires_once_however_the_state_is_left),
        TIMELINE_TEST(an_event_carries_its_source_weight_and_payload),
        TIMELINE_TEST(notifies_come_in_the_order_in_which_they_were_crossed),
        TIMELINE_TEST(ties_go_to_montages_then_the_graph_then_the_list),
        TIMELINE_TEST(notifies_at_one_time_keep_their_order_in_reverse),
        TIMELINE_TEST(the_kinds_of_event_have_a_fixed_order),
        TIMELINE_TEST(a_cached_pose_fires_once_with_its_readers_weights),
        TIMELINE_TEST(a_blend_space_fires_the_footsteps_of_its_heaviest_clip),
        TIMELINE_TEST(a_blend_space_can_fire_those_of_all_its_clips_or_of_none),
        TIMELINE_TEST(a_character_that_is_never_posed_still_fires_and_travels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
