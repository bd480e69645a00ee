/* Playing montages: weights, slots, groups, and how each play ends. */
#include "timeline.h"

#define FADES "blend_in: 0.2, blend_out: 0.2"
#define TEN(keys) PARAMS "montages: {m: {slot: body, clip: x10, " keys "}}, root: " SLOT("@x0")
#define TWO_SLOTS "root: " SLOT("{type: slot, name: face, input: @x0}")

static float slot_weight(const char *slot) {
    float weight;
    expect_ok(sinew_character_slot_weight(hero, slot, &weight, &last_error));
    return weight;
}

static void a_montage_blends_in_plays_and_blends_out_to_finish_with_its_clip(void **state) {
    (void)state;
    start(TEN(FADES));
    sinew_montage m = perform("m", NULL);
    expect_events("");
    static const char *const wanted[21] = {
        [1] = "start m", [4] = "in m", [16] = "out m completed", [20] = "done m completed"};
    for (int i = 1; i <= 20; i++) {
        double weight = fmin(1, fmin(i, 20 - i) / 4.0);
        expect_news(MONTAGES, 0.05f, wanted[i] ? wanted[i] : "");
        expect_x(10 * weight);
        if (i == 20) break;
        expect_position(m, 0.05 * i);
        expect_near(info_of(m).weight, weight, 1e-4);
        assert_int_equal(info_of(m).phase, i < 4    ? SINEW_MONTAGE_BLENDING_IN
                                           : i < 16 ? SINEW_MONTAGE_PLAYING
                                                    : SINEW_MONTAGE_BLENDING_OUT);
        assert_false(info_of(m).interrupted);
    }
    assert_true(has_ended(m));
}

static void one_long_step_sends_all_of_a_plays_events(void **state) {
    (void)state;
    start(TEN(FADES));
    sinew_montage m = perform("m", NULL);
    expect_news(MONTAGES, 50, "start m, in m, out m completed, done m completed", "");
    assert_true(perform("m", NULL).id != m.id);
    m = sinew_montage_find(hero, "m");
    step(50);
    sinew_event end = next_event(SINEW_EVENT_MONTAGE_END);
    assert_int_equal(end.montage, m.id);
    assert_false(end.interrupted);
}

static void the_blend_out_starts_at_its_exact_moment_within_a_step(void **state) {
    (void)state;
    start(TEN(FADES));
    perform("m", NULL);
    expect_xs(0.85, 7.5);
    perform("m", OPTIONS(.rate = 2));
    expect_xs(0.35, 7.5);
}

static void the_blend_out_shrinks_to_the_time_that_is_left(void **state) {
    (void)state;
    start(TEN("blend_in: 0, blend_out: 0.2"));
    perform("m", OPTIONS(.start = 0.9));
    expect_xs(0.025, 7.5, 5, 2.5, 0);
}

static void the_blend_out_can_start_at_another_time(void **state) {
    (void)state;
    start(TEN(FADES ", blend_out_at: 0"));
    perform("m", NULL);
    expect_xs(1.05, 7.5);
    expect_xs(0.05, 5, 2.5, 0);
    start(TEN(FADES ", blend_out_at: 0.5"));
    perform("m", NULL);
    expect_xs(0.55, 7.5);
}

static void a_held_montage_keeps_its_last_pose_until_it_is_stopped(void **state) {
    (void)state;
    for (int declared = 0; declared < 2; declared++) {
        start("montages: {m: {slot: body, clip: fast, hold: %s, notifies: [{name: n, time: 1}]}}, "
              "root: " SLOT("@x0"),
              declared ? "true" : "false");
        sinew_montage m = perform("m", OPTIONS(.hold = !declared));
        expect_news(EVERYTHING, 3, "n, start m, in m", "");
        expect_x(10);
        stop(m, SINEW_OWN_FADE);
        expect_xs(0.125, 5, 0);
    }
}

static void a_stop_fades_from_the_present_weight_while_the_clip_plays_on(void **state) {
    (void)state;
    start(TEN(FADES));
    sinew_montage m = perform("m", NULL);
    step(0.1);
    stop(m, 0.2);
    assert_true(info_of(m).interrupted);
    expect_xs(0.05, 3.75);
    assert_string_equal(news(MONTAGES), "out m stopped");
    expect_xs(0.05, 2.5, 1.25);
    expect_position(m, 0.25);
    expect_xs(0.05, 0);
    assert_true(next_event(SINEW_EVENT_MONTAGE_END).interrupted);
}

