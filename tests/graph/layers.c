/* Layers, masks, additives and aim offsets. */
#include "harness.h"

static void expect_bone_xs(double hip, double spine, double head, double hand, double tail) {
    const double want[] = {0, hip, spine, head, hand, tail};
    for (int i = HIP; i < BONE_COUNT; i++) expect_near(local(i).translation.x, want[i], 1e-4);
}

static void a_mask_ramps_in_and_deeper_bones_overrule(void **state) {
    (void)state;
    start("masks: {m: {hip: {depth: 3}}}, root: {type: layer, base: @x0, over: @x3, mask: m}");
    expect_bone_xs(1, 2, 3, 3, 2);
    start("masks: {m: {head: {depth: -1}, tail: 0.5, hip: 1}}, "
          "root: {type: layer, base: @x0, over: @x2, mask: m}");
    expect_bone_xs(2, 2, 0, 0, 1);
}

static void a_layer_blends_by_its_weight_times_its_mask(void **state) {
    (void)state;
    start("masks: {m: {spine: 0.5}}, root: {type: layer, weight: 0.5, mask: m, "
          "base: {type: clip, clip: x0, name: base}, over: {type: clip, clip: x2, name: over}}");
    step(0.1);
    expect_bone_xs(0, 0.5, 0.5, 0.5, 0);
    expect_near(player("base").weight, 1, 0);
    expect_near(player("over").weight, 0.5, 0);
}

static void layers_apply_in_order_and_count_as_one_input_of_a_blend(void **state) {
    (void)state;
    start("root: {type: blend, alpha: 0.5, inputs: [@x1, "
          "{type: layer, weight: 0.25, over: @x20, base: {type: layer, weight: 0.5, base: @x0, "
          "over: {type: clip, clip: x10, name: inner}}}]}");
    expect_xs(0.1, (1 + 0.75 * 5 + 5) / 2);
    expect_near(player("inner").weight, 0.25, 1e-6);
}

static void a_model_space_layer_keeps_its_facing(void **state) {
    (void)state;
    add_turn("turned", "hip", yaw(30));
    for (int model = 0; model < 2; model++) {
        start("masks: {m: {spine: 1}}, "
              "root: {type: layer, base: @turned, over: @x2, mask: m, space: %s}",
              model ? "model" : "local");
        expect_rotation(model_rotation(HIP), yaw(30));
        expect_rotation(model_rotation(SPINE), yaw(model ? 0 : 30));
        expect_rotation(local(SPINE).rotation, yaw(model ? -30 : 0));
        expect_rotation(local(HEAD).rotation, yaw(0));
        expect_vec3(local(SPINE).translation, 2, 1, 0, 1e-5);
    }
}

static void a_layer_treats_curves_as_it_is_told(void **state) {
    (void)state;
    static const struct {
        const char *mode;
        double smile, frown;
    } cases[] = {{"blend", 0.7, 0.1}, {"override", 0.4, 0.4}, {"max", 0.8, 0.4}, {"base", 0.8, 0}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        start(
            "clips: {x0: {curves: {smile: 0.8, own: 2}}, x1: {curves: {smile: 0.4, frown: 0.4}}}, "
            "root: {type: layer, base: @x0, over: @x1, weight: 0.25, curves: %s}",
            cases[i].mode);
        expect_near(curve("smile"), cases[i].smile, 1e-6);
        expect_near(curve("own"), 2, 0);
        expect_near(sinew_character_morph_weights(hero)[0], cases[i].smile, 1e-6);
        expect_near(sinew_character_morph_weights(hero)[1], cases[i].frown, 1e-6);
    }
}

static void an_additive_turns_a_bone_in_its_own_frame(void **state) {
    (void)state;
    add_turn("bent", "hip", pitch(90));
    add_turn("turned", "hip", yaw(90));
    start("clips: {turned: {additive: {}}}, root: {type: additive, base: @bent, add: @turned}");
    expect_quat(model_rotation(HIP), 0.5, 0.5, 0.5, 0.5, 1e-5);
}

static void an_additive_scale_multiplies(void **state) {
    (void)state;
    add_clip("double",
             (sinew_track[]){track_of("hip", SINEW_CHANNEL_SCALE, 1, FLOATS(0), FLOATS(2, 2, 2))},
             1);
    add_clip("triple",
             (sinew_track[]){track_of("hip", SINEW_CHANNEL_SCALE, 1, FLOATS(0), FLOATS(3, 3, 3))},
             1);
    start("clips: {double: {additive: {}}}, "
          "root: {type: additive, base: @triple, add: @double, weight: 0.5}");
    expect_vec3(local(HIP).scale, 4.5, 4.5, 4.5, 1e-5);
}

static void an_additive_has_any_of_four_bases(void **state) {
    (void)state;
    static const struct {
        const char *base;
        double x;
    } cases[] = {{"{}", 5 - 100},
                 {"x3", 5 - 3},
                 {"{clip: ramp2, time: 1.5}", 5 - 1.5},
                 {"{clip: ramp2, follow: true}", 5 - 1},
                 {"{clip: more, time: 0.1}", 5 - 1}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        start("clips: {more: {name: fast, additive: %s}}, "
              "root: {type: additive, base: @x20, add: @more}",
              cases[i].base);
        expect_xs(0.5, 20 + cases[i].x);
    }
    start("masks: {m: {spine: 0.5}}, root: {type: additive, base: @x20, mask: m, "
          "add: {type: difference, input: @fast, base: @ramp}}");
    step(0.5);
    expect_bone_xs(20, 22.25, 22.25, 22.25, 20);
}

