/* What a user is told about a graph that is wrong. */
#include "harness.h"

typedef struct bad_graph {
    const char *text, *place, *cause;
} bad_graph;

static int problem_count(void) {
    int count = 0;
    for (const char *c = stage.problems; *c; c++) count += *c == '\n';
    return count;
}

/* Each has one mistake, so it should get one error. */
static void expect_refused(const bad_graph *cases, uint32_t count, sinew_result code) {
    for (uint32_t i = 0; i < count; i++) {
        sinew_graph *graph;
        char place[100];
        snprintf(place, sizeof place, " %s: ", cases[i].place);
        sinew_result result = try_graph(cases[i].text, &graph);
        const char *first = strstr(stage.problems, "error: ");
        if (result != code || graph || !first || strstr(first + 1, "error: ") ||
            strncmp(last_error.message, "test.json", 9) != 0 ||
            !strstr(last_error.message, place) || !strstr(last_error.message, cases[i].cause))
            fail_msg("%s\ngave %s:\n%s", cases[i].text, sinew_result_name(result), stage.problems);
    }
}

#define MEANT(name) "Did you mean \"" name "\"?"
#define TWO "states: {idle: @x0, walk: @x1}, "

static void an_unknown_name_gets_its_place_and_the_nearest_one(void **state) {
    (void)state;
    static const bad_graph cases[] = {
        {"root: @fats", "root.clip", MEANT("fast")},
        {"clips: {stroll: ramp}, root: @strol", "root.clip", MEANT("stroll")},
        {"clips: {stroll: fats}, root: @stroll", "clips.stroll", MEANT("fast")},
        {"clips: {x1: {additive: fats}}, root: @x0", "clips.x1.additive", MEANT("fast")},
        {"root: {type: blnd}", "root.type", MEANT("blend")},
        {"root: {type: clip, clip: x0, lop: true}", "root.lop", MEANT("loop")},
        {"parms: {}, root: @x0", "parms", MEANT("params")},
        {"params: {v: trigegr}, root: @x0", "params.v", MEANT("trigger")},
        {"params: {speed: 0}, root: {type: clip, clip: x0, rate: sped}", "root.rate",
         MEANT("speed")},
        {"root: {type: modify_bone, bone: Spine}", "root.bone", MEANT("spine")},
        {"root: {type: inertial, exclude_bones: [hip, tial]}", "root.exclude_bones[1]",
         MEANT("tail")},
        {"masks: {m: {spin: 1}}, root: @x0", "masks.m.spin", MEANT("spine")},
        {"masks: {upper: {spine: 1}}, root: {type: layer, mask: uper}", "root.mask",
         MEANT("upper")},
        {"profiles: {quick: {bones: {}}}, "
         "root: {type: select, index: 0, inputs: [null], profile: quik}",
         "root.profile", MEANT("quick")},
        {"root: {type: layer, space: modle}", "root.space", MEANT("model")},
        {"poses: {legs: @x0}, root: {type: cached, pose: leg}", "root.pose", MEANT("legs")},
        {"root: {type: reference, on_update: tick}", "root.on_update",
         "no function named \"tick\""},
        {"root: " MACHINE(TWO "start: idel"), "root.start", MEANT("idle")},
        {"root: " MACHINE(TWO "transitions: [{from: idle, to: walk}, {from: wallk, to: idle}]"),
         "root.transitions[1].from", MEANT("walk")},
        {"root: " MACHINE(TWO "transitions: [{from: idle, to: walk, curve: ease}]"),
         "root.transitions[0].curve", "ease_in"}};
    expect_refused(cases, COUNT(cases), SINEW_ERROR_NOT_FOUND);
}

#define SPACE(keys) "root: {type: blend_space, x: 0, " keys "}"