static void a_later_stop_counts_only_if_it_ends_sooner(void **state) {
    (void)state;
    start(TEN("blend_in: 0"));
    sinew_montage m = perform("m", NULL);
    stop(m, 0.4);
    expect_xs(0.1, 7.5);
    stop(m, 0.35);
    expect_ok(sinew_montage_seek(m, 0, &last_error));
    expect_xs(0.1, 5);
    stop(m, 0.1);
    expect_news(MONTAGES, 0.05, "");
    expect_x(2.5);
    expect_news(MONTAGES, 0.05, "done m stopped");
}

static void a_stop_during_its_own_blend_out_is_no_interruption(void **state) {
    (void)state;
    start(TEN(FADES));
    sinew_montage m = perform("m", NULL);
    step(0.85);
    stop(m, 0);
    expect_news(MONTAGES, 0, "done m completed");
}

static void rate_and_pause_move_the_playhead_but_not_the_fades(void **state) {
    (void)state;
    start(TEN("blend_in: 0.4, rate: 0.5"));
    sinew_montage m = perform("m", OPTIONS(.rate = 4));
    expect_xs(0.1, 2.5);
    expect_position(m, 0.2);
    expect_ok(sinew_montage_pause(m, true, &last_error));
    expect_xs(0.1, 5);
    expect_position(m, 0.2);
    assert_true(info_of(m).paused);
    expect_ok(sinew_montage_pause(m, false, &last_error));
    expect_ok(sinew_montage_set_rate(m, 2, &last_error));
    expect_ok(sinew_character_set_rate(hero, 0.5f, &last_error));
    expect_xs(0.1, 7.5);
    expect_position(m, 0.25);
    expect_ok(sinew_character_pause(hero, true, &last_error));
    expect_xs(0.1, 7.5);
}

static void a_character_that_plays_backwards_starts_a_montage_from_its_end(void **state) {
    (void)state;
    start(TEN(FADES));
    expect_ok(sinew_character_set_rate(hero, -1, &last_error));
    sinew_montage m = perform("m", NULL);
    step(0.25);
    expect_position(m, 0.75);
}

static void playing_it_again_cross_fades_two_copies(void **state) {
    (void)state;
    start("montages: {m: {slot: body, clip: fast, blend_in: 0.2, blend_out: 0.01}}, root: " SLOT(
        "null"));
    sinew_montage old = perform("m", NULL);
    step(0.4);
    sinew_montage new = perform("m", NULL);
    assert_int_equal(sinew_montage_find(hero, "m").id, new.id);
    assert_int_equal(sinew_montage_find(hero, NULL).id, new.id);
    assert_int_equal(sinew_montage_find(hero, "other").id, 0);
    expect_news(MONTAGES, 0.1, "out m replaced, start m");
    expect_x(0.5 * 5 + 0.5 * 1);
    expect_news(MONTAGES, 0.1, "done m replaced, in m");
    assert_true(has_ended(old) && !has_ended(new));
}

static void a_montage_interrupts_only_its_own_group(void **state) {
    (void)state;
    for (int grouped = 0; grouped < 2; grouped++) {
        start("slot_groups: {all: [body%s]}, " TWO_SLOTS, grouped ? ", face" : "");
        perform("x10", OPTIONS(.slot = "face"));
        step(0.3);
        perform("x20", OPTIONS(.slot = "body"));
        expect_news(MONTAGES, 0.125, grouped ? "out x10 replaced, start x20" : "start x20");
        expect_x(grouped ? 12.5 : 15);
        sinew_character_destroy(hero);
    }
}

static void weights_over_one_are_divided_by_their_sum(void **state) {
    (void)state;
    start("montages: {m: {slot: body, clip: x20, blend_in: {duration: 1, curve: [[0, 0], [0.1, "
          "0.6], [1, 1]]}}}, root: " SLOT("null"));
    stop(perform("x10", OPTIONS(CUTS)), 1);
    perform("m", NULL);
    expect_xs(0.1, 0.6 * 10 + 0.4 * 20);
}

static void additive_montages_go_on_top_and_hide_nothing(void **state) {
    (void)state;
    start("clips: {more: {name: x3, additive: x1}}, root: " SLOT("@fast"));
    perform("more", OPTIONS(.blend_in = 0.2));
    expect_xs(0.1, 1 + 1, 2 + 2, 3 + 2);
    perform("x20", OPTIONS(.blend_in = 0.2));
    expect_xs(0.1, 0.5 * 4 + 0.5 * 20 + 1);
}

