/* Warnings for graphs that build, but cannot do what they seem to ask. */
#include "timeline.h"

/* With no place, there must be no warning. */
typedef struct advice {
    const char *text, *place, *cause;
} advice;

static void expect_advice(const advice *cases, uint32_t count) {
    for (const advice *c = cases; c < cases + count; c++) {
        graph_of("%s", c->text);
        const char *end = strchr(stage.problems, '\n');
        char place[100];
        snprintf(place, sizeof place, " %s: ", c->place ? c->place : "");
        bool right = c->place ? end && !end[1] && strstr(stage.problems, place) &&
                                    strstr(stage.problems, c->cause)
                              : !end;
        if (!right) fail_msg("%s\ngave:\n%s", c->text, stage.problems);
    }
}

#define WARPS "warps: [{target: foe, duration: 0.5}]"
#define LUNGE(keys) "montages: {m: {slot: body, " keys "}}, root: " SLOT("@x0")

static void a_warp_needs_the_travel_out_of_the_pose(void **state) {
    (void)state;
    const float times[] = {0, 1}, values[] = {0, 0, 0, 0, 0, 20};
    sinew_track track = track_of("root", SINEW_CHANNEL_TRANSLATION, 2, times, values);
    add_clip("far", &track, 1);
    static const advice cases[] = {
        {"clips: {far: {" WARPS "}}, root: @far", "clips.far.warps", "give it \"root_motion\""},
        {LUNGE("segments: [far, far], " WARPS), "montages.m.warps", "clip \"far\" travels"},
        {.text = "clips: {far: {root_motion: true, " WARPS "}}, root: @far"},
        {.text = "clips: {far: {root_motion: true}}, " LUNGE("clip: far, " WARPS)},
        {.text = LUNGE("segments: [x0, far], " WARPS)},
        {.text = "clips: {x0: {" WARPS "}, turn: {" WARPS "}}, root: @x0"}};
    expect_advice(cases, COUNT(cases));
}

static void root_motion_should_give_some(void **state) {
    (void)state;
    static const advice cases[] = {
        {"clips: {x0: {root_motion: true}}, root: @x0", "clips.x0.root_motion", "gives none"},
        {"clips: {walk: {root_motion: true}, fast: {root_motion: true}}, root: @x0",
         "clips.fast.root_motion", "bone \"root\""},
        {.text = "clips: {walk: {root_motion: true}, fast: {root_motion: {bone: hip}}}, root: @x0"},
        {.text = "clips: {turn: {root_motion: true}}, root: @x0"},
        {.text = "clips: {x0: {root_motion: {force_lock: true}}}, root: @x0"},
        {.text = "clips: {x0: {root_motion: true, " WARPS "}}, root: @x0"}};
    expect_advice(cases, COUNT(cases));
}

#define INERTIAL "inertial: true, duration: 0.2"
#define SWITCH(input) "{type: select, index: 0, inputs: [" input "], " INERTIAL "}"
#define LEAVING(state, keys) \
    MACHINE("states: {a: " state ", b: @x1}, transitions: [{from: a, to: b, " keys "}]")

static void an_inertial_fade_needs_an_inertial_node(void **state) {
    (void)state;
    static const advice cases[] = {
        {"root: " SWITCH("@x0"), "root.inertial", "will be a cut"},
        {"root: " LEAVING("@x0", INERTIAL), "root.transitions[0].inertial", "will be a cut"},
        {LUNGE("clip: x1, blend_out: {" INERTIAL "}"), "montages.m.blend_out.inertial", "a cut"},
        {"graphs: {g: {root: " SWITCH("{type: input}") "}}, root: {type: link, graph: g}",
         "graphs.g.root.inertial", "a cut"},
        {.text = "root: " LEAVING("@x0", "inertial: true")},
        {.text = "root: {type: inertial, input: " SWITCH("@x0") "}"},
        {.text = "poses: {p: " SWITCH(
             "@x0") "}, root: {type: inertial, input: {type: cached, pose: p}}"},
        {.text = "root: " SWITCH("{type: input}")},
        {.text = "layers: {arms: " SWITCH("@x0") "}"}};
    expect_advice(cases, COUNT(cases));
}