static void additives_blend_with_each_other_and_with_no_difference(void **state) {
    (void)state;
    start(
        "clips: {x10: {additive: x0, curves: {smile: 1}}, x20: {additive: x0}}, "
        "root: {type: additive, base: @x1, weight: 0.5, "
        "add: {type: mix, inputs: [@x10, @x20, {type: reference}, null], weights: [1, 1, 1, 1]}}");
    expect_xs(0.1, 1 + 0.5 * 7.5);
    expect_near(curve("smile"), 0.125, 1e-6);
}

static void additives_pass_through_machines_layers_and_inertia(void **state) {
    (void)state;
    start(PARAMS "profiles: {p: {bones: {spine: 0.5}}}, clips: {x10: {additive: x0}, "
                 "x20: {additive: x0}}, root: {type: additive, base: @x1, "
                 "add: {type: inertial, input: {type: set_curve, curves: {smile: 0.5}, "
                 "input: {type: layer, weight: 0.5, over: @x20, base: " MACHINE(
                     "states: {a: null, b: @x10}, "
                     "transitions: [{from: a, to: b, duration: 0.4, profile: p}]") "}}}}");
    expect_xs(0.1, 1 + (2.5 + 20) / 2);
    expect_near(local(SPINE).translation.x, 1 + (5.0 + 20) / 2, 1e-4);
    expect_vec3(local(HIP).scale, 1, 1, 1, 1e-6);
    expect_near(curve("smile"), 0.5, 1e-6);
}

static void a_model_space_additive_turns_about_the_axes_of_the_model(void **state) {
    (void)state;
    add_turn("turned", "hip", yaw(90));
    add_turn("bent", "spine", pitch(30));
    static const char *const adds[] = {"@more", "{type: difference, input: @bent, base: @turned0}"};
    add_turn("turned0", "hip", yaw(0));
    for (uint32_t i = 0; i < COUNT(adds); i++) {
        start("clips: {more: {name: bent, additive: {clip: turned0, space: model}}}, "
              "root: {type: model_additive, base: @turned, add: %s}",
              adds[i]);
        expect_rotation(model_rotation(HIP), yaw(90));
        expect_rotation(model_rotation(SPINE), sinew_quat_multiply(pitch(30), yaw(90)));
        expect_rotation(local(HEAD).rotation, yaw(0));
        expect_x(0);
    }
}

static void start_aim(const char *keys) {
    start(PARAMS "masks: {m: {head: 1}}, clips: {ahead: {additive: {clip: ahead, space: model}}, "
                 "left: {additive: {clip: ahead, space: model}}, "
                 "down: {additive: {clip: ahead, space: model}}}, "
                 "root: {type: aim_offset, yaw: v, pitch: w, samples: [{clip: ahead, at: [0, 0]}, "
                 "{clip: left, at: [60, 0]}, {clip: down, at: [0, 40]}], %s}",
          keys);
}

static void an_aim_offset_reproduces_its_samples(void **state) {
    (void)state;
    add_turn("ahead", "spine", yaw(10));
    add_turn("left", "spine", yaw(70));
    add_turn("down", "spine", pitch(40));
    add_turn("stand", "spine", yaw(10));
    start_aim("base: @stand");
    set("w", 40);
    step(0.1);
    expect_rotation(model_rotation(SPINE), pitch(40));
    set("w", 0);
    set("v", 60);
    step(0.1);
    expect_rotation(model_rotation(SPINE), yaw(70));

    start_aim("base: @stand, smooth: 0.1");
    step(0.1);
    set("v", 60);
    step(0.1);
    expect_rotation(model_rotation(SPINE), yaw(40));

    start_aim("base: @stand, mask: m, weight: 0.5");
    set("v", 60);
    step(0.1);
    expect_rotation(model_rotation(SPINE), yaw(10));
    expect_rotation(model_rotation(HEAD), yaw(40));
}

/* Each level holds two sums open. */
static void nesting_is_refused_before_a_plan_could_be_too_deep(void **state) {
    (void)state;
    char node[8192] = "@x2", inner[8000];
    for (int depth = 1;; depth++) {
        assert_true(depth < 40 && strlen(node) < sizeof inner);
        memcpy(inner, node, sizeof inner);
        snprintf(node, sizeof node,
                 "{type: blend, alpha: 0.99, inputs: [@x2, {type: layer, base: @x2, over: %s}]}",
                 inner);
        char text[sizeof node + 16];
        snprintf(text, sizeof text, "root: %s", node);
        sinew_graph *graph;
        sinew_result result = try_graph(text, &graph);
        if (result) {
            expect_error(result, SINEW_ERROR_LIMIT, "nested too deeply");
            assert_true(depth > 10);
            return;
        }
        hero = character_of(graph);
        expect_xs(0.1, 2);
        expect_near(local(HIP).translation.x, 2, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_mask_ramps_in_and_deeper_bones_overrule),
        GRAPH_TEST(a_layer_blends_by_its_weight_times_its_mask),
        GRAPH_TEST(layers_apply_in_order_and_count_as_one_input_of_a_blend),
        GRAPH_TEST(a_model_space_layer_keeps_its_facing),
        GRAPH_TEST(a_layer_treats_curves_as_it_is_told),
        GRAPH_TEST(an_additive_turns_a_bone_in_its_own_frame),
        GRAPH_TEST(an_additive_scale_multiplies),
        GRAPH_TEST(an_additive_has_any_of_four_bases),
        GRAPH_TEST(additives_blend_with_each_other_and_with_no_difference),
        GRAPH_TEST(additives_pass_through_machines_layers_and_inertia),
        GRAPH_TEST(a_model_space_additive_turns_about_the_axes_of_the_model),
        GRAPH_TEST(an_aim_offset_reproduces_its_samples),
        GRAPH_TEST(nesting_is_refused_before_a_plan_could_be_too_deep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