static void an_additive_montage_counts_as_much_as_its_slot(void **state) {
    (void)state;
    start("clips: {more: {name: x3, additive: x1}}, root: {type: blend, alpha: 0.25, inputs: "
          "[@x20, " SLOT("@x10") "]}");
    perform("more", OPTIONS(CUTS));
    expect_xs(0.1, 0.75 * 20 + 0.25 * 12);
}

static void a_hidden_machine_restarts_unless_the_slot_keeps_updating_it(void **state) {
    (void)state;
    for (int always = 0; always < 2; always++) {
        start("root: {type: slot, name: body, always_update: %s, input: " MACHINE(
                  "states: {a: @ramp2}") "}",
              always ? "true" : "false");
        step(0.25);
        perform("x10", OPTIONS(CUTS));
        expect_xs(0.25, 10, 10, 10, always ? 1.25 : 0.25);
    }
}

static void slots_that_share_a_name_add_their_weights(void **state) {
    (void)state;
    start(PARAMS "root: {type: layer, weight: v, over: " SLOT(
        "@x0") ", base: {type: mix, weights: [1, 1, 2], "
               "inputs: [" SLOT("@x0") ", " SLOT("@x0") ", @x0]}}");
    expect_near(slot_weight("body"), 0.5, 1e-6);
    perform("x10", OPTIONS(CUTS));
    expect_xs(0.1, 5);
    set("v", 0.75f);
    expect_xs(0.1, 0.25 * 5 + 0.75 * 10);
    expect_near(slot_weight("body"), 1, 1e-6);
}

#define NOTIFYING                                                                               \
    PARAMS "clips: {x10: {notifies: [{name: clip, time: 0.1}, {name: late, time: 0.6}]}}, "     \
           "montages: {m: {slot: body, clip: x10, blend_in: 0.4, notifies: [{name: own, time: " \
           "0.05}, "                                                                            \
           "  {name: w, time: 0.3, duration: 0.7}, {name: fading, time: 0.65, while_fading: "   \
           "true}, {name: last, time: 1}]}}, "                                                  \
           "root: {type: blend, alpha: v, inputs: [" SLOT("@x0") ", @x0]}"

static void a_segments_notifies_also_have_the_slots_weight(void **state) {
    (void)state;
    start(NOTIFYING);
    set("v", 0.75f);
    sinew_montage m = perform("m", NULL);
    step(0.2);
    sinew_event own = next_event(SINEW_EVENT_NOTIFY), clip = next_event(SINEW_EVENT_NOTIFY);
    assert_string_equal(own.source, "m");
    assert_string_equal(clip.source, "x10");
    expect_near(own.weight, 0.5, 1e-6);
    expect_near(clip.weight, 0.125, 1e-6);
    assert_true(own.montage == m.id && clip.montage == m.id);
}

static void a_montage_plays_on_in_a_slot_with_no_weight_but_its_clips_are_silent(void **state) {
    (void)state;
    start(NOTIFYING);
    set("v", 1);
    sinew_montage m = perform("m", NULL);
    expect_notifies(0.2, "own");
    expect_position(m, 0.2);
    expect_near(slot_weight("body"), 0, 0);
}

static void an_interrupted_montage_falls_silent(void **state) {
    (void)state;
    start(NOTIFYING);
    sinew_montage m = perform("m", NULL);
    step(0.5);
    stop(m, 2);
    expect_notifies(0.1, "end w interrupted", "fading");
    expect_notifies(1, "", "");
}

static void one_that_ends_by_itself_fires_its_last_step(void **state) {
    (void)state;
    start(NOTIFYING);
    perform("m", NULL);
    step(0.9);
    expect_news(EVERYTHING, 0.2, "last, tick w, done m completed", "end w passed");
}

static void a_profile_lets_bones_fade_at_their_own_speed(void **state) {
    (void)state;
    start("profiles: {quick: {bones: {head: 0.5}}}, " TEN(
        "blend_in: {duration: 0.4, profile: quick}, blend_out: {duration: 0.4, profile: quick}"));
    perform("m", NULL);
    expect_xs(0.1, 2.5);
    expect_near(local(HEAD).translation.x, 5, 1e-4);
    expect_xs(0.6, 7.5);
    expect_near(local(HEAD).translation.x, 5, 1e-4);
}

