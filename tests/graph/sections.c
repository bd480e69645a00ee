/* A montage's timeline: segments, tracks, sections and their links. */
#include "timeline.h"

#define ABC "sections: [{name: a, time: 0}, {name: b, time: 1}, {name: c, time: 1.5}]"
#define EDGES                                                                                   \
    "notifies: [{name: a0, time: 0}, {name: b0, time: 1}, {name: c0, time: 1.5}, {name: last, " \
    "time: 2}]"
#define LONG "clip: ramp2, " NO_FADES ", "

static void start_montage(const char *keys) {
    start("clips: {marked: {name: fast, notifies: [{name: first, time: 0}, {name: half, time: "
          "0.5}, {name: last, time: 1}]}}, "
          "montages: {m: {slot: body, %s}}, root: " SLOT("@x20"),
          keys);
}

static void link_to(sinew_montage montage, const char *section, const char *next) {
    expect_ok(sinew_montage_link(montage, section, next, &last_error));
}

static void segments_play_their_ranges_at_their_rates(void **state) {
    (void)state;
    start_montage(
        NO_FADES
        ", segments: [{clip: fast, start: 0.2, end: 0.6, repeat: 2}, {clip: fast, rate: -2}, x3]");
    expect_near(info_of(perform("m", NULL)).duration, 0.8 + 0.5 + 1, 1e-6);
    expect_xs(0.2, 4, 2, 4, 10, 6, 2, 3);
}

static void the_source_shows_through_a_gap(void **state) {
    (void)state;
    start_montage(NO_FADES ", segments: [{clip: x1, at: 0.5}, {clip: x2, at: 2}]");
    perform("m", NULL);
    expect_xs(0.4, 20, 1, 1, 20, 2);
}

static void each_track_plays_in_its_own_slot(void **state) {
    (void)state;
    start("masks: {upper: {spine: 1}}, slot_groups: {all: [body, arms]}, montages: {m: {" NO_FADES
          ", "
          "tracks: [{slot: body, clip: ramp2}, {slot: arms, segments: [fast]}]}}, "
          "root: {type: layer, mask: upper, base: " SLOT(
              "@x0") ", over: {type: slot, name: arms, input: @x3}}");
    perform("m", NULL);
    expect_xs(0.6, 0.6);
    expect_near(local(HEAD).translation.x, 6, 1e-4);
    expect_xs(0.6, 1.2);
    expect_near(local(HEAD).translation.x, 3, 1e-4);
}

static void each_repeat_fires_its_range_and_only_the_clips_own_end(void **state) {
    (void)state;
    start_montage("segments: [{clip: marked, repeat: 2}, {clip: marked, end: 0.5}, {clip: marked, "
                  "start: 0.5, rate: -1}, {clip: marked, end: 0.5, rate: -1}]");
    perform("m", NULL);
    expect_notifies(0.5, "first", "half, last", "first", "half, last", "first", "last",
                    "half, first", "");
    perform("m", NULL);
    expect_notifies(9, "first, half, last, first, half, last, first, last, half, first");
    perform("m", OPTIONS(.rate = -1));
    expect_notifies(9, "first, half, last, half, first, last, half, first, last, half, first");
}

static void an_override_keeps_its_speed_alone_and_is_stretched_among_others(void **state) {
    (void)state;
    sinew_override slower = {.clip = "ramp", .with = "ramp2"};
    start_montage(NO_FADES ", clip: ramp");
    expect_ok(sinew_character_override(hero, &slower, 1, &last_error));
    perform("m", NULL);
    expect_xs(0.75, 0.75, 1.5, 20);
    start_montage(NO_FADES ", segments: [ramp, x3]");
    expect_ok(sinew_character_override(hero, &slower, 1, &last_error));
    perform("m", NULL);
    expect_xs(0.75, 1.5, 3, 20);
}

static void sections_follow_each_other(void **state) {
    (void)state;
    start_montage(LONG ABC);
    sinew_montage m = perform("m", NULL);
    expect_news(MONTAGES, 0.5, "start m, in m", "section m.b");
    assert_string_equal(info_of(m).section, "b");
    expect_news(MONTAGES, 5, "section m.c, out m completed, done m completed");
}

static void time_left_over_carries_round_a_loop(void **state) {
    (void)state;
    start_montage("clip: ramp2, blend_in: 0, blend_out: 0.9, sections: [{name: b, time: 1, next: "
                  "b}, {name: c, time: 1.5}]");
    sinew_montage m = perform("m", OPTIONS(.section = "b", .start = 0.4));
    expect_news(MONTAGES, 0.7, "start m, in m, section m.b, section m.b");
    expect_position(m, 1.1);
    expect_x(1.1);
    link_to(m, "b", "c");
    expect_news(MONTAGES, 0.45, "out m completed, section m.c");
    expect_near(info_of(m).weight, 0.5, 1e-4);
}

static void links_belong_to_one_play(void **state) {
    (void)state;
    start_montage(LONG ABC);
    sinew_montage m = perform("m", NULL);
    link_to(m, "a", "c");
    link_to(m, "c", "b");
    link_to(m, "b", NULL);
    expect_xs(0.4, 0.4, 0.8, 1.7, 1.1, 20);
    perform("m", NULL);
    expect_xs(1.2, 1.2);
}

