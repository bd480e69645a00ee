/* Sync groups: who leads, and how the others keep in step. */
#include "timeline.h"

#define MEMBER(name, clip, keys) \
    "{type: clip, name: " name ", clip: " clip ", loop: true, sync: feet, " keys "}"
#define BLEND(a, b) "{type: blend, alpha: v, inputs: [" a ", " b "]}"
#define FEET(left, right) "{name: left, time: " #left "}, {name: right, time: " #right "}"
#define MARKED(clip, markers) clip ": {markers: [" markers "]}"
#define WALK_RUN "clips: {" MARKED("ramp", FEET(0, 0.5)) ", " MARKED("ramp08", FEET(0.1, 0.4)) "}, "

/* Two members, a on "ramp" and b on `clip`, with v as b's weight. */
static void start_pair(const char *clips, const char *a, const char *clip, const char *b, float v) {
    start(PARAMS "%s root: " BLEND(MEMBER("a", "ramp", "%s"), MEMBER("b", "%s", "%s")), clips, a,
          clip, b);
    set("v", v);
}

#define expect_times(dt, a, b) (step(dt), expect_time("a", a), expect_time("b", b))

static void a_follower_takes_the_leaders_share_of_the_clip_and_its_laps(void **state) {
    (void)state;
    start_pair("", "start: 0.2", "ramp06", "rate: 7", 0.25f);
    expect_times(0, 0.2, 0.12);
    expect_times(0.1, 0.3, 0.18);
    expect_x(0.75 * 0.3 + 0.25 * 0.18);
    expect_times(3.2, 0.5, 0.3);
    assert_int_equal(player("b").laps, 3);
}

static void the_heaviest_leads_and_a_tie_goes_to_the_last_leader_then_the_first(void **state) {
    (void)state;
    start_pair("", "", "ramp2", "", 0.5f);
    expect_times(0.1, 0.1, 0.2);
    set("v", 0.6f);
    expect_times(0, 0.1, 0.2);
    expect_times(0.2, 0.2, 0.4);
    set("v", 0.5f);
    expect_times(0.2, 0.3, 0.6);
}

static void roles_come_before_weight(void **state) {
    (void)state;
    static const struct {
        const char *a, *b;
        float v;
        bool a_leads;
    } cases[] = {{"role: leader", "", 0.9f, true},
                 {"", "role: follower", 0.9f, true},
                 {"role: follower", "", 0.1f, false},
                 {"role: leader", "role: leader", 0.9f, false},
                 {"role: follower", "role: follower", 0.9f, true},
                 {"role: leader", "role: follower", 1, false}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        start_pair("", cases[i].a, "ramp2", cases[i].b, cases[i].v);
        step(0.1);
        expect_time("b", cases[i].a_leads ? 0.2 : 0.1);
    }
}

static void groups_are_apart(void **state) {
    (void)state;
    start("root: {type: mix, weights: [2, 1], inputs: [" MEMBER(
        "a", "ramp", "") ", {type: clip, name: b, clip: ramp2, sync: hands}]}");
    expect_times(0.1, 0.1, 0.1);
}

static void a_transition_role_plays_alone_until_it_has_had_full_weight(void **state) {
    (void)state;
    for (int leads = 0; leads < 2; leads++) {
        start(PARAMS "root: {type: layer, weight: v, base: " MEMBER(
                  "a", "ramp", "") ", over: " MEMBER("b", "ramp2", "role: %s") "}",
              leads ? "transition_leader" : "transition_follower");
        set("v", 0.5f);
        expect_times(0.2, 0.2, 0.2);
        set("v", 1);
        expect_times(0.2, leads ? 0.3 : 0.4, leads ? 0.6 : 0.8);
        set("v", 0.5f);
        expect_times(0.2, leads ? 0.4 : 0.6, leads ? 0.8 : 1.2);
    }
}

static void a_follower_is_as_far_between_the_same_markers(void **state) {
    (void)state;
    start_pair(WALK_RUN, "rate: 'on ? -1 : 1'", "ramp08", "", 0.25f);
    expect_times(0.2, 0.2, 0.22);
    expect_times(0.55, 0.75, 0.65);
    expect_times(0.2, 0.95, 0.05);
    set("on", true);
    expect_times(0.2, 0.75, 0.65);
    expect_times(0.55, 0.2, 0.22);
    expect_times(0.25, 0.95, 0.05);
}

