/* Inertialization and dead blending. */
#include "harness.h"

static void start_inertial(const char *keys, const char *from, const char *to) {
    start(PARAMS "profiles: {p: {bones: {spine: 0.5}}}, "
                 "clips: {x1: {curves: {smile: 1, frown: 1}}}, "
                 "root: {type: inertial, %s input: " MACHINE(
                     "states: {a: %s, b: %s}, "
                     "transitions: [{from: a, to: b, when: go, duration: 0.2, inertial: true}, "
                     "{from: a, to: b, when: hit, duration: 0.2, inertial: true, profile: p}]") "}",
          keys, from, to);
}

static void update_unseen(double dt) {
    expect_ok(sinew_world_update(stage.world, dt, &last_error));
    expect_ok(sinew_world_finish(stage.world, &last_error));
}

#define FROM_REST 0.8965, 0.5, 0.1035, 0

static void an_offset_decays_while_only_the_new_state_plays(void **state) {
    (void)state;
    start_inertial("", "@x1", "@x0");
    steps(2, 0.05);
    trigger("go");
    expect_xs(0.05, 0.8965);
    expect_weight("b", 1);
    assert_null(player("a").clip);
    expect_near(sinew_character_morph_weights(hero)[0], 0.8965, 1e-4);
    expect_ok(sinew_world_evaluate(stage.world, &last_error));
    expect_x(0.8965);
    expect_xs(0.05, 0.5, 0.1035, 0, 0);
}

static void speed_towards_the_target_shortens_it_and_speed_away_is_ignored(void **state) {
    (void)state;
    for (int towards = 0; towards < 2; towards++) {
        start_inertial("", "{type: clip_at, clip: fast, time: v}", "@x0");
        set("v", towards ? 0.35f : 0);
        step(0.05);
        set("v", 0.1f);
        step(0.05);
        trigger("go");
        if (towards) expect_xs(0.05, 0.03125, 0, 0);
        if (!towards) expect_xs(0.05, FROM_REST);
    }
}

static void rotations_and_scales_decay_alike(void **state) {
    (void)state;
#define TURNING "{type: modify_bone, input: @x0, bone: hip, rotation: [0, v, 0], scale: [2, 2, 2]}"
    for (int towards = 0; towards < 2; towards++) {
        start_inertial("", TURNING, "@x0");
        set("v", towards ? 140 : 40);
        step(0.05);
        set("v", 40);
        step(0.05);
        trigger("go");
        step(0.05);
        expect_rotation(local(HIP).rotation, yaw(40 * (towards ? 0.03125 : 0.896484)));
        expect_vec3(local(HIP).scale, 1.8965, 1.8965, 1.8965, 1e-4);
    }
}

static void one_stored_pose_has_no_speed_and_none_drops_the_request(void **state) {
    (void)state;
    start_inertial("", "@fast", "@x0");
    step(0.1);
    trigger("go");
    expect_xs(0.05, FROM_REST);
    start_inertial("", "@x1", "@x0");
    trigger("go");
    expect_xs(0.05, 0);
}

static void a_teleport_or_a_spell_with_no_weight_clears_the_history(void **state) {
    (void)state;
    start_inertial("", "@x1", "@x0");
    steps(2, 0.05);
    trigger("go");
    expect_ok(sinew_character_place(hero, sinew_transform_identity(), true, &last_error));
    expect_xs(0.05, 0);

    start(PARAMS "root: {type: select, index: on, inputs: [{type: inertial, input: {type: select, "
                 "index: v, duration: 0.2, inertial: true, inputs: [@x1, @x0]}}, @x3]}");
    steps(2, 0.05);
    set("on", true);
    step(0.05);
    set("on", false);
    set("v", 1);
    expect_xs(0.05, 0);
}

static void a_request_waits_for_the_next_evaluation(void **state) {
    (void)state;
    start_inertial("", "@x1", "@x0");
    steps(2, 0.05);
    trigger("go");
    update_unseen(0.05);
    expect_xs(0.05, 0.5, 0.1035);
}

static void reading_a_curve_between_evaluations_changes_nothing(void **state) {
    (void)state;
    start_inertial("", "@x1", "@x0");
    steps(2, 0.05);
    update_unseen(0.05);
    expect_near(curve("smile"), 1, 0);
    trigger("go");
    expect_xs(0.05, FROM_REST);
}

static void dead_blending_coasts_and_fades(void **state) {
    (void)state;
    start_inertial("method: dead_blend,", "{type: clip_at, clip: ramp, time: v}", "@x2");
    set("v", 0.9f);
    step(0.1);
    set("v", 1);
    step(0.1);
    trigger("go");
    expect_xs(0.1, 1.5361, 2);
    start_inertial("method: dead_blend, half_life: 0.05,", "@ramp", "@x2");
    steps(2, 0.1);
    trigger("go");
    expect_xs(0.1, (0.2 + 0.05 / log(2) * 0.75 + 2) / 2);
}