static void the_blend_out_counts_along_the_links(void **state) {
    (void)state;
    start_montage("clip: ramp2, blend_out: 0.8, sections: [{name: a, time: 0, next: c}, {name: b, "
                  "time: 1, next: null}, {name: c, time: 1.5}]");
    sinew_montage m = perform("m", NULL);
    step(0.9);
    expect_near(info_of(m).weight, 0.75, 1e-4);
    m = perform("m", OPTIONS(.section = "b", .blend_in = SINEW_INSTANT));
    step(0.25);
    expect_near(info_of(m).weight, 0.5, 1e-4);
}

static void a_held_montage_goes_on_when_it_is_given_a_link(void **state) {
    (void)state;
    start_montage(LONG ABC ", hold: true, " EDGES);
    sinew_montage m = perform("m", OPTIONS(.section = "c"));
    expect_notifies(1, "c0, last", "");
    link_to(m, "c", "b");
    expect_notifies(0.25, "b0");
    expect_x(1.25);
}

static void jumps_and_seeks_pass_nothing(void **state) {
    (void)state;
    start_montage(LONG ABC ", " EDGES);
    sinew_montage m = perform("m", NULL);
    step(0.1);
    expect_ok(sinew_montage_jump(m, "c", &last_error));
    expect_news(EVERYTHING, 0.1, "c0, section m.c");
    expect_x(1.6);
    expect_ok(sinew_montage_seek(m, 0.5, &last_error));
    expect_news(EVERYTHING, 0.1, "section m.a");
    expect_x(0.6);
}

static void a_notify_on_a_boundary_belongs_to_the_section_that_starts_there(void **state) {
    (void)state;
    start_montage(LONG ABC ", " EDGES);
    sinew_montage m = perform("m", NULL);
    link_to(m, "a", "c");
    link_to(m, "c", "c");
    expect_notifies(0.5, "a0", "", "c0, last", "c0, last");
}

static void in_reverse_it_enters_the_section_that_links_here(void **state) {
    (void)state;
    start_montage(LONG ABC ", " EDGES);
    sinew_montage m = perform("m", OPTIONS(.rate = -1));
    link_to(m, "a", "c");
    expect_notifies(0.75, "last, c0");
    expect_x(0.75);
    expect_news(EVERYTHING, 1, "a0, out m completed, done m completed");

    m = perform("m", OPTIONS(.rate = -1));
    link_to(m, "a", "b");
    link_to(m, "b", "b");
    expect_ok(sinew_montage_jump(m, "b", &last_error));
    expect_notifies(0.7, "b0");
    expect_x(1.3);
}

static void reverse_play_from_a_boundary_fires_the_notify_there(void **state) {
    (void)state;
    start_montage(LONG ABC ", " EDGES);
    perform("m", OPTIONS(.rate = -1, .start = 1));
    expect_notifies(0.25, "b0");
    expect_x(0.75);
}

static void a_window_stays_open_round_a_looping_section(void **state) {
    (void)state;
    start_montage(LONG ABC ", notifies: [{name: w, time: 1, duration: 0.5}]");
    sinew_montage m = perform("m", OPTIONS(.section = "b"));
    link_to(m, "b", "b");
    expect_notifies(0.25, "begin w, tick w", "tick w", "tick w");
    expect_ok(sinew_montage_jump(m, "a", &last_error));
    expect_notifies(0.25, "end w passed");
}

static void too_many_section_changes_cut_the_step_short(void **state) {
    (void)state;
    start_montage(LONG "sections: [{name: a, time: 0, next: a}, {name: b, time: 0.01}]");
    sinew_montage m = perform("m", NULL);
    step(10.245);
    expect_position(m, 0.005);
    assert_int_equal(sinew_character_get_warnings(hero).cut_steps, 0);
    step(1e6);
    assert_int_equal(sinew_character_get_warnings(hero).cut_steps, 1);
    assert_in_range(count_events(SINEW_EVENT_MONTAGE_SECTION), 1, 32);
    assert_string_equal(info_of(m).section, "a");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(segments_play_their_ranges_at_their_rates),
        TIMELINE_TEST(the_source_shows_through_a_gap),
        TIMELINE_TEST(each_track_plays_in_its_own_slot),
        TIMELINE_TEST(each_repeat_fires_its_range_and_only_the_clips_own_end),
        TIMELINE_TEST(an_override_keeps_its_speed_alone_and_is_stretched_among_others),
        TIMELINE_TEST(sections_follow_each_other),
        TIMELINE_TEST(time_left_over_carries_round_a_loop),
        TIMELINE_TEST(links_belong_to_one_play),
        TIMELINE_TEST(the_blend_out_counts_along_the_links),
        TIMELINE_TEST(a_held_montage_goes_on_when_it_is_given_a_link),
        TIMELINE_TEST(jumps_and_seeks_pass_nothing),
        TIMELINE_TEST(a_notify_on_a_boundary_belongs_to_the_section_that_starts_there),
        TIMELINE_TEST(in_reverse_it_enters_the_section_that_links_here),
        TIMELINE_TEST(reverse_play_from_a_boundary_fires_the_notify_there),
        TIMELINE_TEST(a_window_stays_open_round_a_looping_section),
        TIMELINE_TEST(too_many_section_changes_cut_the_step_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