static void an_exit_time_past_the_end_needs_a_loop(void **state) {
    (void)state;
    static const advice cases[] = {
        {"root: " LEAVING("@ramp", "exit_time: 1.5"), "root.transitions[0].exit_time", "never"},
        {"clips: {ramp: {loop: true}}, root: " LEAVING("{type: clip, clip: ramp, loop: false}",
                                                       "exit_time: 2"),
         "root.transitions[0].exit_time", "\"ramp\" does not loop"},
        {.text = "root: " LEAVING("@ramp", "exit_time: 1")},
        {.text = "root: " LEAVING(LOOP, "exit_time: 1.5")},
        {.text = "clips: {ramp: {loop: true}}, root: " LEAVING("@ramp", "exit_time: 1.5")},
        {.text = "root: " LEAVING("{type: clip, clip: ramp, sync: feet}", "exit_time: 1.5")},
        {.text =
             "root: " LEAVING("{type: blend, alpha: 1, inputs: [@x0, " LOOP "]}", "exit_time: 2")}};
    expect_advice(cases, COUNT(cases));
}

#define MARKED                                                                   \
    "clips: {x1: {markers: [{name: left, time: 0}, {name: right, time: 0.5}]}, " \
    "x2: {markers: [{name: right, time: 0}, {name: left, time: 0.5}]}, "         \
    "x3: {markers: [{name: left, time: 0}, {name: rite, time: 0.5}]}, "          \
    "x10: {markers: [{name: left, time: 0}]}}, "
#define SPACE(a, b, keys)                                                                      \
    MARKED "root: {type: blend_space, x: 0, " keys "samples: [{clip: " a ", at: 0}, {clip: " b \
           ", at: 1}]}"
#define PAIR(a, b, group)                                       \
    MARKED "root: {type: blend, inputs: [{type: clip, clip: " a \
           ", sync: feet}, {type: clip_at, clip: " b ", sync: " group "}]}"
#define UNDER(clip)                                             \
    MARKED "montages: {m: {slot: body, sync: feet, clip: " clip \
           "}}, root: " SLOT("{type: clip, clip: x1, sync: feet}")

static void clips_that_keep_in_step_need_the_same_markers(void **state) {
    (void)state;
    static const advice cases[] = {
        {SPACE("x1", "x0", ""), "root.samples[1].clip",
         "\"x0\" has no markers, so those of \"x1\""},
        {SPACE("x1", "x3", ""), "root.samples[1].clip", "differently"},
        {SPACE("x0", "x1", "sync: feet, "), "root.samples[0].clip", "no markers"},
        {PAIR("x0", "x1", "feet"), "root.inputs[0].clip", "no markers"},
        {PAIR("x1", "x3", "feet"), "root.inputs[1].clip", "differently"},
        {UNDER("x0"), "montages.m", "\"m\" has no markers"},
        {UNDER("x3"), "montages.m", "differently"},
        {.text = SPACE("x0", "x1", "")},
        {.text = SPACE("x0", "x20", "")},
        {.text = SPACE("x1", "x2", "")},
        {.text = PAIR("x1", "x10", "feet")},
        {.text = PAIR("x1", "x3", "hands")},
        {.text = UNDER("x2")}};
    expect_advice(cases, COUNT(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TIMELINE_TEST(a_warp_needs_the_travel_out_of_the_pose),
        TIMELINE_TEST(root_motion_should_give_some),
        TIMELINE_TEST(an_inertial_fade_needs_an_inertial_node),
        TIMELINE_TEST(an_exit_time_past_the_end_needs_a_loop),
        TIMELINE_TEST(clips_that_keep_in_step_need_the_same_markers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
