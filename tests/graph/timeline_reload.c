/* Reloading a graph in the middle of windows, montages, sync groups and root motion. */
#include "timeline.h"

#define W "{name: w, time: 0, duration: 1}"
#define AB "sections: [{name: a, time: 0}, {name: b, time: 1}]"
#define MONTAGE(keys) "montages: {m: {slot: body, clip: ramp2, " keys "}}, root: " SLOT("@x0")
/* These shift the numbers of everything that comes after them. */
#define OTHER_CLIP                                                                              \
    "x3: {notifies: [{name: other, time: 0, duration: 1}], warps: [{target: other}], markers: " \
    "[{name: other, time: 0}]}, "
#define OTHER_MONTAGE "other: {slot: face, clip: x3, sync: other}, "
#define OTHER_SLOT(input) "{type: slot, name: face, input: " input "}"

static void a_window_stays_open_and_no_notify_repeats(void **state) {
    (void)state;
    start("clips: {ramp: {notifies: [" W ", {name: n, time: 0.1}]}}, root: @ramp");
    step(0.2);
    news(0);
    reload(graph_of(
        "clips: {" OTHER_CLIP "ramp: {notifies: [{name: n, time: 0.1}, {name: m, time: 0.2}, "
        "{name: v, time: 0, duration: 1}, {name: w, time: 0.1, duration: 0.25}]}}, root: @ramp"));
    assert_true(sinew_character_in_window(hero, "w"));
    expect_events("");
    expect_notifies(0.2, "m, begin v, tick w, tick v", "end w passed, tick v");
}

static void a_window_ends_once_however_it_is_lost(void **state) {
    (void)state;
    static const char *const graphs[] = {
        "root: @ramp", "clips: {ramp: {notifies: [" W "]}}, root: @x0",
        "clips: {ramp: {notifies: [{name: w, time: 0}]}}, root: @ramp",
        "clips: {ramp: {notifies: [" W "]}}, root: {type: reference}"};
    for (uint32_t i = 0; i < COUNT(graphs); i++) {
        start("clips: {ramp: {notifies: [" W "]}}, root: @ramp");
        expect_notifies(0.2, "begin w, tick w");
        reload(graph_of("%s", graphs[i]));
        expect_notifies(0.1, "end w interrupted", "");
    }
}

static void windows_and_plays_beyond_lower_limits_end(void **state) {
    (void)state;
    static const char text[] = "max_windows: %d, max_montages: %d, clips: {ramp: {notifies: [" W
                               "]}}, root: " SLOT(OTHER_SLOT("@x0"));
    start(text, 2, 2);
    perform("ramp", OPTIONS(.slot = "body"));
    perform("ramp", OPTIONS(.slot = "face"));
    expect_notifies(0.1, "begin w, begin w, tick w, tick w");
    reload(graph_of(text, 1, 1));
    expect_news(EVERYTHING, 0.1,
                "end w interrupted, out ramp replaced, done ramp replaced, tick w");
}

static void a_play_keeps_its_handle_fade_links_and_place_in_its_section(void **state) {
    (void)state;
    start(MONTAGE("blend_in: {duration: 1, curve: ease_in}, notifies: [{name: w, time: 1, "
                  "duration: 1}], " AB));
    sinew_montage m = perform("m", OPTIONS(.section = "b"));
    expect_ok(sinew_montage_link(m, "b", "a", &last_error));
    expect_notifies(0.25, "begin w, tick w");
    reload(graph_of("montages: {" OTHER_MONTAGE
                    "m: {slot: body, clip: ramp2, blend_in: {duration: 1, curve: ease_in}, "
                    "notifies: [{name: w, time: 1, duration: 1}], "
                    "sections: [{name: new, time: 0}, {name: a, time: 0.5}, {name: b, time: "
                    "1.25}]}}, root: " OTHER_SLOT(SLOT("@x0"))));
    expect_position(m, 1.5);
    expect_news(EVERYTHING, 0.25, "tick w");
    expect_x(0.25 * 1.75);
    expect_news(EVERYTHING, 0.5, "tick w, section m.a, in m");
    expect_position(m, 0.75);
}

static void a_play_whose_section_is_gone_keeps_its_time_as_far_as_it_can(void **state) {
    (void)state;
    start(MONTAGE(AB));
    sinew_montage m = perform("m", NULL);
    step(1.25);
    reload(graph_of(MONTAGE("sections: [{name: all, time: 0}]")));
    expect_position(m, 1.25);
    assert_string_equal(info_of(m).section, "all");
    reload(graph_of("montages: {m: {slot: body, clip: ramp}}, root: " SLOT("@x0")));
    expect_news(MONTAGES, 0.1, "out m completed, done m completed");
}

