/* Parameters, expressions and the host's functions. */
#include "harness.h"

#define TYPED                                                            \
    "params: {v: 2, n: {type: int, default: 3}, on: true, go: trigger, " \
    "aim: [3, 0, 4], turn: [0, 0, 0, 2], target: transform}, "
#define SHOW(input) "root: {type: set_curve, curves: {out: '%s'}, input: " input "}"

typedef struct example {
    const char *text;
    double value;
} example;

static void expect_values(const example *examples, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        start(TYPED SHOW("null"), examples[i].text);
        if (!(fabs(curve("out") - examples[i].value) < 1e-6))
            fail_msg("%s is %g", examples[i].text, curve("out"));
    }
}

static void operators_bind_as_in_c(void **state) {
    (void)state;
    static const example examples[] = {{"1 + v * 3", 7},
                                       {"(1 + v) * 3", 9},
                                       {"10 - v - 3", 5},
                                       {"12 / v / 3", 2},
                                       {"12 / v * 3", 18},
                                       {"-v * -3", 6},
                                       {"1 - -v", 3},
                                       {"+v", 2},
                                       {"- - v", 2},
                                       {"!v + 1", 1},
                                       {"!!v", 1},
                                       {"1 + 1 < 3", 1},
                                       {"3 > v > 1", 0},
                                       {"v == 2 < 3", 0},
                                       {"v <= 2", 1},
                                       {"v >= 2.5", 0},
                                       {"v != 2", 0},
                                       {"1 || 0 && 0", 1},
                                       {"0 && 0 == 0", 0},
                                       {"v && n", 1},
                                       {"0 || v ? 5 : 6", 5},
                                       {"1 ? 2 : 0 ? 3 : 4", 2},
                                       {"0 ? 2 : 0 ? 3 : 4", 4},
                                       {"1 ? 0 ? 7 : 8 : 9", 8},
                                       {"on ? 1 : 2 + 3", 1},
                                       {"true + true + false", 2},
                                       {"1.5e2 + .5 + 25E-2 + 1.", 151.75},
                                       {"n / 2", 1.5},
                                       {"go", 0}};
    expect_values(examples, COUNT(examples));
}

static void functions_and_members_give_finite_numbers(void **state) {
    (void)state;
    static const example examples[] = {
        {"min(v, n)", 2},
        {"max(v, n)", 3},
        {"abs(v - 5)", 3},
        {"clamp(9, v, n)", 3},
        {"clamp(-9, v, n)", 2},
        {"sqrt(8 * v)", 4},
        {"sqrt(-v)", 0},
        {"length(aim)", 5},
        {"aim.z - aim.x", 1},
        {"turn.w", 1},
        {"target.scale.y + target.rotation.w + target.translation.x", 2},
        {"length(target.translation)", 0},
        {"v / 0", 0},
        {"1e30 * 1e30", 0},
        {"1e30 * v", 1e9},
        {"curve(`not there`)", 0}};
    expect_values(examples, COUNT(examples));
}

static void questions_about_clips_and_states_see_the_last_update(void **state) {
    (void)state;
    static const example examples[] = {
        {"time(walk)", 0.5},       {"progress(walk)", 0.25},   {"laps(walk)", 1},
        {"remaining(walk)", 0.75}, {"weight(walk)", 0.25},     {"weight(main)", 1},
        {"in_state(main, b)", 1},  {"in_state(main, `a`)", 0}, {"state_weight(main, a)", 0.75},
        {"is_final(main)", 1},     {"curve(out) + 1", 2}};
    for (uint32_t i = 0; i < COUNT(examples); i++) {
        start(SHOW(MACHINE("states: {a: @x0, b: {type: clip, "
                           "clip: ramp2, name: walk, rate: 2, loop: true, final: true}}, "
                           "transitions: [{from: a, to: b, duration: 5}]")),
              examples[i].text);
        step(1.25);
        step(0.1);
        expect_near(curve("out"), examples[i].value, 1e-6);
    }
}

static void a_clip_that_is_earlier_in_the_graph_reads_as_it_was_too(void **state) {
    (void)state;
    start(
        PARAMS
        "root: {type: layer, weight: 0.5, "
        "base: {type: select, index: on, inputs: [{type: clip, clip: ramp, name: walk}, @x0]}, "
        "over: {type: set_curve, curves: {t: 'time(walk)', w: 'weight(walk)'}}, curves: override}");
    steps(2, 0.25);
    expect_near(curve("t"), 0.25, 0);
    set("on", true);
    step(0.25);
    expect_near(curve("w"), 1, 0);
    step(0.25);
    expect_near(curve("w"), 0, 0);
    set("on", false);
    step(0.25);
    expect_near(curve("w"), 0, 0);
}

