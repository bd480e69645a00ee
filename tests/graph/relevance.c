/* Which nodes are updated, and when they start afresh; cached poses and snapshots. */
#include "harness.h"

static void an_input_with_no_weight_stands_still_and_may_be_reset(void **state) {
    (void)state;
    static const char *const nodes[] = {
        "type: blend, alpha: on, inputs: [@x0, @ramp]",
        "type: mix, weights: ['!on', on], inputs: [@x0, @ramp]",
        "type: select, index: on, inputs: [@x0, @ramp]",
        "type: layer, weight: on, base: @x0, over: @ramp",
        "type: additive, weight: on, base: @x0, add: {type: difference, input: @ramp, base: @x0}",
        "type: model_additive, weight: on, base: @x0, "
        "add: {type: difference, input: @ramp, base: @x0}",
        "type: select, index: on, inputs: [@x0, {type: cached, pose: p}]",
        "type: select, index: on, inputs: [@x0, " MACHINE(
            "keep_state: true, states: {a: @ramp}") "]"};
    for (uint32_t i = 0; i < 2 * COUNT(nodes); i++) {
        bool reset = i % 2;
        start(PARAMS "poses: {p: @ramp}, root: {%s, reset: %s}", nodes[i / 2],
              reset ? "true" : "false");
        set("on", true);
        expect_xs(0.1, 0.1, 0.2);
        set("on", false);
        expect_xs(0.1, 0, 0);
        expect_near(player(NULL).weight, 1, 0);
        set("on", true);
        expect_xs(0.1, reset ? 0.1 : 0.3);
    }
}

static void each_entry_resets_clocks_fades_and_smoothing(void **state) {
    (void)state;
    start(PARAMS
          "root: " MACHINE("states: {a: {type: blend, alpha: {value: on, smooth: 9}, "
                           "inputs: [@x0, "
                           "{type: select, index: on, duration: 9, inputs: [@x0, @ramp]}]}}"));
    step(0.1);
    set("on", true);
    steps(3, 0.1);
    play("a", 0);
    expect_xs(0.1, 0.1);
}

typedef struct calls {
    int count;
    float weight, dt;
} calls;

static float note(const float *arguments, void *character_user, void *user) {
    (void)character_user;
    calls *c = user;
    *c = (calls){c->count + 1, arguments[0], arguments[1]};
    return 1;
}

static calls woken, updated, asked;

static void offer_functions(void) {
    static const sinew_function functions[] = {{.name = "wake", .call = note, .user = &woken},
                                               {.name = "tick", .call = note, .user = &updated},
                                               {.name = "ask", .call = note, .user = &asked}};
    stage.extensions =
        (sinew_extensions){.functions = functions, .function_count = COUNT(functions)};
    woken = updated = asked = (calls){0};
}

static void callbacks_and_inputs_run_once_and_only_while_relevant(void **state) {
    (void)state;
    offer_functions();
    start(PARAMS
          "root: {type: blend, alpha: v, inputs: [@x0, {type: blend, alpha: 0.5, inputs: [@x0, "
          "{type: clip, clip: ramp, rate: 'ask()', on_relevant: wake, on_update: tick}]}]}");
    steps(2, 0.1);
    assert_int_equal(woken.count + updated.count + asked.count, 0);
    for (int round = 1; round <= 2; round++) {
        set("v", 0.5f);
        steps(3, 0.125);
        expect_ok(sinew_world_evaluate(stage.world, &last_error));
        set("v", 0);
        step(0.1);
        assert_int_equal(woken.count, round);
        assert_int_equal(updated.count, 3 * round);
        assert_int_equal(asked.count, 3 * round);
    }
    expect_near(updated.weight, 0.25, 0);
    expect_near(updated.dt, 0.125, 0);
}

#define READ "{type: cached, pose: p}"
#define TICKING "poses: {p: {type: clip, clip: ramp, name: source, on_update: tick}}, "

