/* The blend, mix and select nodes, with fade curves, profiles and alphas. */
#include "harness.h"

#define THREE "inputs: [@x0, @x10, @x20]"

static void a_blend_clamps_its_alpha(void **state) {
    (void)state;
    start(PARAMS "root: {type: blend, alpha: v, inputs: [@x10, @x20]}");
    static const float cases[][2] = {
        {0.25f, 12.5f}, {-3, 10}, {7, 20}, {9e-6f, 10}, {1 - 9e-6f, 20}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        set("v", cases[i][0]);
        step(0.1);
        expect_near(hip_x(), cases[i][1], 0);
    }
}

static void an_absent_input_is_the_reference_pose(void **state) {
    (void)state;
    start("root: {type: blend, alpha: 0.5, inputs: [@x0, null]}");
    expect_xs(0.1, 50);
    start("root: {type: reference}");
    expect_xs(0.1, 100);
}

static void a_mix_normalises_its_weights(void **state) {
    (void)state;
    start(PARAMS "root: {type: mix, " THREE ", weights: [v, w, '2 * w']}");
    expect_xs(0.1, 100);
    set("v", 3);
    set("w", 1);
    expect_xs(0.1, 50.0 / 6);
    set("v", -3);
    expect_xs(0.1, 50.0 / 3);
    set("w", 1e-6f);
    expect_xs(0.1, 100);
}

static void rotations_are_summed_on_one_side(void **state) {
    (void)state;
    sinew_quat q = yaw(90);
    add_turn("plus", "hip", q);
    add_turn("minus", "hip", (sinew_quat){-q.x, -q.y, -q.z, -q.w});
    for (int i = 0; i < 2; i++) {
        start("root: {type: blend, alpha: 0.25, inputs: [@x0, @%s]}", i ? "minus" : "plus");
        expect_rotation(model_rotation(HIP), yaw(21.60));
    }
}

static double mean_yaw(double a, double a_weight, double b, double b_weight) {
    const double half = SINEW_PI / 360;
    return atan2(a_weight * sin(a * half) + b_weight * sin(b * half),
                 a_weight * cos(a * half) + b_weight * cos(b * half)) /
           half;
}

static void nested_blends_are_one_sum_and_other_nodes_close_it(void **state) {
    (void)state;
    add_turn("turned", "hip", yaw(160));
#define INNER "{type: blend, alpha: 0.5, inputs: [@x0, @turned]}"
    start("root: {type: blend, alpha: 0.5, inputs: [@x0, " INNER "]}");
    expect_rotation(model_rotation(HIP), yaw(mean_yaw(0, 0.75, 160, 0.25)));
    start("root: {type: blend, alpha: 0.5, inputs: [@x0, {type: layer, weight: 0, base: " INNER
          "}]}");
    expect_rotation(model_rotation(HIP), yaw(40));
}

static void an_absent_curve_blends_as_zero(void **state) {
    (void)state;
    start("clips: {x0: {curves: {smile: 0.8}}}, "
          "root: {type: blend, alpha: 0.25, inputs: [@x0, @x1]}");
    expect_near(curve("smile"), 0.6, 1e-6);
}

static void a_selector_fades_from_the_weights_that_it_had(void **state) {
    (void)state;
    start(PARAMS "root: {type: select, index: v, duration: 0.2, " THREE "}");
    set("v", 1);
    expect_xs(0.05, 10);
    set("v", -4);
    expect_xs(0.05, 7.5, 5);
    set("v", 9);
    expect_xs(0.05, 8.75, 12.5, 16.25, 20, 20);
    set("v", 0.6f);
    expect_xs(1, 10);
}

static void a_selector_takes_a_bool_and_cuts_by_default(void **state) {
    (void)state;
    start(PARAMS "root: {type: select, index: on, inputs: [@x1, @ramp]}");
    expect_xs(0.05, 1);
    set("on", true);
    expect_xs(0.05, 0.05);
}

static void each_fade_curve_has_its_shape(void **state) {
    (void)state;
    static const struct {
        const char *curve;
        double at[3];
    } cases[] = {{"linear", {0.25, 0.5, 0.75}},
                 {"smoothstep", {0.15625, 0.5, 0.84375}},
                 {"ease_in", {0.0625, 0.25, 0.5625}},
                 {"ease_out", {0.4375, 0.75, 0.9375}},
                 {"[[0, 0], [0.5, 0.8], [1, 1]]", {0.4, 0.8, 0.9}}};
    static const char *const nodes[] = {
        "type: select, index: on, inputs: [@x0, @x1], duration: 0.2, curve: ",
        "type: state_machine, name: m, states: {a: @x0, b: @x1}, "
        "transitions: [{from: a, to: b, when: on, duration: 0.2, curve: "};
    for (uint32_t i = 0; i < 2 * COUNT(cases); i++) {
        const double *at = cases[i / 2].at;
        start(PARAMS "root: {%s%s%s}", nodes[i % 2], cases[i / 2].curve, i % 2 ? "}]" : "");
        step(0.05);
        set("on", true);
        expect_xs(0.05, at[0], at[1], at[2], 1);
    }
}

#define PROFILES                                         \
    "profiles: {quick: {bones: {spine: 0.5, hand: 0}}, " \
    "heavy: {mode: weight, bones: {spine: 2}}}, "
#define SMILING "clips: {x1: {curves: {smile: 1}}}, "