static void state_time_drives_nodes_and_an_empty_condition_holds(void **state) {
    (void)state;
    start("root: " MACHINE("states: {a: @x0, b: {type: blend, alpha: 'state_time * 2', "
                           "inputs: [@x0, @x10]}}, transitions: [{from: a, to: b, when: ' '}]"));
    expect_xs(0.125, 2.5, 5);
}

static void a_bad_expression_is_refused_at_its_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"v +", "expected a number, a name or \"(\", at character 4"},
        {"(v", "expected \")\""},
        {"v = 1", "expected \"==\", at character 3"},
        {"v 1", "expected an operator"},
        {"v & 1", "expected an operator"},
        {"on ? 1", "expected \":\""},
        {"", "expected a number"},
        {"1e", "exponent"},
        {"1e99", "too large"},
        {"min(v)", "min() takes 2 arguments, not 1"},
        {"abs(1, 2, 3, 4, 5, 6)", "abs() takes 1"},
        {"min(1, 2", "expected"},
        {"clmap(1, 2, 3)", "Did you mean \"clamp\"?"},
        {"aimm.x", "Did you mean \"aim\"?"},
        {"aim", "take a member, such as .x"},
        {"aim.w", "no member named \"w\""},
        {"length(v)", "a vector is needed"},
        {"curve(`open", "expected \"'\""},
        {"state_time", "belongs in a state"},
        {"at_end", "belongs in a transition"},
        {"exit_time(1)", "belongs in a transition"},
        {"time(mian)", "Did you mean \"main\"?"},
        {"time(main)", "plays no clip"},
        {"is_final(walk)", "not a state_machine"},
        {"in_state(main, idel)", "Did you mean \"idle\"?"}};
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 TYPED SHOW(MACHINE("states: {idle: {type: clip, clip: x0, name: walk}}")),
                 cases[i][0]);
        sinew_graph *graph;
        assert_int_not_equal(try_graph(text, &graph), SINEW_OK);
        expect_text(last_error.message, "root.curves.out: ");
        expect_text(last_error.message, cases[i][1]);
    }
}

static void a_huge_expression_is_refused(void **state) {
    (void)state;
    for (const char *filler = "(-!"; *filler; filler++) {
        char expression[4000] = {0}, text[4200];
        memset(expression, *filler, sizeof expression - 1);
        snprintf(text, sizeof text, SHOW("null"), expression);
        sinew_graph *graph;
        expect_error(try_graph(text, &graph), SINEW_ERROR_BAD_DATA, "limit");
    }
}

