/* Blend spaces: their weights, and the phase that their clips share. */
#include "harness.h"

#define LINE "samples: [{clip: x0, at: 0}, {clip: x1, at: 2}, {clip: x2, at: 6}]"

/* Sums the weights in the plan of the clips x0 to x3. */
static void expect_mix(float x, float y, double a, double b, double c, double d) {
    set("v", x);
    set("w", y);
    step(0.1);
    double weights[4] = {0};
    uint32_t count;
    const sinew_op *ops = sinew_character_plan(hero, &count);
    for (uint32_t i = 0; i < count; i++)
        weights[sinew_clip_name(ops[i].source)[1] - '0'] += ops[i].weight;
    const double want[] = {a, b, c, d};
    for (int i = 0; i < 4; i++) expect_near(weights[i], want[i], 1e-4);
    expect_x(b + 2 * c + 3 * d);
}

static void start_space(const char *keys) {
    start(PARAMS "root: {type: blend_space, x: v, %s}", keys);
}

static void a_line_weighs_the_two_neighbours(void **state) {
    (void)state;
    start_space(LINE);
    expect_mix(3, 0, 0, 0.75, 0.25, 0);
    expect_mix(-5, 0, 1, 0, 0, 0);
    expect_mix(1e9f, 0, 0, 0, 1, 0);
    start_space("samples: [{clip: x2, at: 6}, {clip: x0, at: 0}, {clip: x1, at: 2}]");
    expect_mix(3, 0, 0, 0.75, 0.25, 0);
}

#define CIRCLE                                                      \
    "wrap: 360, samples: [{clip: x0, at: -90}, {clip: x1, at: 0}, " \
    "{clip: x2, at: 90}, {clip: x3, at: 180}]"

static void a_wrapping_axis_joins_its_ends(void **state) {
    (void)state;
    start_space(CIRCLE);
    expect_mix(225, 0, 0.5, 0, 0, 0.5);
    expect_mix(-157.5f, 0, 0.25, 0, 0, 0.75);
    expect_mix(720 + 45, 0, 0, 0.5, 0.5, 0);
}

static void a_wrapping_axis_is_smoothed_the_short_way(void **state) {
    (void)state;
    start_space(CIRCLE ", smooth_x: 0.1");
    expect_mix(180, 0, 0, 0, 0, 1);
    expect_mix(-90, 0, 0.5, 0, 0, 0.5);
}

#define TRIANGLE \
    "y: w, samples: [{clip: x0, at: [0, 0]}, {clip: x1, at: [1, 0]}, {clip: x2, at: [0, 1]}]"

static void a_triangle_gives_barycentric_weights(void **state) {
    (void)state;
    start_space(TRIANGLE);
    expect_mix(0.25f, 0.5f, 0.25, 0.25, 0.5, 0);
    expect_mix(1, 1, 0, 0.5, 0.5, 0);
    expect_mix(0.25f, -7, 0.75, 0.25, 0, 0);
    expect_mix(-1, -1, 1, 0, 0, 0);
}

static void both_axes_are_scaled_alike(void **state) {
    (void)state;
    start_space("y: w, samples: [{clip: x0, at: [0, 0]}, "
                "{clip: x1, at: [100, 0]}, {clip: x2, at: [0, 1]}]");
    expect_mix(100, 1, 0, 0.5, 0.5, 0);
}

static void a_square_is_cut_through_its_first_sample(void **state) {
    (void)state;
    start_space("y: w, samples: [{clip: x0, at: [0, 0]}, "
                "{clip: x1, at: [1, 0]}, {clip: x2, at: [0, 1]}, {clip: x3, at: [1, 1]}]");
    expect_mix(0.5f, 0.5f, 0.5, 0, 0, 0.5);
    start_space("y: w, samples: [{clip: x1, at: [1, 0]}, "
                "{clip: x0, at: [0, 0]}, {clip: x2, at: [0, 1]}, {clip: x3, at: [1, 1]}]");
    expect_mix(0.5f, 0.5f, 0, 0.5, 0.5, 0);
}

