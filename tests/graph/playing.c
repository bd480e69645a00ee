/* Orders from the game: playing states, and playing clips with no graph. */
#include "harness.h"

#define PLAY(name, ...) \
    sinew_character_play(hero, name, &(sinew_play_options){__VA_ARGS__}, &last_error)

static void an_order_takes_the_place_of_transitions_for_one_update(void **state) {
    (void)state;
    start(PARAMS
          "root: " MACHINE("states: {a: @x0, b: @x10, c: @x20, d: @x3}, transitions: ["
                           "{from: a, to: b, duration: 9, interruption: none}, {from: c, to: d}]"));
    step(0.1);
    play("a", 0);
    expect_ok(sinew_character_play_id(hero, sinew_id_of("c"), NULL, &last_error));
    expect_state("b");
    expect_xs(0.1, 20, 3);
}

static void an_order_has_a_start_an_easing_and_a_loop(void **state) {
    (void)state;
    start("root: " MACHINE("states: {a: @x0, b: @ramp}"));
    expect_ok(
        PLAY("b", .fade = 0.4, .start = 0.7, .easing = SINEW_EASING_IN, .loop = SINEW_LOOP_ALWAYS));
    expect_xs(0.2, 0.25 * 0.9, 0.1);
    expect_ok(PLAY("b", .only_if_different = true));
    expect_xs(0.2, 0.3);
    expect_events("");
    expect_ok(PLAY("b", .only_if_different = true, .loop = SINEW_LOOP_NEVER));
    expect_xs(0.9, 1);
}

static void playing_the_current_state_only_if_different_holds_up_no_transition(void **state) {
    (void)state;
    start("root: " MACHINE(
        "states: {a: @x0, b: @x10}, transitions: [{from: a, to: b, when: 'state_time > 0'}]"));
    step(0.1);
    expect_ok(PLAY("a", .only_if_different = true));
    expect_xs(0.1, 10);
}

static void an_order_waits_for_an_idle_machine(void **state) {
    (void)state;
    for (int only = 0; only < 2; only++) {
        start(PARAMS "root: {type: select, index: on, inputs: [" MACHINE(
            "states: {a: @x0, b: @x10}") ", @x1]}");
        play("b", 0);
        step(0.1);
        set("on", true);
        step(0.1);
        expect_ok(PLAY("b", .only_if_different = only));
        expect_xs(0.1, 1);
        set("on", false);
        expect_xs(0.1, 10);
    }
}

static void a_bad_order_is_refused_and_leaves_the_last_one(void **state) {
    (void)state;
#define STATES "states: {idle: @x0, wave: @x10}"
    start("root: {type: blend, alpha: 0.25, inputs: [" MACHINE(
        STATES) ", {type: state_machine, name: upper, " STATES "}]}");
    expect_ok(PLAY("wave", .machine = "upper"));
    expect_error(PLAY("idle", .fade = 0), SINEW_ERROR_INVALID_ARGUMENT, "name the machine");
    expect_error(PLAY("wafe", .fade = 0), SINEW_ERROR_NOT_FOUND, "Did you mean \"wave\"?");
    expect_error(PLAY("idle", .machine = "uper"), SINEW_ERROR_NOT_FOUND, "Did you mean \"upper\"?");
    expect_error(PLAY("idle", .machine = "upper", .fade = -1), SINEW_ERROR_INVALID_ARGUMENT,
                 "fade");
    expect_error(PLAY("idle", .machine = "upper", .start = NAN), SINEW_ERROR_INVALID_ARGUMENT,
                 "start");
    expect_error(PLAY("idle", .machine = "upper", .easing = 9), SINEW_ERROR_INVALID_ARGUMENT,
                 "easing");
    expect_error(PLAY("idle", .machine = "upper", .reserved = {1}), SINEW_ERROR_INVALID_ARGUMENT,
                 "reserved");
    expect_error(sinew_character_play_id(hero, 5, NULL, &last_error), SINEW_ERROR_NOT_FOUND, "id");
    expect_error(sinew_character_stop(hero, 0, &last_error), SINEW_ERROR_MISMATCH, "no graph");
    expect_xs(0.1, 2.5);
}

static void start_plain(void) {
    expect_ok(sinew_character_create(stage.world, &(sinew_character_desc){.model = stage_model()},
                                     &hero, &last_error));
}

static void with_no_graph_clips_are_played_by_name(void **state) {
    (void)state;
    start_plain();
    expect_x(100);
    play("x10", 0.2);
    expect_xs(0.05, 10);
    play("x20", 0.2);
    expect_xs(0.05, 12.5, 15, 17.5, 20);
    expect_state("x20");
    expect_ok(sinew_character_stop(hero, 0.2, &last_error));
    expect_xs(0.1, 60, 100);
    expect_error(PLAY("fats", .fade = 0), SINEW_ERROR_NOT_FOUND,
                 "no clip named \"fats\". Did you mean \"fast\"?");
}