static void a_cached_pose_is_updated_once_with_its_readers_weights(void **state) {
    (void)state;
    offer_functions();
    start(TICKING "root: {type: mix, weights: [1, 2, 1], inputs: [" READ ", " READ ", @x0]}");
    expect_xs(0.2, 0.15, 0.3);
    assert_int_equal(updated.count, 2);
    expect_near(updated.weight, 0.75, 1e-6);
    uint32_t count, clips = 0;
    const sinew_op *ops = sinew_character_plan(hero, &count);
    for (uint32_t i = 0; i < count; i++) clips += ops[i].kind == SINEW_OP_CLIP;
    assert_int_equal(clips, 2);

    start(TICKING "root: {type: layer, base: " READ ", over: " READ "}");
    step(0.1);
    expect_near(player("source").weight, 1, 0);
}

static void each_reader_gets_its_own_copy(void **state) {
    (void)state;
    start("poses: {p: @x2, moved: {type: modify_bone, bone: hip, translation: [10, 0, 0], "
          "input: " READ "}}, root: {type: mix, weights: [1, 1, 2], "
          "inputs: [{type: cached, pose: moved}, {type: cached, pose: moved}, " READ "]}");
    expect_xs(0.1, 7);
}

static void a_new_reader_resets_only_a_cached_pose_that_was_idle(void **state) {
    (void)state;
    start("poses: {p: @ramp}, root: " MACHINE("states: {a: " READ ", b: " READ ", c: @x0}"));
    expect_xs(0.1, 0.1);
    play("b", 0);
    expect_xs(0.1, 0.2);
    play("c", 0);
    expect_xs(0.1, 0);
    play("a", 0);
    expect_xs(0.1, 0.1);
}

static void a_cached_pose_may_be_additive_and_carries_curves(void **state) {
    (void)state;
    start("clips: {x2: {additive: x0, curves: {smile: 0.25}}}, "
          "poses: {p: @x2}, root: {type: additive, add: " READ ", base: {type: additive, add: " READ
          ", base: @x1}}");
    expect_xs(0.1, 5);
    expect_near(curve("smile"), 0.5, 1e-6);
    expect_near(sinew_character_morph_weights(hero)[0], 0.5, 1e-6);
}

static void a_snapshot_is_captured_or_supplied(void **state) {
    (void)state;
    start(PARAMS "root: {type: blend, alpha: v, inputs: [@ramp, {type: snapshot, pose: held}]}");
    sinew_character other = character_of(sinew_character_graph(hero));
    set("v", 1);
    expect_xs(0.1, 100);
    set("v", 0);
    expect_xs(0.25, 0.25);
    expect_ok(sinew_character_snapshot(hero, "held", NULL, &last_error));
    set("v", 0.5f);
    expect_xs(0.25, 0.375);
    expect_ok(sinew_character_snapshot(hero, "held", NULL, &last_error));
    set("v", 1);
    expect_xs(0.25, 0.375);

    sinew_pose *pose = pose_at(stage.mesh, sinew_model_find_clip(stage_model(), "x3", NULL), 0);
    expect_ok(sinew_character_snapshot(hero, "held", pose, &last_error));
    sinew_pose_reset(pose);
    expect_error(sinew_character_snapshot(hero, "helt", pose, &last_error), SINEW_ERROR_NOT_FOUND,
                 "Did you mean \"held\"?");
    expect_error(sinew_character_snapshot(hero, "held", pose_of(simple_mesh()), &last_error),
                 SINEW_ERROR_MISMATCH, "another mesh");
    expect_ok(sinew_pose_subtract(pose, pose_of(stage.mesh), &last_error));
    expect_error(sinew_character_snapshot(hero, "held", pose, &last_error), SINEW_ERROR_MISMATCH,
                 "additive");
    expect_xs(0.1, 3);
    hero = other;
    set("v", 1);
    expect_xs(0.1, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(an_input_with_no_weight_stands_still_and_may_be_reset),
        GRAPH_TEST(each_entry_resets_clocks_fades_and_smoothing),
        GRAPH_TEST(callbacks_and_inputs_run_once_and_only_while_relevant),
        GRAPH_TEST(a_cached_pose_is_updated_once_with_its_readers_weights),
        GRAPH_TEST(each_reader_gets_its_own_copy),
        GRAPH_TEST(a_new_reader_resets_only_a_cached_pose_that_was_idle),
        GRAPH_TEST(a_cached_pose_may_be_additive_and_carries_curves),
        GRAPH_TEST(a_snapshot_is_captured_or_supplied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