static void samples_in_a_row_act_as_a_line_and_one_has_all_the_weight(void **state) {
    (void)state;
    start_space(
        "y: w, samples: [{clip: x0, at: [0, 0]}, {clip: x2, at: [4, 4]}, {clip: x1, at: [2, 2]}]");
    expect_mix(4, 2, 0, 0.5, 0.5, 0);
    start_space("y: w, samples: [{clip: x3, at: [1, 2]}]");
    expect_mix(-4, 9, 0, 0, 0, 1);
}

static void each_axis_has_its_own_smoothing(void **state) {
    (void)state;
    start_space(TRIANGLE ", smooth_x: 0.1, smooth_y: 0.05");
    expect_mix(1, 0, 0, 1, 0, 0);
    expect_mix(0, 0.4f, 0.2, 0.5, 0.3, 0);
}

static void expect_times(double first, double second) {
    uint32_t count;
    const sinew_op *ops = sinew_character_plan(hero, &count);
    assert_int_equal(count, 2);
    expect_near(ops[0].time, first, 1e-4);
    expect_near(ops[1].time, second, 1e-4);
}

static void start_pair(const char *clip, const char *keys) {
    start(PARAMS
          "clips: {quick: {name: ramp2, rate: 4}, cycle: {name: ramp06, loop: true}}, "
          "root: {type: blend_space, x: 0.5, samples: [{clip: ramp, at: 0}, {clip: %s, at: 1}]%s}",
          clip, keys);
}

static void samples_share_a_phase_that_follows_their_mean_length(void **state) {
    (void)state;
    start_pair("ramp06", "");
    step(0.1);
    expect_times(0.125, 0.075);
    start_pair("quick", ", rate: 3");
    step(0.1);
    expect_times(0.4, 0.8);
    start_pair("point", "");
    step(0.1);
    expect_times(0.2, 0);
}

static void a_walk_and_a_jog_make_a_cycle_between_theirs(void **state) {
    (void)state;
    start_pair("ramp08", ", loop: true");
    step(0.45);
    expect_times(0.5, 0.4);
    step(0.45 + 0.09);
    expect_times(0.1, 0.08);
    assert_int_equal(player(NULL).laps, 1);
}

static void it_loops_if_any_sample_does_unless_it_says_otherwise(void **state) {
    (void)state;
    start_pair("cycle", ", start: 0.5");
    step(0.6);
    expect_times(0.25, 0.15);
    start_pair("cycle", ", loop: false");
    step(1);
    expect_times(1, 0.6);
}

static void a_sample_that_gains_weight_joins_in_step(void **state) {
    (void)state;
    start_space("samples: [{clip: ramp, at: 0}, {clip: ramp2, at: 1}, {clip: ramp06, at: 2}]");
    expect_xs(0.25, 0.25);
    set("v", 1.5f);
    step(0.13);
    expect_times(0.7, 0.21);
    expect_ok(sinew_character_seek(hero, NULL, 1, &last_error));
    step(0);
    expect_times(1, 0.3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_line_weighs_the_two_neighbours),
        GRAPH_TEST(a_wrapping_axis_joins_its_ends),
        GRAPH_TEST(a_wrapping_axis_is_smoothed_the_short_way),
        GRAPH_TEST(a_triangle_gives_barycentric_weights),
        GRAPH_TEST(both_axes_are_scaled_alike),
        GRAPH_TEST(a_square_is_cut_through_its_first_sample),
        GRAPH_TEST(samples_in_a_row_act_as_a_line_and_one_has_all_the_weight),
        GRAPH_TEST(each_axis_has_its_own_smoothing),
        GRAPH_TEST(samples_share_a_phase_that_follows_their_mean_length),
        GRAPH_TEST(a_walk_and_a_jog_make_a_cycle_between_theirs),
        GRAPH_TEST(it_loops_if_any_sample_does_unless_it_says_otherwise),
        GRAPH_TEST(a_sample_that_gains_weight_joins_in_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