static void an_inertial_montage_cuts_and_is_smoothed_from_above(void **state) {
    (void)state;
    start("root: {type: inertial, input: " SLOT("@x0") "}");
    steps(2, 0.05);
    sinew_montage m = perform("x10", OPTIONS(.inertial = true, .blend_in = 0.2, .blend_out = 0.2));
    step(0.05);
    expect_near(info_of(m).weight, 1, 0);
    assert_true(hip_x() > 0 && hip_x() < 5);
    expect_xs(0.15, 10, 10, 10, 10);
    expect_news(MONTAGES, 0.1, "");
    expect_news(MONTAGES, 0.05, "out x10 completed, done x10 completed");
    assert_true(hip_x() > 5 && hip_x() < 10);
    expect_xs(0.2, 0);
    assert_int_equal(sinew_character_get_warnings(hero).inertial_cuts, 0);
}

static void an_inertial_montage_with_nothing_to_smooth_it_is_counted(void **state) {
    (void)state;
    start(TEN("blend_in: {duration: 0.2, inertial: true}"));
    perform("m", NULL);
    expect_xs(0.05, 10, 10);
    assert_int_equal(sinew_character_get_warnings(hero).inertial_cuts, 1);
}

static void any_clip_plays_from_code(void **state) {
    (void)state;
    start("root: " SLOT("@x0"));
    perform("x10", NULL);
    expect_xs(0.125, 5, 10, 10, 10, 10, 10, 5, 0);
    perform("x10", OPTIONS(.rate = 4));
    expect_xs(0.0625, 5, 10, 5, 0);

    sinew_track track =
        track_of("hip", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 2), FLOATS(0, 1, 0, 8, 1, 0));
    sinew_clip_desc desc = {
        .mesh = stage.mesh, .name = "loose", .tracks = &track, .track_count = 1};
    sinew_clip *clip;
    expect_ok(sinew_clip_create(&desc, &clip, &last_error));
    sinew_montage m = perform(NULL, OPTIONS(.clip = clip, .loop = true, CUTS));
    sinew_clip_release(clip);
    steps(400, 0.01);
    expect_xs(0.75, 3, 6, 1);
    assert_string_equal(info_of(m).name, "loose");
}

static void a_clip_from_code_keeps_its_entrys_rate_and_notifies(void **state) {
    (void)state;
    start(
        "clips: {fast: {rate: 2, notifies: [{name: a, time: 0}, {name: z, time: 1}]}}, root: " SLOT(
            "@x0"));
    perform("fast", OPTIONS(.loop = true, CUTS));
    expect_notifies(0.25, "a", "z", "a");
    expect_x(5);
    expect_notifies(0.9, "z, a, z, a");
}

static void a_clip_with_no_length_plays_and_ends(void **state) {
    (void)state;
    start("clips: {point: {notifies: [{name: n, time: 0}]}}, root: " SLOT("@x0"));
    for (int loop = 0; loop < 2; loop++) {
        sinew_montage m = perform("point", OPTIONS(.loop = loop, CUTS));
        expect_notifies(0.1, "n", "");
        expect_x(3 * loop);
        assert_int_equal(has_ended(m), !loop);
    }
}

static void a_character_with_no_graph_plays_montages(void **state) {
    (void)state;
    expect_ok(sinew_character_create(stage.world, &(sinew_character_desc){.model = stage_model()},
                                     &hero, &last_error));
    play("x0", 0);
    perform("x10", NULL);
    expect_xs(0.125, 5, 10);
}

static void one_play_too_many_drops_the_lightest_that_is_leaving(void **state) {
    (void)state;
    start("max_montages: 2, root: " SLOT("@x0"));
    perform("x1", OPTIONS(CUTS));
    perform("x2", OPTIONS(.blend_in = 0.4));
    step(0.1);
    perform("x3", NULL);
    expect_news(MONTAGES, 0, "out x2 replaced, done x2 replaced, start x3");
    assert_int_equal(sinew_character_get_warnings(hero).early_drops, 1);
}