static void a_wrong_type_shape_or_range_is_explained(void **state) {
    (void)state;
    static const bad_graph cases[] = {
        {"params: {}", "top level", "\"root\" is missing"},
        {"root: walk", "root", "expected a node"},
        {"root: {clip: x0}", "root", "\"type\" is missing"},
        {"root: {type: clip}", "root", "\"clip\" is missing"},
        {"root: {type: clip, clip: x0, loop: 1}", "root.loop",
         "expected true or false, but this is a number"},
        {PARAMS "root: {type: clip, clip: x0, start: v}", "root.start", "a constant number"},
        {"root: {type: clip, clip: x0, start: -2}", "root.start", "-2 is not from 0"},
        {"root: {type: clip, clip: x0, rate: [1]}", "root.rate", "a list"},
        {"root: {type: clip, clip: x0, final: true}", "root", "a state's own node"},
        {"root: {type: blend, inputs: [@x0]}", "root.inputs", "it has 1, but needs 2"},
        {"root: {type: mix, inputs: [@x0], weights: [1, 2]}", "root.weights", "2 for 1"},
        {"root: {type: modify_bone, bone: hip, scale: [1, 2]}", "root.scale", "[x, y, z]"},
        {"root: {type: select, index: 0, inputs: [null], curve: [[0, 0], [1, 0.5]]}", "root.curve",
         "to [1, 1]"},
        {"clips: {x0: {curves: {smile: [[1, 0], [0, 1]]}}}, root: @x0", "clips.x0.curves.smile[1]",
         "in order"},
        {"params: {'a b': 0}, root: @x0", "params.a b", "letters"},
        {"params: {aim: [1, 2]}, root: @x0", "params.aim", "3 numbers"},
        {"params: {go: {type: trigger, default: true}}, root: @x0", "params.go.default",
         "no default"},
        {"masks: {m: {hip: 2}}, root: @x0", "masks.m.hip", "from 0 to 1"},
        {"profiles: {p: {bones: {hip: 2}}}, root: @x0", "profiles.p.bones.hip", "from 0 to 1"},
        {"profiles: {p: {mode: weight, bones: {hip: 0}}}, root: @x0", "profiles.p.bones.hip",
         "above 0"},
        {SPACE("samples: []"), "root.samples", "at least 1"},
        {SPACE("samples: [{clip: x0, at: 1}, {clip: x1, at: 1}]"), "root.samples[1]",
         "same place as samples[0]"},
        {SPACE("samples: [{clip: x0, at: [1, 2]}]"), "root.samples[0].at", "one number"},
        {SPACE("wrap: 1, samples: [{clip: x0, at: 0}, {clip: x1, at: 2}]"), "root.wrap",
         "one period"},
        {"root: {type: conduit}", "root", "only be a state"},
        {"root: {type: state_machine, states: {a: @x0}}", "root", "\"name\" is missing"},
        {"root: " MACHINE("states: {}"), "root.states", "at least 1"},
        {"root: " MACHINE("states: {'*': @x0}"), "root.states", "cannot be named"},
        {"root: " MACHINE(TWO "max_active: 1"), "root.max_active", "from 2"},
        {"root: " MACHINE(TWO "max_transitions: 1.5"), "root.max_transitions", "whole"},
        {"root: " MACHINE(TWO "transitions: [7]"), "root.transitions[0]", "expected an object"},
        {"root: " MACHINE(TWO "transitions: [{from: idle}]"), "root.transitions[0]",
         "\"to\" is missing"},
        {"root: " MACHINE("states: {a: {type: reference, name: main}}"), "root.states.a",
         "taken by root"},
        {"max_activations: 1, root: " MACHINE(
             "states: {a: {type: state_machine, name: inner, states: {b: @x0}}}"),
         "max_activations", "2 machines"}};
    expect_refused(cases, COUNT(cases), SINEW_ERROR_BAD_DATA);
}

static void a_cycle_is_spelled_out(void **state) {
    (void)state;
    static const bad_graph cases[] = {
        {"poses: {p: {type: cached, pose: p}}, root: {type: cached, pose: p}", "poses.p",
         "\"p\" reads \"p\""},
        {"poses: {p: {type: layer, over: {type: cached, pose: q}}, q: " MACHINE(
             "states: {a: {type: cached, pose: p}}") "}, root: {type: cached, pose: p}",
         "poses.q", "\"q\" reads \"p\" reads \"q\""}};
    expect_refused(cases, COUNT(cases), SINEW_ERROR_BAD_DATA);
}

#define KINDS "clips: {more: {name: x1, additive: x0}, aim: {name: x1, additive: {space: model}}}, "

static void kinds_of_pose_and_of_parameter_do_not_mix(void **state) {
    (void)state;
    static const bad_graph cases[] = {
        {KINDS "root: @more", "root.clip", "is an additive pose, but a full pose is needed"},
        {KINDS "root: " MACHINE("states: {a: {type: blend, inputs: [@x0, @aim]}}"),
         "root.states.a.inputs[1].clip", "model_additive"},
        {KINDS "root: {type: additive, base: @more}", "root.base.clip", "a full pose is needed"},
        {"root: {type: additive, add: @x0}", "root.add.clip", "give it \"additive\""},
        {KINDS "root: {type: additive, add: {type: blend, inputs: [@more, @aim]}}",
         "root.add.inputs[1].clip", "model-space"},
        {KINDS "root: {type: aim_offset, yaw: 0, samples: [{clip: more, at: 0}]}",
         "root.samples[0].clip", "model-space"},
        {"root: {type: difference}", "root", "a full pose is needed"},
        {"root: {type: additive, add: {type: modify_bone, bone: hip, input: @x0}}", "root.add",
         "gives a full pose"},
        {"poses: {p: @x0}, "
         "root: {type: additive, base: {type: cached, pose: p}, add: {type: cached, pose: p}}",
         "root.add.pose", "elsewhere"},
        {PARAMS "root: {type: modify_bone, bone: hip, translation: v}", "root.translation",
         "a vector is needed"},
        {"params: {aim: vector}, root: {type: clip, clip: x0, rate: aim}", "root.rate",
         "a number is needed"},
        {"profiles: {p: {mode: weight, bones: {}}}, "
         "root: {type: select, index: 0, inputs: [null], inertial: true, profile: p}",
         "root.profile", "\"time\""}};
    expect_refused(cases, COUNT(cases), SINEW_ERROR_MISMATCH);
}