static void with_no_graph_a_clip_pauses_seeks_and_reverses(void **state) {
    (void)state;
    start_plain();
    expect_ok(PLAY("ramp", .loop = SINEW_LOOP_ALWAYS));
    expect_ok(sinew_character_seek(hero, NULL, 0.5, &last_error));
    expect_xs(0.75, 0.25);
    expect_ok(sinew_character_pause(hero, true, &last_error));
    expect_xs(0.1, 0.25);
    expect_ok(sinew_character_seek(hero, "ramp", 0.125, &last_error));
    expect_xs(0.1, 0.125);
    expect_ok(sinew_character_pause(hero, false, &last_error));
    expect_ok(sinew_character_set_rate(hero, -2, &last_error));
    expect_xs(0.125, 0.875);
    expect_error(sinew_character_seek(hero, "fast", 0, &last_error), SINEW_ERROR_NOT_FOUND,
                 "not playing");
    expect_error(sinew_character_set_rate(hero, NAN, &last_error), SINEW_ERROR_INVALID_ARGUMENT,
                 "rate");
    play("ramp2", 0.4);
    expect_xs(0.1, 0.75 * 0.675 + 0.25 * 1.8);
}

static void a_seek_after_an_order_is_for_the_new_clip_alone(void **state) {
    (void)state;
    for (int only = 0; only < 2; only++) {
        start_plain();
        play("ramp", 0);
        step(0.1);
        expect_ok(PLAY("ramp2", .fade = 0.2, .only_if_different = only));
        expect_ok(sinew_character_seek(hero, NULL, 0.8, &last_error));
        expect_xs(0.1, (0.2 + 0.9) / 2);
    }
}

static void a_seek_to_zero_after_an_order_counts(void **state) {
    (void)state;
    start("root: " MACHINE("states: {a: @x0, b: {type: clip, clip: ramp, start: 0.5}}"));
    step(0.1);
    play("b", 0);
    expect_ok(sinew_character_seek(hero, "b", 0, &last_error));
    expect_xs(0.1, 0.1);
}

static void with_no_graph_a_blend_space_equals_a_graph_of_one(void **state) {
    (void)state;
    start("params: {x: 0.3, y: 0.4}, root: {type: blend_space, x: x, y: y, loop: true, samples: ["
          "{clip: ramp, at: [0, 0]}, {clip: ramp06, at: [1, 0]}, {clip: ramp2, at: [0, 1]}]}");
    sinew_character twin = hero;
    start_plain();
    sinew_blend_sample samples[] = {
        {"ramp", 0, 0}, {"ramp06", 1, 0}, {"ramp2", 0, 1}, {"rump", 1, 1}};
    expect_error(sinew_character_add_blend_space(hero, "move", samples, 4, &last_error),
                 SINEW_ERROR_NOT_FOUND, "Did you mean \"ramp\"?");
    expect_ok(sinew_character_add_blend_space(hero, "move", samples, 3, &last_error));
    expect_error(sinew_character_add_blend_space(hero, "move", samples, 3, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "already");
    set("x", 0.3f);
    set("y", 0.4f);
    play("move", 0);
    for (int i = 1; i < 10; i++) {
        expect_xs(0.3, fmod(0.3 * i, 0.3 + 0.3 * 0.6 + 0.4 * 2));
        assert_memory_equal(sinew_character_matrices(hero), sinew_character_matrices(twin),
                            sizeof(sinew_matrix[BONE_COUNT]));
    }
    expect_ok(sinew_character_stop(hero, 0, &last_error));
    expect_xs(0.1, 100);
    start_plain();
    expect_error(PLAY("move", .fade = 0), SINEW_ERROR_NOT_FOUND, "move");
}

static void with_no_graph_odd_clip_names_do_no_harm(void **state) {
    (void)state;
    add_turn("", "hip", yaw(10));
    add_turn("*", "hip", yaw(10));
    add_turn("x1", "hip", yaw(10));
    add_turn("Armature|Take \"1\"", "hip", yaw(20));
    start_plain();
    play("x1", 0);
    expect_xs(0.1, 1);
    play("Armature|Take \"1\"", 0);
    step(0.1);
    expect_rotation(model_rotation(HIP), yaw(20));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(an_order_takes_the_place_of_transitions_for_one_update),
        GRAPH_TEST(an_order_has_a_start_an_easing_and_a_loop),
        GRAPH_TEST(playing_the_current_state_only_if_different_holds_up_no_transition),
        GRAPH_TEST(an_order_waits_for_an_idle_machine),
        GRAPH_TEST(a_bad_order_is_refused_and_leaves_the_last_one),
        GRAPH_TEST(with_no_graph_clips_are_played_by_name),
        GRAPH_TEST(with_no_graph_a_clip_pauses_seeks_and_reverses),
        GRAPH_TEST(a_seek_after_an_order_is_for_the_new_clip_alone),
        GRAPH_TEST(a_seek_to_zero_after_an_order_counts),
        GRAPH_TEST(with_no_graph_a_blend_space_equals_a_graph_of_one),
        GRAPH_TEST(with_no_graph_odd_clip_names_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
