/* Clip time: the clip, clip_at and random nodes. */
#include "harness.h"

static void a_one_shot_finishes_at_the_end_that_it_moves_towards(void **state) {
    (void)state;
    start(PARAMS "root: {type: clip, clip: ramp, start: 0.9, rate: v}");
    set("v", 1);
    expect_xs(0.3, 1);
    assert_true(player(NULL).finished);
    expect_xs(0, 1);
    assert_true(player(NULL).finished);
    set("v", -1);
    expect_xs(0.25, 0.75);
    assert_false(player(NULL).finished);
    expect_xs(5, 0);
    assert_true(player(NULL).finished);
}

static void a_loop_wraps_and_counts_its_laps(void **state) {
    (void)state;
    static const struct {
        double start, move, time;
        int laps;
    } cases[] = {{0.9, 0.3, 0.2, 1},
                 {0.1, -0.3, 0.8, -1},
                 {0.25, 3.5, 0.75, 3},
                 {0.5, 0.5, 0, 1},
                 {0, 1e8 + 0.25, 0.25, 100000000}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        start("root: {type: clip, clip: ramp, loop: true, start: %g, rate: %d}", cases[i].start,
              cases[i].move < 0 ? -1 : 1);
        expect_xs(fabs(cases[i].move), cases[i].time);
        assert_int_equal(player(NULL).laps, cases[i].laps);
        assert_false(player(NULL).finished);
    }
}

static void the_rates_of_node_clip_and_character_multiply(void **state) {
    (void)state;
    start("clips: {slow: {name: ramp2, rate: 0.5}}, root: {type: clip, clip: slow, rate: 3}");
    expect_xs(0.1, 0.15);
    expect_ok(sinew_character_set_rate(hero, 2, &last_error));
    expect_xs(0.1, 0.45);
    sinew_player_info info = player(NULL);
    expect_near(info.progress, 0.225, 1e-6);
    expect_near(info.remaining, 1.55 / 3, 1e-6);
    expect_near(info.weight, 1, 0);
    expect_ok(sinew_character_set_rate(hero, 0, &last_error));
    expect_xs(0.1, 0.45);
    assert_true(isinf(player(NULL).remaining));
}

static void a_node_overrules_the_loop_of_its_clip(void **state) {
    (void)state;
    start("clips: {ramp: {loop: true}}, root: @ramp");
    expect_xs(1.25, 0.25);
    start("clips: {ramp: {loop: true}}, root: {type: clip, clip: ramp, loop: false}");
    expect_xs(1.25, 1);
}

static void one_long_step_equals_many_short_ones(void **state) {
    (void)state;
    start("root: " LOOP);
    steps(11, 0.25);
    sinew_player_info many = player(NULL);
    start("root: " LOOP);
    expect_xs(2.75, 0.75);
    expect_near(many.time, 0.75, 1e-9);
    assert_int_equal(many.laps, 2);
    assert_int_equal(player(NULL).laps, 2);
}

static void five_float_steps_reach_a_quarter_of_a_second(void **state) {
    (void)state;
    start("root: " MACHINE("states: {a: @x0, b: @x1, c: @x2}, "
                           "transitions: [{from: a, to: c, when: 'state_time > 0.25'}, "
                           "{from: a, to: b, when: 'state_time >= 0.25'}]"));
    expect_xs(0.05f, 0, 0, 0, 0, 0, 1);
}

static void a_reversed_clip_starts_at_its_end(void **state) {
    (void)state;
    start("root: {type: clip, clip: ramp2, rate: -1}");
    expect_x(2);
    expect_xs(0.5, 1.5, 1);
    expect_near(player(NULL).remaining, 1, 1e-6);
    start("clips: {back: {name: ramp, rate: -1, loop: true}}, root: @back");
    expect_xs(0.375, 0.625, 0.25, 0.875);
}