static void only_markers_that_every_member_has_count(void **state) {
    (void)state;
    start_pair("clips: {" MARKED("ramp", FEET(0, 0.5) ", {name: clap, time: 0.1}") ", " MARKED(
                   "ramp08", FEET(0.1, 0.4)) "},",
               "", "ramp08", "", 0.25f);
    expect_times(0.2, 0.2, 0.22);
    start_pair("clips: {" MARKED("ramp", "{name: clap, time: 0.1}") ", " MARKED(
                   "ramp08", FEET(0.1, 0.4)) "},",
               "", "ramp08", "", 0.25f);
    expect_times(0.2, 0.2, 0.16);
}

#define TWO_STRIDES                                              \
    "clips: {" MARKED("ramp", FEET(0, 0.5)) ", " MARKED("ramp2", \
                                                        FEET(0, 0.4) ", " FEET(1, 1.8)) "},"

static void a_clip_of_two_strides_takes_two_laps_of_a_clip_of_one(void **state) {
    (void)state;
    start_pair(TWO_STRIDES, "rate: 'on ? -1 : 1'", "ramp2", "", 0.25f);
    expect_times(0.25, 0.25, 0.2);
    expect_times(0.5, 0.75, 0.7);
    expect_times(0.5, 0.25, 1.4);
    expect_times(0.5, 0.75, 1.9);
    expect_times(1000001, 0.75, 0.7);
    assert_int_equal(player("b").laps, 500001);
    set("on", true);
    expect_times(1000000.5, 0.25, 0.2);
    expect_times(1, 0.25, 1.4);
    assert_int_equal(player("b").laps, 0);
}

static void a_change_of_leader_moves_no_playhead(void **state) {
    (void)state;
    start_pair(TWO_STRIDES, "", "ramp2", "", 0.25f);
    expect_times(1.25, 0.25, 1.4);
    set("v", 0.75f);
    expect_times(0, 0.25, 1.4);
    expect_times(0.5, 0.75, 1.9);
    expect_times(2.3, 0.25, 0.2);
}

static void the_ends_of_a_clip_that_does_not_loop_stand_in_for_markers(void **state) {
    (void)state;
    start("clips: {" MARKED("ramp", FEET(0.2, 0.6)) ", " MARKED(
        "ramp08", FEET(0.1, 0.4)) "}, "
                                  "root: {type: mix, weights: [2, 1], inputs: [{type: clip, name: "
                                  "a, clip: ramp, sync: feet}, "
                                  "{type: clip, name: b, clip: ramp08, sync: feet}]}");
    expect_times(0.1, 0.1, 0.05);
    expect_times(0.3, 0.4, 0.25);
    expect_times(0.4, 0.8, 0.6);
    expect_times(0.5, 1, 0.8);
    assert_true(player("b").finished);
}

static void a_newcomer_joins_at_the_last_phase_even_as_leader(void **state) {
    (void)state;
    start_pair("", "", "ramp2", "start: 1.5", 0);
    step(0.3);
    set("v", 1);
    step(0.1);
    expect_time("b", 0.7);
    start_pair(WALK_RUN, "", "ramp08", "", 0);
    step(0.2);
    set("v", 0.9f);
    expect_times(0.03, 0.25, 0.25);
}

static void a_group_with_no_members_forgets_its_phase(void **state) {
    (void)state;
    start("root: " MACHINE("states: {walk: " MEMBER("a", "ramp", "") ", run: " MEMBER(
        "b", "ramp2", "") ", idle: @x0}"));
    step(0.3);
    play("run", 0);
    step(0.1);
    expect_time("b", 0.7);
    play("idle", 0);
    step(0.1);
    play("walk", 0);
    step(0.1);
    expect_time("a", 0.1);
}

static void only_the_leader_fires_unless_a_notify_says_otherwise(void **state) {
    (void)state;
    start_pair("clips: {ramp: {notifies: [{name: a, time: 0.1}, {name: w, time: 0, duration: 1}]}, "
               "ramp2: {notifies: [{name: b, time: 0.2}, {name: both, time: 0.1, followers: true}, "
               "{name: b, time: 0.5}]}},",
               "", "ramp2", "", 0.25f);
    expect_notifies(0.2, "both, a, begin w, tick w");
    set("v", 0.75f);
    expect_notifies(0.2, "b, end w interrupted");
}