static void a_play_with_no_room_is_refused(void **state) {
    (void)state;
    start("max_montages: 1, " TWO_SLOTS);
    sinew_montage m = perform("x1", OPTIONS(.slot = "face"));
    step(0.3);
    expect_error(sinew_montage_play(hero, "x2", OPTIONS(.slot = "body"), &m, &last_error),
                 SINEW_ERROR_LIMIT, "max_montages");
    assert_int_equal(m.id, 0);
    expect_news(MONTAGES, 0.1, "");
}

static int sent[SINEW_EVENT_MONTAGE_END + 1];

static void count(const sinew_event *event, void *user) {
    (void)user;
    sent[event->type]++;
}

static void a_burst_of_plays_loses_no_start_or_ending(void **state) {
    (void)state;
    start(TEN(FADES));
    stage.handler = count;
    for (int i = 0; i < 500; i++) {
        expect_ok(sinew_montage_seek(perform("m", NULL), 0.1, &last_error));
        if (i % 100 > 80) step(0.01);
    }
    step(2);
    assert_int_equal(sent[SINEW_EVENT_MONTAGE_START], 500);
    assert_int_equal(sent[SINEW_EVENT_MONTAGE_BLEND_OUT], 500);
    assert_int_equal(sent[SINEW_EVENT_MONTAGE_END], 500);
}

static void a_clip_plays_in_the_files_first_slot_by_default(void **state) {
    (void)state;
    start(TWO_SLOTS);
    perform("x1", OPTIONS(.slot = "body"));
    perform("x2", NULL);
    expect_news(MONTAGES, 0, "start x1, out x1 replaced, start x2, done x1 replaced");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(a_montage_blends_in_plays_and_blends_out_to_finish_with_its_clip),
        TIMELINE_TEST(one_long_step_sends_all_of_a_plays_events),
        TIMELINE_TEST(the_blend_out_starts_at_its_exact_moment_within_a_step),
        TIMELINE_TEST(the_blend_out_shrinks_to_the_time_that_is_left),
        TIMELINE_TEST(the_blend_out_can_start_at_another_time),
        TIMELINE_TEST(a_held_montage_keeps_its_last_pose_until_it_is_stopped),
        TIMELINE_TEST(a_stop_fades_from_the_present_weight_while_the_clip_plays_on),
        TIMELINE_TEST(a_later_stop_counts_only_if_it_ends_sooner),
        TIMELINE_TEST(a_stop_during_its_own_blend_out_is_no_interruption),
        TIMELINE_TEST(rate_and_pause_move_the_playhead_but_not_the_fades),
        TIMELINE_TEST(a_character_that_plays_backwards_starts_a_montage_from_its_end),
        TIMELINE_TEST(playing_it_again_cross_fades_two_copies),
        TIMELINE_TEST(a_montage_interrupts_only_its_own_group),
        TIMELINE_TEST(weights_over_one_are_divided_by_their_sum),
        TIMELINE_TEST(additive_montages_go_on_top_and_hide_nothing),
        TIMELINE_TEST(an_additive_montage_counts_as_much_as_its_slot),
        TIMELINE_TEST(a_hidden_machine_restarts_unless_the_slot_keeps_updating_it),
        TIMELINE_TEST(slots_that_share_a_name_add_their_weights),
        TIMELINE_TEST(a_segments_notifies_also_have_the_slots_weight),
        TIMELINE_TEST(a_montage_plays_on_in_a_slot_with_no_weight_but_its_clips_are_silent),
        TIMELINE_TEST(an_interrupted_montage_falls_silent),
        TIMELINE_TEST(one_that_ends_by_itself_fires_its_last_step),
        TIMELINE_TEST(a_profile_lets_bones_fade_at_their_own_speed),
        TIMELINE_TEST(an_inertial_montage_cuts_and_is_smoothed_from_above),
        TIMELINE_TEST(an_inertial_montage_with_nothing_to_smooth_it_is_counted),
        TIMELINE_TEST(any_clip_plays_from_code),
        TIMELINE_TEST(a_clip_from_code_keeps_its_entrys_rate_and_notifies),
        TIMELINE_TEST(a_clip_with_no_length_plays_and_ends),
        TIMELINE_TEST(a_character_with_no_graph_plays_montages),
        TIMELINE_TEST(one_play_too_many_drops_the_lightest_that_is_leaving),
        TIMELINE_TEST(a_play_with_no_room_is_refused),
        TIMELINE_TEST(a_burst_of_plays_loses_no_start_or_ending),
        TIMELINE_TEST(a_clip_plays_in_the_files_first_slot_by_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