static void a_seek_sets_the_time_and_nothing_else(void **state) {
    (void)state;
    start(
        "root: {type: blend, alpha: 0.5, inputs: ["
        "{type: clip, clip: ramp, name: one, loop: true}, {type: clip, clip: ramp2, name: two}]}");
    expect_ok(sinew_character_seek(hero, "two", 1, &last_error));
    step(0.1);
    expect_time("one", 0.1);
    expect_time("two", 1.1);
    expect_ok(sinew_character_seek(hero, NULL, 0.05, &last_error));
    expect_xs(0, 0.05);
    assert_int_equal(player("one").laps, 0);
    expect_ok(sinew_character_seek(hero, "two", 9, &last_error));
    expect_time("two", 2);
    expect_error(sinew_character_seek(hero, "twoo", 0, &last_error), SINEW_ERROR_NOT_FOUND,
                 "Did you mean \"two\"?");
    expect_error(sinew_character_seek(hero, NULL, NAN, &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                 "time");
}

static void a_clip_with_no_length_holds_its_key(void **state) {
    (void)state;
    start("root: " MACHINE("states: {a: @x0, b: {type: clip, clip: point, loop: true}}"));
    play("b", 0);
    for (int dt = 0; dt <= 5; dt += 5) {
        expect_xs(dt, 3);
        sinew_player_info info = player(NULL);
        expect_near(info.time, 0, 0);
        expect_near(info.progress, 0, 0);
        expect_near(info.weight, 1, 0);
        assert_int_equal(info.finished, dt > 0);
    }
}

static void a_loop_keeps_time_after_three_days(void **state) {
    (void)state;
    start("root: " LOOP);
    sinew_result result = SINEW_OK;
    for (int i = 0; i < 73 * 3600 * 60; i++)
        result |=
            sinew_world_update(stage.world, 1.0 / 60, NULL) | sinew_world_finish(stage.world, NULL);
    assert_int_equal(result, SINEW_OK);
    sinew_player_info before = player(NULL);
    expect_near(before.laps + before.time, 73 * 3600, 1e-4);
    steps(30, 1.0 / 60);
    expect_near(player(NULL).laps + player(NULL).time - before.laps - before.time, 0.5, 1e-9);
    expect_x(0.5);
}

static void an_explicit_time_is_clamped_or_wrapped(void **state) {
    (void)state;
    start(PARAMS "root: {type: clip_at, clip: ramp2, time: v}");
    set("v", 0.7f);
    expect_xs(0.1, 0.7, 0.7);
    set("v", 3);
    expect_xs(0.1, 2);
    start(PARAMS "root: {type: clip_at, clip: ramp2, time: v, normalized: true, loop: true}");
    set("v", 1.25f);
    expect_xs(0.1, 0.5);
    set("v", -0.25f);
    expect_xs(0.1, 1.5);
    assert_int_equal(player(NULL).laps, 0);
}

static void a_sweep_goes_the_shorter_way_and_forward_on_a_tie(void **state) {
    (void)state;
    static const struct {
        float time;
        int laps;
    } moves[] = {{0.875f, 0}, {0.125f, 1}, {0.75f, 0}, {0.25f, 1}, {0.75f, 1}};
    start(PARAMS "root: {type: clip_at, clip: ramp, time: v, sweep: true, loop: true}");
    for (uint32_t i = 0; i < COUNT(moves); i++) {
        set("v", moves[i].time);
        expect_xs(0.1, moves[i].time);
        assert_int_equal(player(NULL).laps, moves[i].laps);
    }
}

/* Whole seconds of clips that hold x = 1, 2 or 3. */
static void count_picks(int counts[4], int *repeats) {
    for (int i = 0, last = 0; i < 600; i++) {
        step(1);
        int x = (int)lround(hip_x());
        assert_in_range(x, 1, 3);
        counts[x]++;
        *repeats += x == last;
        last = x;
    }
}

static void a_random_player_follows_the_chances(void **state) {
    (void)state;
    int counts[4] = {0}, repeats = 0;
    start("root: {type: random, repeat: true, clips: [x1, {clip: x2, chance: 4}, x3]}");
    count_picks(counts, &repeats);
    expect_near(counts[1], 100, 35);
    expect_near(counts[2], 400, 45);
    assert_true(repeats > 200);
    repeats = 0;
    start("root: {type: random, clips: [x1, {clip: x2, chance: 4}, x3]}");
    count_picks(counts, &repeats);
    assert_int_equal(repeats, 0);
}

static void a_random_player_fades_before_each_end(void **state) {
    (void)state;
    start("root: {type: random, clips: [ramp], rate: 2, duration: 0.2, curve: ease_in}");
    expect_xs(0.1, 0.2, 0.4, 0.6, 0.75 * 0.8 + 0.25 * 0.2, 0.4, 0.6);
}

static uint64_t picks_with_seed(const sinew_graph *graph, uint64_t seed) {
    sinew_character_desc desc = {.graph = graph, .seed = seed};
    expect_ok(sinew_character_create(stage.world, &desc, &hero, &last_error));
    uint64_t picks = (uint64_t)lround(hip_x());
    expect_xs(1, (double)picks);
    for (int i = 0; i < 30; i++) {
        step(1);
        picks = 4 * picks + (uint64_t)lround(hip_x());
    }
    return picks;
}

static void the_seed_decides_the_picks(void **state) {
    (void)state;
    sinew_graph *graph = graph_of("root: {type: random, clips: [x1, x2, x3]}");
    assert_int_equal(picks_with_seed(graph, 7), picks_with_seed(graph, 7));
    assert_int_not_equal(picks_with_seed(graph, 7), picks_with_seed(graph, 8));
}

static void curves_can_be_authored_on_a_clip(void **state) {
    (void)state;
    start("clips: {ramp: {curves: {smile: [[0, 0], [1, 2]], step: 0.5}}}, root: @ramp");
    expect_xs(0.25, 0.25);
    expect_near(curve("smile"), 0.5, 1e-6);
    expect_near(curve("step"), 0.5, 0);
    assert_true(isnan(curve("frown")));
    expect_near(sinew_character_morph_weights(hero)[0], 0.5, 1e-6);
    assert_int_equal(
        sinew_clip_get_info(sinew_model_find_clip(stage_model(), "ramp", NULL)).curve_count, 0);
}

static void anything_can_be_made_of_a_clip_with_no_tracks(void **state) {
    (void)state;
    add_clip("empty", NULL, 0);
    start("clips: {moving: {name: empty, root_motion: true, contacts: {left: tail}}, "
          "local: {name: empty, additive: true}, curved: {name: empty, curves: {smile: 1}}, "
          "model: {name: empty, additive: {space: model}}, twin: {mirror: moving}}, "
          "root: {type: blend, alpha: 0.5, inputs: [@twin, @curved]}");
    step(0.1);
    expect_x(100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(anything_can_be_made_of_a_clip_with_no_tracks),
        GRAPH_TEST(a_one_shot_finishes_at_the_end_that_it_moves_towards),
        GRAPH_TEST(a_loop_wraps_and_counts_its_laps),
        GRAPH_TEST(the_rates_of_node_clip_and_character_multiply),
        GRAPH_TEST(a_node_overrules_the_loop_of_its_clip),
        GRAPH_TEST(one_long_step_equals_many_short_ones),
        GRAPH_TEST(five_float_steps_reach_a_quarter_of_a_second),
        GRAPH_TEST(a_reversed_clip_starts_at_its_end),
        GRAPH_TEST(a_seek_sets_the_time_and_nothing_else),
        GRAPH_TEST(a_clip_with_no_length_holds_its_key),
        GRAPH_TEST(a_loop_keeps_time_after_three_days),
        GRAPH_TEST(an_explicit_time_is_clamped_or_wrapped),
        GRAPH_TEST(a_sweep_goes_the_shorter_way_and_forward_on_a_tie),
        GRAPH_TEST(a_random_player_follows_the_chances),
        GRAPH_TEST(a_random_player_fades_before_each_end),
        GRAPH_TEST(the_seed_decides_the_picks),
        GRAPH_TEST(curves_can_be_authored_on_a_clip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