static void a_followers_step_is_root_motion_and_its_joining_is_not(void **state) {
    (void)state;
    start_pair("clips: {walk: {root_motion: true}},", "rate: 2", "walk", "", 0);
    step(0.3);
    set("v", 0.25f);
    expect_strides(0.1, 0.25 * 0.4);
    expect_strides(2, 0.25 * 8);
}

#define SPACE(keys)                                        \
    "{type: blend_space, name: s, x: v, loop: true, " keys \
    " samples: [{clip: ramp, at: 0}, {clip: ramp08, at: 1}]}"

static void a_blend_space_aligns_its_clips_to_the_heaviest_by_markers(void **state) {
    (void)state;
    start(PARAMS WALK_RUN "root: " SPACE(""));
    set("v", 0.25f);
    expect_xs(0.2 * 0.95, 0.75 * 0.2 + 0.25 * 0.22);
    expect_xs(0.55 * 0.95, 0.75 * 0.75 + 0.25 * 0.65);
}

static void a_blend_space_leads_and_follows_as_one(void **state) {
    (void)state;
    start(PARAMS "root: {type: blend, alpha: w, inputs: [" SPACE("sync: feet,") ", " MEMBER(
        "b", "ramp2", "") "]}");
    set("v", 0.5f);
    set("w", 0.4f);
    expect_xs(0.45, 0.6 * 0.45 + 0.4 * 1);
    set("w", 0.6f);
    expect_xs(0.5, 0.4 * 0.675 + 0.6 * 1.5);
}

#define UNDER_SLOTS(member) \
    "root: {type: layer, base: " member ", over: " SLOT("{type: slot, name: face}") "}"

static void a_montage_leads_while_it_plays(void **state) {
    (void)state;
    start("montages: {m: {slot: body, clip: ramp2, sync: feet, blend_in: 1}}, " UNDER_SLOTS(
        MEMBER("a", "ramp", "role: leader")));
    step(0.7);
    sinew_montage m = perform("m", OPTIONS(.start = 0.2));
    step(0.2);
    expect_position(m, 0.4);
    expect_time("a", 0.2);
    stop(m, 0);
    step(0.1);
    expect_time("a", 0.3);
}

static void a_lighter_montage_plays_on_its_own(void **state) {
    (void)state;
    start(UNDER_SLOTS(MEMBER("a", "ramp", "")));
    sinew_montage light = perform("ramp06", OPTIONS(.slot = "face", .sync = "feet", .blend_in = 1));
    perform("ramp2", OPTIONS(.slot = "body", .sync = "feet", CUTS));
    step(0.2);
    expect_position(light, 0.2);
    expect_time("a", 0.1);
}

static void a_montage_leads_by_its_clips_markers(void **state) {
    (void)state;
    start(WALK_RUN "montages: {m: {slot: body, segments: [{clip: ramp, repeat: 3}], sync: "
                   "feet}}, " UNDER_SLOTS(MEMBER("b", "ramp08", "")));
    for (int lone = 0; lone < 2; lone++) {
        perform(lone ? "ramp" : "m",
                OPTIONS(.sync = "feet", .loop = lone, .slot = lone ? "body" : NULL, CUTS));
        step(0.2);
        expect_time("b", 0.22);
        step(0.75);
        expect_time("b", 0.05);
        step(0.8);
        expect_time("b", 0.65);
    }
}

static void a_follower_travels_through_a_montages_looping_section(void **state) {
    (void)state;
    start(
        "clips: {walk: {root_motion: true}}, masks: {upper: {spine: 1}}, montages: {m: {slot: "
        "body, clip: ramp, sync: feet, "
        "sections: [{name: a, time: 0, next: a}]}}, root: {type: layer, mask: upper, base: " MEMBER(
            "a", "walk", "") ", over: " SLOT("null") "}");
    perform("m", OPTIONS(.rate = 2));
    expect_strides(0.3, 1.2, 1.2, 1.2, 1.2, 1.2, 1.2);
    expect_strides(2, 8);
}

/* A foot falls 1 m in 0.2 s, to land at `lands`; it is back up 0.4 s later. */
static const sinew_clip *add_gait(const char *name, float lands) {
    const float times[] = {0, lands - 0.2f, lands, lands + 0.2f, lands + 0.4f, 1};
    sinew_track track = track_of("tail", SINEW_CHANNEL_TRANSLATION, 6, times,
                                 FLOATS(0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0));
    return add_clip(name, &track, 1);
}

