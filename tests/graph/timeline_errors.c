/* Bad notifies, montages and motion in a graph, and calls about them that are refused. */
#include "timeline.h"

#define CLIP(keys) "clips: {ramp: {" keys "}}, root: @ramp"
#define MONTAGE(keys) "montages: {m: {" keys "}}, root: " SLOT("{type: slot, name: face}")
#define RAMP(keys) MONTAGE("slot: body, clip: ramp, " keys)
#define SEGMENTS(list) MONTAGE("slot: body, segments: [" list "]")
#define MEANT(name) "Did you mean \"" name "\"?"

static void each_mistake_gets_one_error_with_its_place_and_cause(void **state) {
    (void)state;
    static const struct {
        const char *text, *place, *cause;
    } cases[] = {
        {CLIP("notifies: [{time: 0}]"), "clips.ramp.notifies[0]", "\"name\" is missing"},
        {CLIP("notifies: [{name: n}]"), "notifies[0]", "\"time\" is missing"},
        {CLIP("notifies: [{name: n, time: 1.5}]"), "notifies[0]",
         "is at 1.5 s, past the end at 1 s"},
        {CLIP("notifies: [{name: n, time: -1}]"), "notifies[0].time", "-1"},
        {CLIP("notifies: [{name: n, time: 0.5, duration: 0.6}]"), "notifies[0]", "ends at 1.1 s"},
        {CLIP("notifies: [{name: n, time: 0, duration: 0}]"), "notifies[0].duration", "0.0001"},
        {CLIP("notifies: [{name: n, time: 0, chance: 2}]"), "notifies[0].chance", "2"},
        {CLIP("notifies: [{name: n, time: 0, min_wieght: 1}]"), "min_wieght", MEANT("min_weight")},
        {CLIP("notifies: [{name: n, time: 0, when: armed}]"), "notifies[0].when", "armed"},
        {CLIP("notifies: [{name: n, time: 0, when: state_time}]"), "notifies[0].when", "state"},
        {CLIP("notifies: [{name: n, time: 0, branch: {stop: true}}]"), "notifies[0]",
         "only a montage's"},
        {CLIP("notifies: 3"), "notifies", "list"},
        {CLIP("markers: [{name: left, time: 2}]"), "markers[0]", "past the end"},
        {CLIP("contacts: {left: tial}"), "contacts.left", MEANT("tail")},
        {CLIP("root_motion: {lock: first}"), "root_motion.lock", "first_frame"},
        {CLIP("root_motion: {bone: hips}"), "root_motion.bone", MEANT("hip")},
        {CLIP("warps: [{time: 0}]"), "warps[0]", "\"target\" is missing"},
        {CLIP("warps: [{target: t, time: 0.5, duration: 1}]"), "warps[0]", "past the end"},
        {"motion_mode: all, root: @x0", "motion_mode", "everything"},
        {"motion_bone: hips, root: @x0", "motion_bone", MEANT("hip")},
        {"max_montages: 0, root: @x0", "max_montages", "0"},
        {"root: {type: clip, clip: x0, sync: g, role: leeder}", "root.role", MEANT("leader")},
        {"root: {type: slot}", "root", "\"name\" is missing"},
        {"slot_groups: {a: [body], b: [body]}, root: " SLOT("null"), "slot_groups.b[0]",
         "in a group already"},
        {"slot_groups: {a: [3]}, root: " SLOT("null"), "slot_groups.a[0]", "text"},
        {"montages: {m: 3}, root: @x0", "montages.m", "object"},
        {"montages: {m: {slot: body, clip: x0}}, root: @x0", "montages.m.slot", "no slot"},
        {MONTAGE("clip: ramp"), "montages.m", "\"slot\" is missing"},
        {MONTAGE("slot: bdoy, clip: ramp"), "m.slot", MEANT("body")},
        {MONTAGE("slot: body"), "montages.m", "either \"clip\" or \"segments\""},
        {MONTAGE("slot: body, clip: fats"), "m.clip", MEANT("fast")},
        {RAMP("segments: [x0]"), "montages.m", "either \"clip\" or \"segments\""},
        {RAMP("tracks: [{slot: face, clip: x0}]"), "tracks[0]", "slot_groups"},
        {RAMP("tracks: [{slot: body, clip: x0}]"), "tracks[0]", "must differ"},
        {RAMP("blend_in: -1"), "blend_in", "-1"},
        {RAMP("blend_out: {profile: quick}"), "blend_out.profile", "quick"},
        {SEGMENTS("{clip: ramp, end: 2}"), "segments[0]", "the clip at 1 s"},
        {SEGMENTS("{clip: ramp, start: 0.8, end: 0.2}"), "segments[0]", "after its end"},
        {SEGMENTS("{clip: ramp, rate: 0}"), "segments[0]", "never end"},
        {SEGMENTS("{clip: ramp, repeat: 0}"), "segments[0].repeat", "0"},
        {SEGMENTS("ramp, {clip: ramp, at: 0.5}"), "segments[1]", "runs to 1 s"},
        {RAMP("sections: [{name: a, time: 0.5}, {name: b, time: 0.5}]"), "sections[0]", "empty"},
        {RAMP("sections: [{name: a, time: 1}]"), "sections[0]", "empty"},
        {RAMP("sections: [{name: a, time: 0}, {name: a, time: 0.5}]"), "sections[1]", "taken"},
        {RAMP("sections: [{name: intro, time: 0, next: intor}]"), "sections[0].next",
         MEANT("intro")},
        {RAMP("notifies: [{name: n, time: 2}]"), "notifies[0]", "past the end"},
        {RAMP("notifies: [{name: n, time: 0, duration: 1, branch: {stop: true}}]"), "notifies[0]",
         "no duration"},
        {RAMP("notifies: [{name: n, time: 0, branch: {jump: outro}}]"), "branch.jump", "outro"}};
    int wrong = 0;
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        sinew_graph *graph;
        char place[100];
        snprintf(place, sizeof place, "%s: ", cases[i].place);
        sinew_result result = try_graph(cases[i].text, &graph);
        const char *first = strstr(stage.problems, "error: "),
                   *at = strstr(last_error.message, place);
        if (result && !graph && first && !strstr(first + 1, "error: ") && at &&
            strstr(at, cases[i].cause))
            continue;
        print_error("%s\ngave %s:\n%s", cases[i].text, sinew_result_name(result), stage.problems);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

static void a_montage_that_can_never_show_gets_a_warning(void **state) {
    (void)state;
    graph_of(RAMP("blend_out: 1"));
    expect_text(stage.problems, "never gains weight");
    graph_of(RAMP("blend_out: 0.5"));
    assert_string_equal(stage.problems, "");
}

#define expect_invalid(call, text) expect_error(call, SINEW_ERROR_INVALID_ARGUMENT, text)
#define expect_missing(call, text) expect_error(call, SINEW_ERROR_NOT_FOUND, text)
#define PLAY(name, ...) sinew_montage_play(hero, name, OPTIONS(__VA_ARGS__), NULL, &last_error)
#define ATTACK                                                                                \
    "montages: {attack: {slot: body, clip: ramp, sections: [{name: intro, time: 0}], warps: " \
    "[{target: goal}]}}, root: " SLOT("@x0")

static void a_refused_call_changes_nothing(void **state) {
    (void)state;
    start(ATTACK);
    sinew_montage m = perform("attack", NULL);
    step(0.3);
    char before[4096];
    snprintf(before, sizeof before, "%s", dump());
    const sinew_clip *foreign = clip_with(
        simple_mesh(), track_of("hip", SINEW_CHANNEL_TRANSLATION, 1, FLOATS(0), FLOATS(0, 0, 0)));

    expect_missing(PLAY("atack", 0), MEANT("attack"));
    expect_missing(PLAY("fats", 0), MEANT("fast"));
    expect_missing(PLAY("attack", .section = "intor"), MEANT("intro"));
    expect_missing(PLAY("x1", .slot = "bdoy"), MEANT("body"));
    expect_missing(PLAY("x1", .sync = "feet"), "sync group");
    expect_invalid(PLAY(NULL, 0), "a name or a clip");
    expect_invalid(PLAY("x1", .clip = foreign), "a name or a clip");
    expect_error(PLAY(NULL, .clip = foreign), SINEW_ERROR_MISMATCH, "skeleton");
    expect_invalid(PLAY("attack", .loop = true), "for clips");
    expect_invalid(PLAY("attack", .rate = NAN), "rate");
    expect_invalid(PLAY("attack", .start = -1), "start");
    expect_invalid(PLAY("attack", .blend_in = INFINITY), "blend_in");
    expect_invalid(PLAY("attack", .blend_out = -1), "blend_out");
    expect_invalid(PLAY("attack", .easing = 99), "easing");
    assert_int_not_equal(PLAY("attack", .reserved = {1}), SINEW_OK);

    expect_invalid(sinew_montage_stop(m, -2, &last_error), "fade");
    expect_invalid(sinew_montage_seek(m, NAN, &last_error), "time");
    expect_invalid(sinew_montage_set_rate(m, INFINITY, &last_error), "rate");
    expect_missing(sinew_montage_jump(m, "intor", &last_error), MEANT("intro"));
    expect_missing(sinew_montage_link(m, "intro", "outro", &last_error), "outro");
    assert_int_not_equal(sinew_montage_jump(m, NULL, &last_error), SINEW_OK);
    expect_missing(sinew_montage_follow(m, (sinew_montage){hero, m.id + 100}, &last_error),
                   "the leader");
    expect_missing(sinew_character_slot_weight(hero, "bdoy", &(float){0}, &last_error),
                   MEANT("body"));

    sinew_transform motion;
    expect_invalid(sinew_character_set_motion_mode(hero, 4, &last_error), "mode");
    expect_invalid(sinew_character_take_motion(hero, NULL, &last_error), "out");
    expect_missing(
        sinew_character_set_warp_target(hero, "gaol", (sinew_vec3){0, 0, 1}, 0, &last_error),
        MEANT("goal"));
    expect_invalid(
        sinew_character_set_warp_target(hero, "goal", (sinew_vec3){0, 0, 1}, NAN, &last_error),
        "finite");
    expect_missing(
        sinew_graph_get_motion(sinew_character_graph(hero), "atack", 0, 1, &motion, &last_error),
        MEANT("attack"));
    expect_invalid(
        sinew_graph_get_motion(sinew_character_graph(hero), "attack", 0, NAN, &motion, &last_error),
        "times");

    assert_string_equal(dump(), before);
    expect_news(EVERYTHING, 0.1, "");
    expect_position(m, 0.4);
    expect_place(take_motion(), 0, 0, 0, 0);
}

static void a_play_that_has_ended_takes_no_commands(void **state) {
    (void)state;
    start(ATTACK);
    sinew_montage m = perform("attack", NULL);
    step(2);
    sinew_montage live = perform("attack", NULL);
    expect_missing(sinew_montage_stop(m, 0, &last_error), "has ended");
    expect_missing(sinew_montage_jump(m, "intro", &last_error), "has ended");
    expect_missing(sinew_montage_seek(m, 0, &last_error), "has ended");
    expect_missing(sinew_montage_link(m, "intro", NULL, &last_error), "has ended");
    expect_missing(sinew_montage_set_rate(m, 1, &last_error), "has ended");
    expect_missing(sinew_montage_pause(m, true, &last_error), "has ended");
    expect_missing(sinew_montage_follow(m, live, &last_error), "has ended");
    expect_ok(sinew_character_reset(hero, &last_error));
    perform("attack", NULL);
    assert_true(has_ended(m) && has_ended(live));
    sinew_character_destroy(hero);
    assert_int_not_equal(sinew_montage_stop(live, 0, &last_error), SINEW_OK);
    assert_int_not_equal(sinew_montage_stop((sinew_montage){0}, 0, &last_error), SINEW_OK);
}

static void a_graph_with_no_slot_plays_no_montage(void **state) {
    (void)state;
    start("root: @x0");
    expect_missing(PLAY("x1", 0), "no \"slot\" node");
    assert_int_equal(sinew_montage_find(hero, NULL).id, 0);
}

static void asking_for_motion_never_silently_loses_a_clips_entry(void **state) {
    (void)state;
    start("clips: {walk: {notifies: [{name: n, time: 0}]}}, root: " SLOT("@x0"));
    if (PLAY("walk", .root_motion = true) == SINEW_OK) {
        expect_notifies(0.1, "n");
    } else {
        expect_text(last_error.message, "root_motion");
    }
}

static void a_misspelt_window_in_an_expression_is_reported(void **state) {
    (void)state;
    sinew_graph *graph;
    try_graph("clips: {ramp: {notifies: [{name: combo, time: 0, duration: 1}]}}, root: {type: "
              "clip, clip: ramp, rate: 'in_window(`cobmo`)'}",
              &graph);
    expect_text(stage.problems, "cobmo");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(each_mistake_gets_one_error_with_its_place_and_cause),
        TIMELINE_TEST(a_montage_that_can_never_show_gets_a_warning),
        TIMELINE_TEST(a_refused_call_changes_nothing),
        TIMELINE_TEST(a_play_that_has_ended_takes_no_commands),
        TIMELINE_TEST(a_graph_with_no_slot_plays_no_montage),
        TIMELINE_TEST(asking_for_motion_never_silently_loses_a_clips_entry),
        TIMELINE_TEST(a_misspelt_window_in_an_expression_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