static void a_play_that_has_not_had_a_step_starts_and_ends_once(void **state) {
    (void)state;
    start(MONTAGE(AB));
    sinew_montage m = perform("m", NULL);
    reload(graph_of(MONTAGE("rate: 1")));
    expect_news(MONTAGES, 0.1, "start m");
    perform("m", NULL);
    reload(graph_of("root: " SLOT("@x0")));
    expect_news(MONTAGES, 0.1,
                "out m replaced, start m, done m replaced, out m replaced, done m replaced");
    assert_true(has_ended(m));
}

static void a_clip_from_code_plays_on_while_its_slot_is_there(void **state) {
    (void)state;
    start("root: " SLOT("@x0"));
    perform("walk", OPTIONS(.root_motion = true, .loop = true, CUTS));
    expect_strides(0.75, 1.5);
    reload(graph_of("root: " OTHER_SLOT(SLOT("@x0"))));
    expect_strides(0.75, 1.5);
    news(0);
    reload(graph_of("root: " OTHER_SLOT("@x0")));
    expect_news(MONTAGES, 0.1, "out walk replaced, done walk replaced");
}

static void a_fade_out_outlives_the_montage_that_caused_it(void **state) {
    (void)state;
    start("montages: {n: {slot: body, clip: x0, blend_in: 0.4}}, root: " SLOT("@x0"));
    perform("x10", OPTIONS(CUTS));
    perform("n", NULL);
    expect_xs(0.1, 7.5);
    reload(graph_of("root: " SLOT("@x0")));
    expect_xs(0.1, 5, 2.5, 0);
}

static void a_follower_keeps_its_leader(void **state) {
    (void)state;
    start(MONTAGE(AB));
    sinew_montage lead = perform("m", OPTIONS(.rate = 2));
    hero = character_of(sinew_character_graph(hero));
    sinew_montage echo = perform("m", NULL);
    expect_ok(sinew_montage_follow(echo, lead, &last_error));
    step(0.1);
    expect_ok(sinew_world_replace_graph(stage.world, sinew_character_graph(hero),
                                        graph_of(MONTAGE("hold: true, " AB)), &last_error));
    expect_ok(sinew_montage_jump(lead, "b", &last_error));
    step(0.1);
    expect_position(echo, 1.2);
}

#define GAITS                                                                          \
    "ramp: {loop: true, markers: [{name: left, time: 0}, {name: right, time: 0.5}]}, " \
    "ramp08: {loop: true, markers: [{name: left, time: 0.1}, {name: right, time: 0.4}]}"

static void a_sync_group_keeps_its_phase(void **state) {
    (void)state;
    start("clips: {" GAITS "}, root: {type: clip, clip: ramp, sync: feet}");
    step(0.75);
    reload(graph_of("clips: {" OTHER_CLIP GAITS
                    "}, root: {type: layer, base: {type: clip, clip: x0, sync: other}, "
                    "over: {type: clip, name: b, clip: ramp08, sync: feet}}"));
    step(0.05);
    expect_time("b", 0.7);
}

static void motion_its_mode_and_its_targets_carry_over(void **state) {
    (void)state;
    start("clips: {walk: {root_motion: true, warps: [{target: goal}]}}, root: @walk");
    const sinew_graph *next = graph_of(
        "clips: {" OTHER_CLIP "walk: {root_motion: true, warps: [{target: goal}]}}, root: @walk");
    aim_at("goal", 1, 0, 3, 90);
    step(0.5);
    const sinew_graph *first = sinew_character_graph(hero);
    reload(next);
    step(0.5);
    expect_place(take_motion(), 1, 0, 3, 90);
    set_motion_mode(SINEW_MOTION_OFF);
    reload(first);
    step(0);
    expect_near(model_position(ROOT).z, 2, 1e-4);
}

static void changing_the_clip_is_no_travel(void **state) {
    (void)state;
    start("clips: {c: {name: walk, root_motion: true}}, root: @c");
    expect_strides(0.5, 1);
    reload(graph_of("clips: {c: {name: sprint, root_motion: true}}, root: @c"));
    expect_strides(0.1, 0.3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(a_window_stays_open_and_no_notify_repeats),
        TIMELINE_TEST(a_window_ends_once_however_it_is_lost),
        TIMELINE_TEST(windows_and_plays_beyond_lower_limits_end),
        TIMELINE_TEST(a_play_keeps_its_handle_fade_links_and_place_in_its_section),
        TIMELINE_TEST(a_play_whose_section_is_gone_keeps_its_time_as_far_as_it_can),
        TIMELINE_TEST(a_play_that_has_not_had_a_step_starts_and_ends_once),
        TIMELINE_TEST(a_clip_from_code_plays_on_while_its_slot_is_there),
        TIMELINE_TEST(a_fade_out_outlives_the_montage_that_caused_it),
        TIMELINE_TEST(a_follower_keeps_its_leader),
        TIMELINE_TEST(a_sync_group_keeps_its_phase),
        TIMELINE_TEST(motion_its_mode_and_its_targets_carry_over),
        TIMELINE_TEST(changing_the_clip_is_no_travel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