static void contacts_are_where_a_foot_comes_down(void **state) {
    (void)state;
    const sinew_clip *gait = add_gait("gait", 0.3f);
    double times[2] = {0};
    uint32_t count;
    for (int loop = 0; loop < 2; loop++) {
        expect_ok(sinew_clip_find_contacts(loop ? compressed(gait, 1e-3f) : gait, stage.mesh,
                                           "tail", loop, times, 2, &count, &last_error));
        assert_int_equal(count, 1);
        expect_near(times[0], 0.28, 0.02);
    }
    expect_ok(
        sinew_clip_find_contacts(gait, stage.mesh, "tail", true, NULL, 0, &count, &last_error));
    assert_int_equal(count, 1);
    expect_ok(
        sinew_clip_find_contacts(gait, stage.mesh, "hand", true, times, 2, &count, &last_error));
    assert_int_equal(count, 0);
    expect_error(
        sinew_clip_find_contacts(gait, stage.mesh, "tial", true, times, 2, &count, &last_error),
        SINEW_ERROR_NOT_FOUND, "\"tail\"");
}

static void detected_contacts_keep_clips_in_step(void **state) {
    (void)state;
    add_gait("early", 0.3f);
    add_gait("late", 0.5f);
    start("clips: {early: {loop: true, contacts: {left: tail}}, late: {loop: true, contacts: "
          "{left: tail, right: hand}}}, "
          "root: {type: mix, weights: [2, 1], inputs: [" MEMBER("a", "early", "") ", " MEMBER(
              "b", "late", "") "]}");
    expect_text(stage.problems, "\"hand\" never lifts");
    expect_times(0.1, 0.1, 0.3);
    expect_times(0.8, 0.9, 0.1);
}

static void a_loop_follows_a_one_shot_through_its_markers_without_a_jump(void **state) {
    (void)state;
    start("clips: {" MARKED("ramp", FEET(0.2, 0.6)) ", walk: {root_motion: true, markers: [" FEET(
        0.1, 0.5) "]}}, "
                  "root: {type: layer, base: {type: clip, clip: ramp, sync: feet, role: leader}, "
                  "over: " MEMBER("b", "walk", "") "}");
    step(0);
    double time = player("b").time;
    for (int i = 0; i < 9; i++) {
        step(0.1);
        double moved = fmod(player("b").time - time + 1, 1);
        assert_true(moved > 0.05 && moved < 0.35);
        expect_place(take_motion(), 0, 0, 2 * moved, 0);
        time = player("b").time;
        if (i == 3) expect_near(time, 0.3, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(a_follower_takes_the_leaders_share_of_the_clip_and_its_laps),
        TIMELINE_TEST(the_heaviest_leads_and_a_tie_goes_to_the_last_leader_then_the_first),
        TIMELINE_TEST(roles_come_before_weight),
        TIMELINE_TEST(groups_are_apart),
        TIMELINE_TEST(a_transition_role_plays_alone_until_it_has_had_full_weight),
        TIMELINE_TEST(a_follower_is_as_far_between_the_same_markers),
        TIMELINE_TEST(only_markers_that_every_member_has_count),
        TIMELINE_TEST(a_clip_of_two_strides_takes_two_laps_of_a_clip_of_one),
        TIMELINE_TEST(a_change_of_leader_moves_no_playhead),
        TIMELINE_TEST(the_ends_of_a_clip_that_does_not_loop_stand_in_for_markers),
        TIMELINE_TEST(a_newcomer_joins_at_the_last_phase_even_as_leader),
        TIMELINE_TEST(a_group_with_no_members_forgets_its_phase),
        TIMELINE_TEST(only_the_leader_fires_unless_a_notify_says_otherwise),
        TIMELINE_TEST(a_followers_step_is_root_motion_and_its_joining_is_not),
        TIMELINE_TEST(a_blend_space_aligns_its_clips_to_the_heaviest_by_markers),
        TIMELINE_TEST(a_blend_space_leads_and_follows_as_one),
        TIMELINE_TEST(a_montage_leads_while_it_plays),
        TIMELINE_TEST(a_lighter_montage_plays_on_its_own),
        TIMELINE_TEST(a_montage_leads_by_its_clips_markers),
        TIMELINE_TEST(a_follower_travels_through_a_montages_looping_section),
        TIMELINE_TEST(contacts_are_where_a_foot_comes_down),
        TIMELINE_TEST(detected_contacts_keep_clips_in_step),
        TIMELINE_TEST(a_loop_follows_a_one_shot_through_its_markers_without_a_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