static void parameters_keep_their_types(void **state) {
    (void)state;
    start(TYPED "root: {type: modify_bone, bone: hip, mode: replace, "
                "translation: aim, rotation: turn, input: {type: modify_bone, bone: tail, "
                "mode: replace, translation: 'target.translation', rotation: 'target.rotation', "
                "scale: [v, n, on]}}");
    expect_vec3(model_position(HIP), 3, 0, 4, 0);
    expect_ok(sinew_character_set_vector(hero, "aim", (sinew_vec3){1, 2, 3}, &last_error));
    expect_ok(sinew_character_set_quaternion(hero, "turn", (sinew_quat){0, 3, 0, 3}, &last_error));
    expect_ok(sinew_character_set_transform(
        hero, "target", (sinew_transform){{4, 5, 6}, pitch(20), {1, 1, 1}}, &last_error));
    expect_ok(sinew_character_set_int(hero, "v", 7, &last_error));
    expect_ok(sinew_character_set_int(hero, "n", -8, &last_error));
    expect_ok(sinew_character_set_bool(hero, "on", false, &last_error));
    set("on", 5);

    expect_error(sinew_character_set_float(hero, "n", 1, &last_error), SINEW_ERROR_MISMATCH,
                 "of the type int, not float");
    expect_error(sinew_character_trigger(hero, "on", &last_error), SINEW_ERROR_MISMATCH, "bool");
    expect_error(sinew_character_set_float(hero, "v", INFINITY, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "not finite");
    expect_error(sinew_character_set_vector(hero, "aim", (sinew_vec3){9, NAN, 9}, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "\"aim\"");
    expect_error(sinew_character_set_quaternion(hero, "turn", (sinew_quat){0}, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "zeros");
    expect_error(sinew_character_set_int(hero, "n", INT32_MAX, &last_error), SINEW_ERROR_LIMIT,
                 "16777216");
    expect_error(sinew_character_set_float(hero, "targte", 1, &last_error), SINEW_ERROR_NOT_FOUND,
                 "Did you mean \"target\"?");
    expect_error(sinew_character_set_float(hero, NULL, 1, &last_error), SINEW_ERROR_NOT_FOUND,
                 "NULL");
    expect_error(sinew_character_set_param(hero, sinew_id_of("n"), FLOATS(0.5f), 1, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "whole");
    expect_error(sinew_character_set_param(hero, sinew_id_of("aim"), FLOATS(1, 1), 2, &last_error),
                 SINEW_ERROR_MISMATCH, "3 floats, not 2");

    step(0.1);
    expect_vec3(model_position(HIP), 1, 2, 3, 0);
    expect_rotation(model_rotation(HIP), yaw(90));
    expect_vec3(local(TAIL).translation, 4, 5, 6, 0);
    expect_rotation(local(TAIL).rotation, pitch(20));
    expect_vec3(local(TAIL).scale, 7, -8, 1, 0);
    float turn[4];
    expect_ok(sinew_character_get_param(hero, sinew_id_of("turn"), turn, 4, &last_error));
    expect_near(turn[1], HALF_ROOT_2, 1e-6);
}

static float digits(const float *arguments, void *character_user, void *user) {
    ++*(int *)user;
    float base = character_user ? *(const float *)character_user : NAN;
    return ((arguments[0] * base + arguments[1]) * base + arguments[2]) * base + arguments[3];
}

static void a_host_function_gets_its_arguments_and_both_users(void **state) {
    (void)state;
    int calls = 0;
    float base = 10;
    sinew_function function = {"abs", digits, &calls, .argument_count = 4};
    stage.extensions = (sinew_extensions){.functions = &function, .function_count = 1};
    start(TYPED SHOW("null"), "on || abs(0, 0, 0, 0) ? 1 + abs(1, v, n, 4) : abs(0, 0, 0, 0)");
    expect_near(curve("out"), 1, 0);
    sinew_character_destroy(hero);
    sinew_character_desc desc = {
        .graph = graph_of(TYPED SHOW("null"),
                          "on || abs(0, 0, 0, 0) ? abs(1, v, n, 4) : abs(0, 0, 0, 0)"),
        .user = &base};
    expect_ok(sinew_character_create(stage.world, &desc, &hero, &last_error));
    calls = 0;
    step(0.1);
    expect_near(curve("out"), 1234, 0);
    assert_int_equal(calls, 1);

    function.argument_count = 5;
    sinew_graph *graph;
    expect_error(try_graph("root: @x0", &graph), SINEW_ERROR_LIMIT, "more arguments");
}

static float meddle(const float *arguments, void *character_user, void *user) {
    (void)arguments;
    (void)character_user;
    sinew_result *results = user;
    results[0] = sinew_character_set_float(hero, "v", 1, NULL);
    results[1] = sinew_world_step(stage.world, 1, NULL);
    results[2] = sinew_character_reset(hero, NULL);
    sinew_character_destroy(hero);
    return 1;
}

static void a_function_that_calls_the_world_is_refused(void **state) {
    (void)state;
    sinew_result results[3];
    sinew_function function = {.name = "meddle", .call = meddle, .user = results};
    stage.extensions = (sinew_extensions){.functions = &function, .function_count = 1};
    start(PARAMS "root: {type: clip, clip: ramp, rate: 'meddle()'}");
    expect_xs(0.1, 0.1);
    for (int i = 0; i < 3; i++) assert_int_equal(results[i], SINEW_ERROR_BUSY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(operators_bind_as_in_c),
        GRAPH_TEST(functions_and_members_give_finite_numbers),
        GRAPH_TEST(questions_about_clips_and_states_see_the_last_update),
        GRAPH_TEST(a_clip_that_is_earlier_in_the_graph_reads_as_it_was_too),
        GRAPH_TEST(state_time_drives_nodes_and_an_empty_condition_holds),
        GRAPH_TEST(a_bad_expression_is_refused_at_its_place),
        GRAPH_TEST(a_huge_expression_is_refused),
        GRAPH_TEST(parameters_keep_their_types),
        GRAPH_TEST(a_host_function_gets_its_arguments_and_both_users),
        GRAPH_TEST(a_function_that_calls_the_world_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