static void all_errors_come_at_once(void **state) {
    (void)state;
    sinew_graph *graph;
    expect_error(
        try_graph("masks: {m: {spin: 1}}, root: " MACHINE(
                      "states: {idle: @fats, walk: {type: blnd}}, "
                      "transitions: [{from: idle, to: wallk, when: 'sped > 1', duration: -1}]"),
                  &graph),
        SINEW_ERROR_NOT_FOUND, "spin");
    static const char *const parts[] = {"spin", "fats", "blnd", "wallk", "sped", "duration"};
    for (uint32_t i = 0; i < COUNT(parts); i++) expect_text(stage.problems, parts[i]);
    assert_int_equal(problem_count(), COUNT(parts));
}

static void what_is_unused_gets_a_warning(void **state) {
    (void)state;
    start("params: {used: 0, spare: 0}, poses: {p: @x0}, root: " MACHINE(
        "states: {a: @x1, b: @x1, lost: @x1, any: @x1}, transitions: ["
        "{from: a, to: b, when: used}, {from: lost, to: a}, {from: '*', to: any, when: used}]"));
    expect_text(stage.problems, "params.spare: nothing reads");
    expect_text(stage.problems, "poses.p: nothing reads");
    expect_text(stage.problems, "root.states.lost: this state is unreachable");
    assert_null(strstr(stage.problems, "error"));
    assert_int_equal(problem_count(), 3);
    expect_xs(0.1, 1);
    start("root: " MACHINE(TWO "start: walk"));
    assert_int_equal(problem_count(), 0);
}

static void a_later_version_is_refused(void **state) {
    (void)state;
    start("root: @x0");
    sinew_builder *builder = edit_of_hero();
    sinew_item_set_number(sinew_builder_top(builder), "sinew", SINEW_GRAPH_VERSION + 1);
    expect_error(sinew_character_edit(hero, builder, &last_error), SINEW_ERROR_UNSUPPORTED,
                 "update sinew");
}

static void swapped_letters_and_parts_of_names_are_recognised(void **state) {
    (void)state;
#define NAMED(clip)                                                                      \
    "clips: {two: x0, 'DEF-foot.L': x0, root: x0, Walk_Formal_Loop: x0, Walk_Loop: x0, " \
    "Rig_Sprint_A: x0, jump: x0, jumb_long: x0}, root: {type: clip, clip: '" clip "'}"
    static const bad_graph cases[] = {{NAMED("tow"), "root.clip", MEANT("two")},
                                      {NAMED("wto"), "root.clip", MEANT("two")},
                                      {NAMED("foot.L"), "root.clip", MEANT("DEF-foot.L")},
                                      {NAMED("walk"), "root.clip", MEANT("Walk_Loop")},
                                      {NAMED("sprint"), "root.clip", MEANT("Rig_Sprint_A")},
                                      {NAMED("jumb"), "root.clip", MEANT("jump")},
                                      {"root: " MACHINE(TWO "transitions: [{from: any, to: walk}]"),
                                       "root.transitions[0].from", "\"*\" for any state"}};
    expect_refused(cases, COUNT(cases), SINEW_ERROR_NOT_FOUND);
    sinew_graph *graph;
    expect_error(try_graph(NAMED("quiver"), &graph), SINEW_ERROR_NOT_FOUND, "quiver");
    assert_null(strstr(last_error.message, "Did you mean"));
    start("root: " MACHINE("states: {any: @x0, b: @x1}, transitions: [{from: any, to: b}]"));
    expect_xs(0.1, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(an_unknown_name_gets_its_place_and_the_nearest_one),
        GRAPH_TEST(a_wrong_type_shape_or_range_is_explained),
        GRAPH_TEST(a_cycle_is_spelled_out),
        GRAPH_TEST(kinds_of_pose_and_of_parameter_do_not_mix),
        GRAPH_TEST(all_errors_come_at_once),
        GRAPH_TEST(what_is_unused_gets_a_warning),
        GRAPH_TEST(a_later_version_is_refused),
        GRAPH_TEST(swapped_letters_and_parts_of_names_are_recognised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