static void expect_spread(double spine, double hand) {
    step(0.05);
    set("on", true);
    expect_xs(0.05, 0.25);
    expect_near(local(SPINE).translation.x, spine, 1e-4);
    expect_near(local(HEAD).translation.x, spine, 1e-4);
    expect_near(local(HAND).translation.x, hand, 1e-4);
    expect_near(local(TAIL).translation.x, 0.25, 1e-4);
    expect_near(curve("smile"), 0.25, 1e-4);
    expect_xs(0.05, 0.5, 0.75, 1);
    expect_near(local(SPINE).translation.x, 1, 0);
}

static void a_profile_fades_bones_at_their_own_pace(void **state) {
    (void)state;
    for (int heavy = 0; heavy < 2; heavy++) {
        const char *profile = heavy ? "heavy" : "quick";
        start(PARAMS PROFILES SMILING
              "root: {type: select, index: on, inputs: [@x0, @x1], duration: 0.2, profile: %s}",
              profile);
        expect_spread(heavy ? 0.4 : 0.5, heavy ? 0.4 : 1);
        start(PARAMS PROFILES SMILING "root: " MACHINE(
                  "states: {a: @x0, b: @x1}, "
                  "transitions: [{from: a, to: b, when: on, duration: 0.2, profile: %s}]"),
              profile);
        expect_spread(heavy ? 0.4 : 0.5, heavy ? 0.4 : 1);
    }
}

static void a_profiled_fade_can_be_interrupted_inside_a_blend(void **state) {
    (void)state;
    start(PARAMS PROFILES "root: {type: blend, alpha: 0.5, inputs: [@x0, " MACHINE(
        "states: {a: @x0, b: @x10, c: @x20}, "
        "transitions: [{from: a, to: b, duration: 0.4, profile: quick}, "
        "{from: b, to: c, when: go, duration: 0.2}]") "]}");
    step(0.05);
    trigger("go");
    expect_xs(0.05, (0.75 * 2.5 + 5) / 2);
    expect_near(local(SPINE).translation.x, (0.75 * 5 + 5) / 2, 1e-4);
}

static void start_alpha(const char *keys) {
    start(PARAMS "root: {type: blend, inputs: [@x0, @x1], alpha: {%s}}", keys);
}

static void an_alpha_is_mapped_scaled_and_clamped_in_turn(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        double alpha;
    } cases[] = {{"value: 0.4, scale: 2, bias: -0.3", 0.5},
                 {"value: 15, from: [10, 30]", 0.25},
                 {"value: 15, from: [30, 10], to: [0, 0.4]", 0.3},
                 {"value: 15, from: [10, 30], scale: 2, bias: 0.1", 0.6},
                 {"value: 0.4, scale: 2, clamp: [0.1, 0.7]", 0.7},
                 {"value: 0, clamp: [0.1, 0.7]", 0.1},
                 {"value: 2, clamp: [0, 5]", 1},
                 {"value: 3, from: [2, 2]", 1}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        start_alpha(cases[i].keys);
        expect_xs(0.1, cases[i].alpha);
    }
}

static void an_alpha_is_smoothed_from_its_first_value(void **state) {
    (void)state;
    start_alpha("value: v, smooth: 0.1");
    set("v", 1);
    expect_xs(0.1, 1);
    set("v", 0);
    expect_xs(0.1, 0.5, 0.25);
    expect_xs(0, 0.25);
    expect_xs(0.2, 0.0625);
}

static void a_bool_alpha_moves_at_a_steady_speed(void **state) {
    (void)state;
    start_alpha("value: on, blend_in: 0.4, blend_out: 0.2");
    expect_xs(0.1, 0);
    set("on", true);
    expect_xs(0.1, 0.25, 0.5, 0.75);
    set("on", false);
    expect_xs(0.1, 0.25, 0, 0);
}

static void an_alpha_reads_the_curve_of_the_previous_update(void **state) {
    (void)state;
    start("clips: {x0: {curves: {gate: [[0, 0], [1, 1]]}}}, "
          "root: {type: layer, base: @x0, over: @x10, weight: 'curve(gate)'}");
    expect_xs(0.25, 0, 2.5);
    expect_ok(sinew_world_update(stage.world, 0.25, &last_error));
    expect_ok(sinew_world_finish(stage.world, &last_error));
    expect_xs(0.25, 7.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_blend_clamps_its_alpha),
        GRAPH_TEST(an_absent_input_is_the_reference_pose),
        GRAPH_TEST(a_mix_normalises_its_weights),
        GRAPH_TEST(rotations_are_summed_on_one_side),
        GRAPH_TEST(nested_blends_are_one_sum_and_other_nodes_close_it),
        GRAPH_TEST(an_absent_curve_blends_as_zero),
        GRAPH_TEST(a_selector_fades_from_the_weights_that_it_had),
        GRAPH_TEST(a_selector_takes_a_bool_and_cuts_by_default),
        GRAPH_TEST(each_fade_curve_has_its_shape),
        GRAPH_TEST(a_profile_fades_bones_at_their_own_pace),
        GRAPH_TEST(a_profiled_fade_can_be_interrupted_inside_a_blend),
        GRAPH_TEST(an_alpha_is_mapped_scaled_and_clamped_in_turn),
        GRAPH_TEST(an_alpha_is_smoothed_from_its_first_value),
        GRAPH_TEST(a_bool_alpha_moves_at_a_steady_speed),
        GRAPH_TEST(an_alpha_reads_the_curve_of_the_previous_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