static void dead_blending_coasts_rotations_too(void **state) {
    (void)state;
    start_inertial("method: dead_blend,",
                   "{type: modify_bone, input: @x0, bone: hip, rotation: [0, v, 0]}", "@x0");
    step(0.1);
    set("v", 10);
    step(0.1);
    trigger("go");
    step(0.1);
    expect_rotation(model_rotation(HIP), yaw((10 + 100 * 0.072135) / 2));
}

static void a_request_in_mid_blend_starts_from_the_output(void **state) {
    (void)state;
    start_inertial("", "@x1", "@x0");
    steps(2, 0.05);
    trigger("go");
    expect_xs(0.05, 0.8965, 0.5);
    expect_ok(sinew_character_play(hero, "a", &(sinew_play_options){.fade = 0.2, .inertial = true},
                                   &last_error));
    expect_xs(0.05, 1 - 0.5 * 0.8965, 0.75, 1 - 0.5 * 0.1035, 1);
}

static void excluded_bones_and_curves_switch_at_once(void **state) {
    (void)state;
    start_inertial("exclude_bones: [tail], exclude_curves: [frown],", "@x1", "@x0");
    steps(2, 0.05);
    trigger("hit");
    expect_xs(0.05, 0.8965);
    expect_near(local(SPINE).translation.x, 0.5, 1e-4);
    expect_near(local(TAIL).translation.x, 0, 0);
    expect_near(sinew_character_morph_weights(hero)[0], 0.8965, 1e-4);
    expect_near(sinew_character_morph_weights(hero)[1], 0, 0);
}

#define SWITCH(duration) \
    "{type: select, index: on, inertial: true, duration: " duration ", inputs: [@x1, @x0]}"

static void switch_after_rest(void) {
    steps(2, 0.05);
    set("on", true);
}

static void the_shortest_request_wins(void **state) {
    (void)state;
    start(PARAMS "root: {type: inertial, input: {type: mix, weights: [1, 1, 1], inputs: [" SWITCH(
        "3") ", " SWITCH("0.2") ", " SWITCH("1") "]}}");
    switch_after_rest();
    expect_xs(0.05, FROM_REST);
}

static void a_request_goes_to_the_nearest_node_even_through_a_cache(void **state) {
    (void)state;
    start(PARAMS
          "poses: {p: " SWITCH("0.2") "}, root: {type: inertial, method: dead_blend, "
                                      "input: {type: inertial, input: {type: cached, pose: p}}}");
    switch_after_rest();
    expect_xs(0.05, FROM_REST);
    assert_int_equal(sinew_character_get_warnings(hero).inertial_cuts, 0);
}

static void with_no_inertial_node_it_cuts_and_warns(void **state) {
    (void)state;
    start(PARAMS "root: " SWITCH("0.2"));
    switch_after_rest();
    expect_xs(0.05, 0, 0);
    assert_int_equal(sinew_character_get_warnings(hero).inertial_cuts, 1);
    expect_text(dump(), "no inertial node");
}

static void a_state_that_fades_into_itself_has_two_histories(void **state) {
    (void)state;
    start(PARAMS "root: " MACHINE("states: {a: {type: inertial, input: " SWITCH("0.2") "}}"));
    switch_after_rest();
    expect_xs(0.05, 0.8965);
    play("a", 0.2);
    expect_xs(0.05, 0.75 * 0.5, 0.5 * 0.1035);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(an_offset_decays_while_only_the_new_state_plays),
        GRAPH_TEST(speed_towards_the_target_shortens_it_and_speed_away_is_ignored),
        GRAPH_TEST(rotations_and_scales_decay_alike),
        GRAPH_TEST(one_stored_pose_has_no_speed_and_none_drops_the_request),
        GRAPH_TEST(a_teleport_or_a_spell_with_no_weight_clears_the_history),
        GRAPH_TEST(a_request_waits_for_the_next_evaluation),
        GRAPH_TEST(reading_a_curve_between_evaluations_changes_nothing),
        GRAPH_TEST(dead_blending_coasts_and_fades),
        GRAPH_TEST(dead_blending_coasts_rotations_too),
        GRAPH_TEST(a_request_in_mid_blend_starts_from_the_output),
        GRAPH_TEST(excluded_bones_and_curves_switch_at_once),
        GRAPH_TEST(the_shortest_request_wins),
        GRAPH_TEST(a_request_goes_to_the_nearest_node_even_through_a_cache),
        GRAPH_TEST(with_no_inertial_node_it_cuts_and_warns),
        GRAPH_TEST(a_state_that_fades_into_itself_has_two_histories),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
